"""Fills a brand's free slots with ordinary rows. `planning.py` decides, and `shell.py` reads and writes."""
