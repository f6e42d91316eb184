"""What a suite finds: tables for people, and ratios and results for the history."""

from dataclasses import dataclass, field

from tabulate import tabulate

Cell = str | int | float


@dataclass
class Report:
    sections: list[str] = field(default_factory=list)
    ratios: dict[str, float] = field(default_factory=dict)
    results: list[dict[str, object]] = field(default_factory=list)

    def table(self, title: str, header: list[str], rows: list[list[Cell]]) -> None:
        cells = [[as_text(cell) for cell in row] for row in rows]
        text = tabulate(cells, header, tablefmt="github", disable_numparse=True)
        self.sections.append(f"## {title}\n\n{text}\n")

    def ratio(self, name: str, value: float) -> str:
        """Records a ratio, and gives it as a table shows it."""
        self.ratios[name] = round(value, 3)
        return f"{value:.2f}×" if value < 10 else f"{value:,.0f}×"


def as_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    return f"{cell:,}" if isinstance(cell, int) else f"{cell:,.1f}"
