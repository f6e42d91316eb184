"""`pebble check` on a folder of @src/@tgt pairs, beside Alive2."""

import json
import re
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from .report import Cell, Report
from .toolchain import Command, MeasurementError, Setup, run

ANY_STATUS = range(4)
DECIDED = ("valid", "invalid")


@dataclass(frozen=True)
class Result:
    verdict: str
    seconds: float


def files_in(folder: Path) -> list[Path]:
    if not (files := sorted(folder.rglob("*.ll"))):
        raise MeasurementError(f"no .ll file in {folder}")
    return files


def timed(command: Command) -> tuple[str, float]:
    start = time.perf_counter()
    return run(command, ANY_STATUS).stdout, time.perf_counter() - start


def by_pebble(setup: Setup, file: Path) -> Result:
    output, seconds = timed([setup.build / "pebble", "check", "--jobs=1", "--json", file])
    return Result(json.loads(output.splitlines()[0])["verdict"], seconds)


def alive_verdict(output: str) -> str:
    """alive-tv exits with 0 on a wrong rewrite too, so its text decides."""
    if "Transformation seems to be correct" in output:
        return "valid"
    return (
        "invalid"
        if re.search(r"(?m)^Example:|^ERROR: (Source|Target|Value|Mismatch)", output)
        else "unknown"
    )


def by_alive(alive_tv: Path, file: Path) -> Result:
    output, seconds = timed([alive_tv, "--disable-undef-input", "--smt-to=10000", file])
    return Result(alive_verdict(output), seconds)


def recorded(folder: Path) -> dict[Path, str]:
    """The verdicts in the folder's alive2.tsv, if it has one: file, verdict, seconds."""
    table = folder / "alive2.tsv"
    lines = table.read_text("utf-8-sig").splitlines() if table.exists() else []
    return {folder / line.split("\t")[0]: line.split("\t")[1] for line in lines if "\t" in line}


def require_agreement(ours: dict[Path, str], theirs: dict[Path, str], tool: str) -> None:
    wrong = [file for file, verdict in ours.items() if {verdict, theirs.get(file)} == set(DECIDED)]
    if wrong:
        raise MeasurementError(
            f"{tool} contradicts Alive2 on {len(wrong)} pairs, such as {wrong[0]}"
        )


def measure(setup: Setup, folder: Path, alive_tv: Path | None, report: Report) -> None:
    results: dict[str, dict[Path, Result]] = {"pebble check": {}}
    for file in files_in(folder):
        results["pebble check"][file] = by_pebble(setup, file)
        if alive_tv:
            results.setdefault("alive-tv", {})[file] = by_alive(alive_tv, file)
    verdicts = {tool: {f: r.verdict for f, r in found.items()} for tool, found in results.items()}
    require_agreement(verdicts["pebble check"], recorded(folder), "pebble check")
    require_agreement(verdicts["pebble check"], verdicts.get("alive-tv", {}), "pebble check")

    shared = [
        f for f in files_in(folder) if all(found[f] in DECIDED for found in verdicts.values())
    ]
    sums = {tool: sum(found[f].seconds for f in shared) for tool, found in results.items()}
    medians = {tool: median(r.seconds for r in found.values()) for tool, found in results.items()}
    rows: list[list[Cell]] = []
    for tool, found in verdicts.items():
        counts = Counter(verdict if verdict in DECIDED else "other" for verdict in found.values())
        rows.append(
            [
                f"{tool}, a process for each",
                counts["valid"],
                counts["invalid"],
                counts["other"],
                sums[tool],
                medians[tool] * 1000,
            ]
        )
    _, together = timed([setup.build / "pebble", "check", "--jobs=1", *shared])
    rows.append(["pebble check, one process", "", "", "", together, ""])
    header = [
        "on one thread",
        "valid",
        "invalid",
        "undecided",
        f"s for the {len(shared):,} that all decide",
        "median ms",
    ]
    report.table("Pairs", header, rows)
    if alive_tv:
        speedups = {
            "sum, one process": sums["alive-tv"] / together,
            "sum, a process for each": sums["alive-tv"] / sums["pebble check"],
            "median, a process for each": medians["alive-tv"] / medians["pebble check"],
        }
        cells: list[Cell] = [
            report.ratio(f"Alive2 time / pebble check: {name}", ratio)
            for name, ratio in speedups.items()
        ]
        report.table("Faster than Alive2 by", list(speedups), [cells])


def measure_lab(setup: Setup, folder: Path, report: Report) -> None:
    """The lab's checker on the pairs within its limits, against the recorded verdicts."""
    expected = recorded(folder)
    statuses = {
        f: run([setup.build / "ch13-rewrite-check", f], ANY_STATUS).returncode
        for f in files_in(folder)
    }
    found = {file: DECIDED[status] for file, status in statuses.items() if status < 2}
    others = [file.name for file, verdict in found.items() if expected.get(file) != verdict]
    row: list[Cell] = [len(found), len(found) - len(others), ", ".join(others)]
    report.table(
        "ch13-rewrite-check on the pairs", ["within limits", "as recorded", "others"], [row]
    )
