"""The queue as a file on disk: CSV or an Excel workbook."""
