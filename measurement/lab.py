"""The lab's checker and superoptimizer, beside their naive versions."""

import json
from functools import partial
from pathlib import Path

from . import pairs
from .processes import (
    MeasurementError,
    in_turns,
    run,
    wall_ms,
)
from .report import Cell, Report
from .toolchain import ANY_VERDICT, ROOT, Setup, llvm

INPUTS = ROOT / "corpus/lab"


def measure(setup: Setup, report: Report) -> None:
    check = [setup.build / "ch13-rewrite-check", INPUTS / "two-bytes.ll"]
    timers = {"check": partial(wall_ms, check), "opt": partial(wall_ms, [llvm("opt"), "--version"])}
    start = in_turns(5 * setup.repeat, timers)
    example = ["cargo", "run", "--quiet", "--release", "--manifest-path", str(ROOT / "Cargo.toml")]
    files = [INPUTS / "three-bytes.ll", INPUTS / "one-argument.ll"]
    inside = json.loads(run([*example, "--example", "lab_speed", "--", *files]).stdout)
    comparisons = [
        ("two i8 arguments, whole process", start["check"], "opt --version", start["opt"]),
        ("2^24 inputs, one thread", inside["lanes"], "scalar interpreter", inside["scalar"]),
        ("all programs of length 3", inside["search"], "naive enumerator", inside["naive"]),
    ]
    rows: list[list[Cell]] = [
        [job, ours, peer, theirs, report.ratio(f"{peer} time / {job}", theirs / ours)]
        for job, ours, peer, theirs in comparisons
    ]
    report.table("The lab's tools", ["job", "ms", "beside", "its ms", "faster by"], rows)

    searches: list[list[Cell]] = []
    for name in ["one-argument.ll", "two-arguments.ll"]:
        usage = run([setup.build / "ch13-superopt", "--max-len=4", INPUTS / name], accept=[1])
        if "nothing of length <= 4" not in usage.stdout:
            raise MeasurementError(f"{name}: {usage.stdout}")
        searches.append([name, usage.milliseconds, usage.peak_mib])
    report.table("Ruling out every program of length 4", ["source", "ms", "peak MiB"], searches)


def measure_pairs(setup: Setup, folder: Path, report: Report) -> None:
    """The lab's checker on the pairs within its limits, against the recorded verdicts."""
    expected = pairs.recorded(folder)
    statuses = {
        f: run([setup.build / "ch13-rewrite-check", f], ANY_VERDICT).status
        for f in pairs.files_in(folder)
    }
    found = {file: pairs.DECIDED[status] for file, status in statuses.items() if status < 2}
    others = [file.name for file, verdict in found.items() if expected.get(file) != verdict]
    row: list[Cell] = [len(found), len(found) - len(others), ", ".join(others)]
    report.table(
        "ch13-rewrite-check on the pairs", ["within limits", "as recorded", "others"], [row]
    )
