"""Turns a spreadsheet row into a finished product video. The interface is the `rs-factory` command."""
