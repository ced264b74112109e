"""A whole shop to test against: its folder, its vendors, and two ways to run its factory."""
