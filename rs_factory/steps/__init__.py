"""What each asset does, as plain functions of a Work. This is where providers meet the ledger."""
