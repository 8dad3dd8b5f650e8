"""Results as Markdown tables, ready for the docs."""

from collections.abc import Sequence
from statistics import median


def heading(*cells: str) -> None:
    print(f"\n| {' | '.join(cells)} |\n|{'---|' * len(cells)}")


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def spread(values: Sequence[float]) -> dict[str, float]:
    return {"median": median(values), "low": min(values), "high": max(values)}


def cell(measured: dict[str, float], digits: int = 0) -> str:
    return "{median:,.{0}f} ({low:,.{0}f} to {high:,.{0}f})".format(digits, **measured)
