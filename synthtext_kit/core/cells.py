"""A line of a CSV file, as word lists and tables of crops both read it."""

import csv


def cells(line: str, separator: str) -> list[str]:
    """Without their quotes and outer spaces. A stray quote is a `csv.Error`, never dropped."""
    rows = csv.reader([line.strip()], delimiter=separator, skipinitialspace=True, strict=True)
    return [cell.strip() for cell in next(rows)]
