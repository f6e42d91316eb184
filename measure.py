"""Measures Pebble beside LLVM's own passes and prints the tables of docs/measurements.md."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from measurement import engines, lab, manifest, pairs, programs
from measurement.report import Report
from measurement.toolchain import ROOT, MeasurementError, Setup


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE")
    parser.add_argument("--build", type=Path, default=ROOT / "target/release")
    parser.add_argument("--work", type=Path, default=ROOT / "build/measure", help="scratch folder")
    parser.add_argument("--repeat", type=int, default=7, help="take the best of this many timings")
    parser.add_argument("--manifest", type=Path, default=ROOT / "corpus/manifest.toml")
    parser.add_argument("--program", action="append", help="only this program; may repeat")
    parser.add_argument("--pairs", type=Path)
    parser.add_argument("--alive-tv", type=Path)
    options = parser.parse_args()
    setup = Setup(options.build.resolve(), options.work.resolve(), options.repeat)

    def chosen() -> list[manifest.Program]:
        return manifest.read(options.manifest, options.program).programs

    suites: dict[str, Callable[[Report], None]] = {
        "engines": lambda report: engines.measure(setup, report),
        "programs": lambda report: programs.measure(setup, chosen(), report),
        "lab": lambda report: lab.measure(setup, report),
        "pairs": lambda report: pairs.measure(setup, options.pairs, options.alive_tv, report),
        "lab-pairs": lambda report: pairs.measure_lab(setup, options.pairs, report),
        "behavior": lambda report: programs.check(setup, chosen(), report),
    }
    setup.work.mkdir(parents=True, exist_ok=True)
    for name in options.suites or ["engines", "programs"]:
        report = Report()
        suites[name](report)
        print("\n".join(report.sections), flush=True)


if __name__ == "__main__":
    try:
        main()
    except MeasurementError as error:
        sys.exit(f"error: {error}")
