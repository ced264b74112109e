"""Holds what is known of past releases: migrations, and frozen rules that keep an upgrade from buying.

| Module                                                         | Runs                                        |
| `ledger/`                                                      | once for each ledger, when it is opened     |
| `first_store`, `text_prices`, `records`, `editions`, `imports` | once for each shop, on its first pass       |
| `price_keys`, `first_template`, `first_voice`                  | for each row, whose takes may be of any age |

A migration that is killed leaves nothing half done, and runs again.
"""
