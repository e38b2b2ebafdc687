"""A result's table as plain rows, and as CSV that is safe to open in a spreadsheet."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def plain_rows(table: "pd.DataFrame") -> list[dict[Any, Any]]:
    """Python's own numbers, and None for what is missing."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def csv_text(table: "pd.DataFrame") -> str:
    return table.map(_inert).rename(columns=_inert).to_csv(index=False, lineterminator="\n")


def _inert(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value
