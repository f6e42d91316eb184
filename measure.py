"""Measures Pebble beside LLVM's passes and Alive2, for docs/measurements.md."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from measurement import (
    bench,
    engines,
    extended,
    history,
    lab,
    manifest,
    pairs,
    programs,
    synthesis,
    validation,
)
from measurement.report import Report
from measurement.toolchain import ROOT, MeasurementError, Setup

SUITES = {
    "engines": "both engines on the corpus: the lab's Part D",
    "programs": "both engines on the real programs",
    "behavior": "the programs behave the same after each table",
    "lab": "ch13-rewrite-check and ch13-superopt",
    "pairs": "pebble check on --pairs, beside --alive-tv if it is given",
    "lab-pairs": "ch13-rewrite-check on --pairs",
    "extended-pairs": "the table `extended` on --pairs",
    "extended": "the table `extended` on the real programs",
    "csmith": "Csmith programs behave the same after `extended`; needs csmith",
    "validate": "pebble validate on the real programs, beside --alive-tv on zlib",
    "mutants": "pebble validate on mutants",
    "tricks": "pebble superopt on bit tricks",
    "mine": "pebble mine on the real programs",
    "missed": "clang -O2 with the plugin",
    "bench": "whole builds at each level; appended to the history",
    "dashboard": "render the history as HTML",
}


def parse_arguments() -> argparse.Namespace:
    listing = "suites:\n" + "\n".join(f"  {name:16}{what}" for name, what in SUITES.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=listing, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add(
        "suites",
        nargs="*",
        metavar="SUITE",
        help="default: engines and programs, or with --pairs, pairs",
    )
    add(
        "--build",
        type=Path,
        default=ROOT / "target/release",
        help="folder of the plugin and the binaries",
    )
    add("--work", type=Path, default=ROOT / "build/measure", help="scratch folder")
    add("--repeat", type=int, default=7, help="how often each timing is taken (default: 7)")
    add("--manifest", type=Path, default=ROOT / "corpus/manifest.toml")
    add("--program", action="append", help="only this program of the manifest; may repeat")
    add("--pairs", type=Path, metavar="DIR", help="a folder of @src/@tgt files")
    add("--alive-tv", type=Path, metavar="PATH", help="Alive2's alive-tv, to compare with")
    add(
        "--sample",
        type=int,
        metavar="N",
        help="this many mutants (default: all) or Csmith programs (200)",
    )
    add(
        "--record",
        action="store_true",
        help="append the ratios to the history even without `bench`",
    )
    add("--history", type=Path, default=ROOT / "build/history.jsonl")
    add(
        "--output",
        type=Path,
        default=ROOT / "build/dashboard.html",
        help="where the dashboard goes",
    )
    options = parser.parse_args()
    options.suites = options.suites or (["pairs"] if options.pairs else ["engines", "programs"])
    for name in options.suites:
        if name not in SUITES:
            parser.error(f"no suite {name!r}; there are {', '.join(SUITES)}")
        if name.endswith("pairs") and not options.pairs:
            parser.error(f"the suite {name} needs --pairs DIR")
    if options.repeat < 1:
        parser.error("--repeat must be at least 1")
    return options


def run_suites(options: argparse.Namespace, names: list[str]) -> None:
    setup, report = Setup(options.build.resolve(), options.work.resolve(), options.repeat), Report()
    if not setup.plugin.exists():
        raise MeasurementError(f"there is no {setup.plugin}: run `make build`, or give --build")
    setup.work.mkdir(parents=True, exist_ok=True)

    def chosen() -> manifest.Manifest:
        return manifest.read(options.manifest, options.program)

    suites: dict[str, Callable[[], object]] = {
        "engines": lambda: engines.measure(setup, report),
        "programs": lambda: programs.measure(setup, chosen().programs, report),
        "behavior": lambda: programs.check(setup, chosen().programs, report),
        "lab": lambda: lab.measure(setup, report),
        "pairs": lambda: pairs.measure(setup, options.pairs, options.alive_tv, report),
        "lab-pairs": lambda: pairs.measure_lab(setup, options.pairs, report),
        "extended-pairs": lambda: extended.measure_pairs(setup, options.pairs, report),
        "extended": lambda: extended.measure(setup, chosen().programs, report),
        "csmith": lambda: extended.check_csmith(setup, options.sample or 200, report),
        "validate": lambda: validation.measure(setup, chosen().programs, options.alive_tv, report),
        "mutants": lambda: validation.check_mutants(setup, options.sample, report),
        "tricks": lambda: synthesis.measure_tricks(setup, report),
        "mine": lambda: synthesis.measure_mining(setup, chosen().programs, report),
        "missed": lambda: synthesis.measure_missed(setup, chosen().programs, report),
        "bench": lambda: bench.measure(setup, chosen(), report),
    }
    for name in names:
        suites[name]()
        print("\n".join(report.sections), flush=True)
        report.sections.clear()
    if options.record or "bench" in names:
        history.append(options.history, report)


def main() -> None:
    options = parse_arguments()
    if measured := [name for name in options.suites if name != "dashboard"]:
        run_suites(options, measured)
    if "dashboard" in options.suites:
        # Plotly takes a while to import.
        from measurement import dashboard

        dashboard.render(options.history, options.output)
        print(f"wrote {options.output}")


if __name__ == "__main__":
    try:
        main()
    except (MeasurementError, OSError) as error:
        sys.exit(f"error: {error}")
