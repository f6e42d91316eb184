"""Renders the history as one HTML file that needs no network."""

import json
from pathlib import Path
from string import Template

from plotly.offline import get_plotlyjs

from . import history
from .processes import (
    MeasurementError,
)

HERE = Path(__file__).parent


def render(history_file: Path, output: Path) -> None:
    if not (runs := history.read(history_file)):
        raise MeasurementError(f"{history_file} holds no run")
    if history.is_at(output):
        raise MeasurementError(f"{output} holds a history, so the dashboard cannot go there")
    page = Template((HERE / "dashboard.html").read_text("utf-8")).substitute(
        library=get_plotlyjs(),
        # No name in the data can then close the script element.
        runs=json.dumps(runs).replace("<", "\\u003c"),
        script=(HERE / "dashboard.js").read_text("utf-8"),
    )
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(page, "utf-8")
