"""`pebble validate` on real programs, beside Alive2."""

import math
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

from . import builds, pairs
from .manifest import Program
from .processes import ANY_ENDING, in_parallel, run
from .report import Cell, Report
from .toolchain import EXTENDED, PEERS, Setup

SIZES = [1, 30, 100, 300, 1000, 3000, math.inf]
VERDICTS = ["unchanged", "valid", "unknown", "unsupported", "invalid"]


def verdicts(setup: Setup, *arguments: str | Path) -> Counter[str]:
    return Counter(finding["verdict"] for finding in setup.findings("validate", *arguments))


def row(names: list[Cell], counts: Counter[str], seconds: float) -> list[Cell]:
    changed = max(counts.total() - counts["unchanged"], 1)
    return [
        *names,
        *(counts[verdict] for verdict in VERDICTS),
        f"{counts['valid'] / changed:.1%}",
        seconds,
    ]


def measure(setup: Setup, programs: list[Program], alive_tv: Path | None, report: Report) -> None:
    rows, timings = [], []
    for name, passes in PEERS.items():
        # Each function that is not proved takes its whole time, and after the peers there are many.
        for program in (p for p in programs if passes == EXTENDED or p.name == "zlib"):
            module, start = builds.cleaned_module(setup, program), time.perf_counter()
            findings = setup.findings("validate", f"--passes={passes}", module)
            counts = Counter(finding["verdict"] for finding in findings)
            rows.append(row([name, program.name], counts, time.perf_counter() - start))
            if passes == EXTENDED:
                timings += proof_times(setup, module, findings)
            if alive_tv and program.name == "zlib":
                rows.append(
                    row([name, "zlib, by alive-tv"], *by_alive(setup, alive_tv, module, passes))
                )
    report.table(
        "Functions by verdict",
        ["pass", "program", *VERDICTS, "changed and proved", "s"],
        rows,
    )
    report_growth(timings, report)


def proof_times(
    setup: Setup, module: Path, findings: list[dict[str, Any]]
) -> list[tuple[int, float]]:
    """The instructions of each function that is proved, and the seconds that it took."""
    sizes = setup.instruction_counts(module)
    proved = [finding for finding in findings if finding["verdict"] == "valid"]
    return [
        (sizes[finding["function"]], finding["seconds"])
        for finding in proved
        if finding["function"] in sizes
    ]


def report_growth(timings: list[tuple[int, float]], report: Report) -> None:
    rows: list[list[Cell]] = []
    for low, high in pairwise(SIZES):
        if rates := [1e6 * seconds / size for size, seconds in timings if low <= size < high]:
            rows.append([f"from {low:,}", len(rates), median(rates)])
    header = ["instructions", "functions", "median µs for each instruction"]
    report.table("Proofs after `extended`, by the size of the function", header, rows)


def by_alive(setup: Setup, alive_tv: Path, module: Path, passes: str) -> tuple[Counter[str], float]:
    """A function at a time, with 10 s each. It unrolls no loop, so its "valid" says less."""
    after = setup.work / "alive-after.bc"
    run(setup.opt(passes, module, "-o", after))
    results = setup.findings("validate", "--timeout=0.001", module, after)
    changed = [result["function"] for result in results if result["verdict"] != "unchanged"]

    def verdict(function: str) -> str:
        command: list[str | Path] = [
            "timeout",
            "10",
            alive_tv,
            "--disable-undef-input",
            f"--func={function}",
            module,
            after,
        ]
        return pairs.alive_verdict(run(command, ANY_ENDING).stdout)

    start = time.perf_counter()
    counts = Counter(in_parallel(verdict, changed))
    return counts + Counter(unchanged=len(results) - len(changed)), time.perf_counter() - start
