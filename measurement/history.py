"""The benchmark history: one JSON object a line, one line a run, only ever appended to."""

import json
import platform
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from .processes import (
    MeasurementError,
    run,
)
from .report import Report
from .toolchain import ROOT

FORMAT = 1
OPENING = '{"format": '
KEYS = {"commit": str, "date": str, "results": list, "ratios": dict}


def read(path: Path) -> list[dict[str, Any]]:
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except (OSError, ValueError) as cause:
        raise MeasurementError(f"cannot read {path}: {cause}") from cause
    runs = (entry(line, f"{path}:{number}") for number, line in enumerate(lines, 1) if line.strip())
    return [run for run in runs if run]


def entry(line: str, place: str) -> dict[str, Any] | None:
    """None for what an interrupted `append` has left."""
    try:
        found = json.loads(line)
    except ValueError as cause:
        if OPENING.startswith(line[: len(OPENING)]):
            print(f"warning: {place}: this run is cut off, and is left out", file=sys.stderr)
            return None
        raise MeasurementError(f"{place}: this is not JSON: {cause}") from cause
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise MeasurementError(
            f"{place}: this is not a run in format {FORMAT}; is it from a newer Pebble?"
        )
    if wrong := [key for key, kind in KEYS.items() if not isinstance(found.get(key), kind)]:
        raise MeasurementError(f"{place}: {wrong[0]!r} is missing or malformed")
    return found


def is_at(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(len(OPENING)) == OPENING


def append(path: Path, report: Report) -> None:
    described = run(["git", "-C", ROOT, "describe", "--always", "--dirty"], accept=[0, 128]).stdout
    record = {
        "format": FORMAT,
        "commit": described.strip() or "unknown",
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "machine": platform.machine(),
        "results": report.results,
        "ratios": report.ratios,
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    ends_open = path.exists() and path.read_bytes()[-1:] not in (b"", b"\n")
    with path.open("a", encoding="utf-8") as file:
        file.write("\n" * ends_open + json.dumps(record) + "\n")
