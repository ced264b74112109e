"""The queue as a Google Sheet."""
