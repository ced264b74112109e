"""Brings a shop's catalogue into the Products table. docs/how-to/import.md gives the rules.

`export` reads a file into lines, and `grouping` makes `Listing`s of them. `shops` reads listings from a live shop.
From there on nothing knows of the source: `products` turns listings into cells, and `plan` compares those with the
sheet and with the last import.
"""
