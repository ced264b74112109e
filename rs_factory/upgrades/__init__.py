"""Holds what is known of past releases: migrations, and frozen rules that keep an upgrade from buying.

| Module                   | Runs                                                                  |
| `ledger/`                | once for each ledger, in one transaction, when it is opened           |
| `first_store`, `records` | once for each shop, in its first pass, as a pipeline's `migrations`   |
| the other files          | whenever a row is made, since its paid takes may be of any age        |

A migration that is killed leaves nothing half done, and runs again.

Some old data is read where it is used, since a migration would have to guess, or to rewrite what is not ours:

| Data                                  | Read in                     | Since                                     |
| a ledger that names no media store    | engine/ownership.py, moving | only finding the files shows their place  |
| an import that recorded no source     | catalogue/imports/memory.py | only the next import shows whose it was   |
| a failure in Dagster's event log      | execution/failures.py       | the log is Dagster's                      |
| a paid reply, which keeps its verdict | videos/script/draft.py      | a take is stored as it came               |
"""
