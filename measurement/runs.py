"""Pebble with `undef` inputs on a folder of pairs with recorded verdicts, beside Alive2."""

import re
from collections import Counter
from pathlib import Path

from .pairs import DECIDED, Result, alive_verdict, recorded
from .processes import ANY_ENDING, MeasurementError, on_one_core, run
from .report import Cell, Report
from .toolchain import ANY_VERDICT, Setup

SECONDS = 3
BY_STATUS = ["valid", "invalid", "unsupported", "unknown"]
FLOAT = re.compile(r"(?m)^[^;\n]*\b(half|bfloat|float|double|fp128|x86_fp80|ppc_fp128)\b")


def sides(file: Path) -> list[Path]:
    """NAME.src.ll goes with NAME.tgt.ll. Any other file has @src and @tgt."""
    target = file.with_name(file.name.replace(".src.ll", ".tgt.ll"))
    return [file] if target == file else [file, target]


def has_float(file: Path) -> bool:
    return any(FLOAT.search(side.read_text("utf-8", "replace")) for side in sides(file))


def by_pebble(setup: Setup, files: list[Path]) -> Result:
    command = "check" if len(files) == 1 else "validate"
    done = run([setup.pebble, command, "--jobs=1", f"--timeout={SECONDS}", *files], ANY_VERDICT)
    return Result(BY_STATUS[done.status], done.milliseconds / 1000)


def by_alive(alive_tv: Path, files: list[Path]) -> Result:
    done = run(["timeout", "60", alive_tv, f"--smt-to={1000 * SECONDS}", *files], ANY_ENDING)
    return Result(alive_verdict(done.stdout), done.milliseconds / 1000)


@on_one_core()
def measure(setup: Setup, folder: Path, alive_tv: Path | None, report: Report) -> None:
    if not (expected := recorded(folder)):
        raise MeasurementError(f"{folder} has no alive2.tsv or verdicts.tsv")
    ours: dict[Path, Result] = {}
    theirs: dict[Path, Result] = {}
    for file, verdict in expected.items():
        ours[file] = by_pebble(setup, sides(file))
        if alive_tv and verdict in DECIDED and ours[file].verdict in DECIDED:
            theirs[file] = by_alive(alive_tv, sides(file))

    with_float = set(filter(has_float, expected))
    rows: list[list[Cell]] = []
    for name, files in [("without", set(expected) - with_float), ("with", with_float)]:
        counts = Counter(ours[file].verdict for file in files)
        row: list[Cell] = [name, len(files), *(counts[verdict] for verdict in BY_STATUS)]
        row.append(sum(ours[file].verdict == expected[file] for file in files))
        if both := [f for f in files if f in theirs and theirs[f].verdict in DECIDED]:
            own, other = (sum(times[file].seconds for file in both) for times in (ours, theirs))
            ratio = f"{folder.name}, {name} floating point: Alive2 time / Pebble"
            row += [len(both), own, other, report.ratio(ratio, other / own)]
        rows.append(row)
    header = ["floating point", "pairs", *BY_STATUS, "as recorded"]
    header += ["both decide", "Pebble s", "alive-tv s", "faster by"] if alive_tv else []
    report.table(f"Pairs in {folder.name}", header, rows)

    # Where the LangRef and Alive2 differ, the LangRef decides, so these are for a reader to judge.
    opposed = [f for f in expected if {ours[f].verdict, expected[f]} == set(DECIDED)]
    cells: list[list[Cell]] = [[str(f.relative_to(folder)), ours[f].verdict] for f in opposed]
    report.table("Verdicts against the recorded one", ["pair", "Pebble"], cells)
