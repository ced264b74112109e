"""The rs-factory command."""
