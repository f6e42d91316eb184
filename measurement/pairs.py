"""`pebble check` on a folder of @src/@tgt pairs, beside Alive2."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from .processes import (
    Command,
    MeasurementError,
    on_one_core,
    run,
)
from .report import Cell, Report
from .toolchain import ANY_VERDICT, Setup

DECIDED = ("valid", "invalid")
NO_UNDEF = "--disable-undef-input"


@dataclass(frozen=True)
class Result:
    verdict: str
    seconds: float


def files_in(folder: Path) -> list[Path]:
    if not (files := sorted(folder.rglob("*.ll"))):
        raise MeasurementError(f"no .ll file in {folder}")
    return files


def by_pebble(setup: Setup, file: Path, *options: str) -> Result:
    done = run([setup.pebble, "check", "--jobs=1", "--json", *options, file], ANY_VERDICT)
    return Result(json.loads(done.stdout.splitlines()[0])["verdict"], done.milliseconds / 1000)


def alive_verdict(output: str) -> str:
    """alive-tv exits with 0 on a wrong rewrite too, so its text decides."""
    if re.search(r"(?m)^Example:|^ERROR: (Source|Target|Value|Mismatch)", output):
        return "invalid"
    is_proved = "Transformation seems to be correct" in output and "ERROR: " not in output
    return "valid" if is_proved else "unknown"


def by_alive(alive_tv: Path, file: Path) -> Result:
    done = run([alive_tv, NO_UNDEF, "--smt-to=10000", file], ANY_VERDICT)
    return Result(alive_verdict(done.stdout), done.milliseconds / 1000)


def rewrites_in(folder: Path) -> list[Path]:
    return files_in(folder / "rewrites" if (folder / "rewrites").is_dir() else folder)


def recorded(folder: Path) -> dict[Path, str]:
    """The verdicts in the folder's table, if any. A line starts with a file and a verdict."""
    tables = [folder / "alive2.tsv", folder / "verdicts.tsv"]
    lines = [line for t in tables if t.exists() for line in t.read_text("utf-8-sig").splitlines()]
    return {folder / line.split("\t")[0]: line.split("\t")[1] for line in lines if "\t" in line}


def require_agreement(ours: dict[Path, str], theirs: dict[Path, str], tool: str) -> None:
    wrong = [file for file, verdict in ours.items() if {verdict, theirs.get(file)} == set(DECIDED)]
    if wrong:
        raise MeasurementError(
            f"{tool} contradicts Alive2 on {len(wrong)} pairs, such as {wrong[0]}"
        )


@on_one_core()
def measure(setup: Setup, folder: Path, alive_tv: Path | None, report: Report) -> None:
    results: dict[str, dict[Path, Result]] = {"pebble check": {}}
    with_undef: dict[Path, Result] = {}
    for file in files_in(folder):
        results["pebble check"][file] = by_pebble(setup, file, NO_UNDEF)
        with_undef[file] = by_pebble(setup, file)
        if alive_tv:
            results.setdefault("alive-tv", {})[file] = by_alive(alive_tv, file)
    verdicts = {tool: {f: r.verdict for f, r in found.items()} for tool, found in results.items()}
    require_agreement(verdicts["pebble check"], recorded(folder), "pebble check")
    require_agreement(verdicts["pebble check"], verdicts.get("alive-tv", {}), "pebble check")

    shared = [
        f for f in files_in(folder) if all(found[f] in DECIDED for found in verdicts.values())
    ]
    results["pebble check with undef inputs"] = with_undef
    sums = {tool: sum(found[f].seconds for f in shared) for tool, found in results.items()}
    medians = {tool: median(r.seconds for r in found.values()) for tool, found in results.items()}
    rows: list[list[Cell]] = []
    for tool, found in results.items():
        counts = Counter(r.verdict if r.verdict in DECIDED else "other" for r in found.values())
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
    command: Command = [setup.pebble, "check", "--jobs=1", NO_UNDEF, *shared]
    together = run(command, ANY_VERDICT).milliseconds / 1000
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
