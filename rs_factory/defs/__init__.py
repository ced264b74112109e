"""All the Dagster wiring."""
