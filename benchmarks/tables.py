"""Results as Markdown tables, ready for the docs."""

from collections.abc import Iterable, Mapping, Sequence
from operator import truediv
from statistics import median
from typing import Any


def heading(*cells: str) -> None:
    print(f"\n| {' | '.join(cells)} |\n|{'---|' * len(cells)}")


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def spread(values: Sequence[float]) -> dict[str, Any]:
    return {"median": median(values), "low": min(values), "high": max(values), "rounds": list(values)}


def print_ratios(rates: Mapping[str, dict[str, Any]], targets: Iterable[tuple[str, str, float]]) -> None:
    """Each ratio is taken within a round, where the machine ran at about one speed for both."""
    if measured := [target for target in targets if {*target[:2]} <= rates.keys()]:
        heading("per CPU-second", "ratio", "target")
    for ours, theirs, target in measured:
        ratio = spread(list(map(truediv, rates[ours]["rounds"], rates[theirs]["rounds"])))
        row(f"{ours} / {theirs}", cell(ratio, 2), f"{target}: {'met' if ratio['median'] >= target else 'missed'}")


def cell(measured: dict[str, Any], digits: int = 0) -> str:
    return "{median:,.{0}f} ({low:,.{0}f} to {high:,.{0}f})".format(digits, **measured)
