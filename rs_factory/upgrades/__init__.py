"""Holds what is known of past releases: migrations, and frozen rules that keep an upgrade from buying.

| Module                                          | Runs                                                             |
| `ledger/`                                       | once for each ledger, in one transaction, when it is opened      |
| `first_store`, `records`, `editions`, `imports` | once for each shop, as a pipeline's `migrations`                 |
| `text_prices`                                   | whenever a stored product is opened                              |
| the other files                                 | whenever a row is made, since its paid takes may be of any age   |

A migration that is killed leaves nothing half done, and runs again.
"""
