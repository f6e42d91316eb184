"""Measures Pebble beside LLVM's passes and Alive2, for docs/measurements.md."""

import argparse
import signal
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from measurement import (
    avx512,
    behavior,
    bench,
    cargo,
    coverage,
    engines,
    exports,
    extended,
    history,
    lab,
    machine,
    machine_mutants,
    mutants,
    pairs,
    planted,
    programs,
    runs,
    steps,
    synthesis,
    validation,
)
from measurement.manifest import Manifest, Program, read_manifest
from measurement.processes import MeasurementError
from measurement.report import Report
from measurement.toolchain import ROOT, Setup


@dataclass(frozen=True)
class Job:
    """What a suite may need."""

    setup: Setup
    report: Report
    options: argparse.Namespace

    @cached_property
    def manifest(self) -> Manifest:
        return read_manifest(self.options.manifest, self.options.program)

    @property
    def programs(self) -> list[Program]:
        return self.manifest.programs

    @property
    def named_programs(self) -> list[Program]:
        return self.programs if self.options.program else []


SUITES: dict[str, tuple[str, Callable[[Job], None]]] = {
    "engines": ("both engines on the corpus", lambda job: engines.measure(job.setup, job.report)),
    "programs": (
        "both engines on the real programs",
        lambda job: programs.measure(job.setup, job.programs, job.report),
    ),
    "behavior": (
        "the programs behave the same after each table",
        lambda job: behavior.check_programs(job.setup, job.programs, job.report),
    ),
    "lab": ("ch13-rewrite-check and ch13-superopt", lambda job: lab.measure(job.setup, job.report)),
    "pairs": (
        "pebble check on --pairs, beside --alive-tv if it is given",
        lambda job: pairs.measure(job.setup, job.options.pairs, job.options.alive_tv, job.report),
    ),
    "undef-pairs": (
        "pebble check and validate on --pairs with undef inputs, beside --alive-tv if it is given",
        lambda job: runs.measure(job.setup, job.options.pairs, job.options.alive_tv, job.report),
    ),
    "lab-pairs": (
        "ch13-rewrite-check on --pairs",
        lambda job: lab.measure_pairs(job.setup, job.options.pairs, job.report),
    ),
    "extended-pairs": (
        "the table `extended` on --pairs",
        lambda job: coverage.measure(job.setup, job.options.pairs, job.report),
    ),
    "float-pairs": (
        "the table `extended` on the modules with floating point in --pairs",
        lambda job: coverage.measure_float(job.setup, job.options.pairs, job.report),
    ),
    "extended": (
        "the table `extended` on the real programs",
        lambda job: extended.measure(job.setup, job.programs, job.report),
    ),
    "csmith": (
        "Csmith programs behave the same after `extended`; needs csmith",
        lambda job: behavior.check_csmith(job.setup, job.options.sample or 200, job.report),
    ),
    "validate": (
        "pebble validate on the real programs, beside --alive-tv on zlib",
        lambda job: validation.measure(job.setup, job.programs, job.options.alive_tv, job.report),
    ),
    "steps": (
        "each step of -O2 on the real programs, beside --alive-tv on the first",
        lambda job: steps.measure(job.setup, job.programs, job.options.alive_tv, job.report),
    ),
    "step-growth": (
        "the steps of -O2 on one function, at ten times the size",
        lambda job: steps.measure_growth(job.setup, job.report),
    ),
    "mutants": (
        "pebble validate on mutants",
        lambda job: mutants.check(job.setup, job.options.sample, job.report),
    ),
    "planted": (
        "pebble validate on faults planted in the real programs",
        lambda job: planted.check(job.setup, job.programs, job.options.sample or 200, job.report),
    ),
    "machine": (
        "pebble validate on the RV64 code of each --program in C, and of the sources in --pairs",
        lambda job: machine.measure(
            job.setup, job.named_programs, job.options.pairs, job.options.timeout, job.report
        ),
    ),
    "machine-mutants": (
        "pebble validate on mutants of RV64 code: of each --program, or else of corpus/machine.c",
        lambda job: machine_mutants.check(
            job.setup, job.named_programs, job.options.sample, job.report
        ),
    ),
    "avx512": (
        "pebble run on zlib-rs's AVX-512 code",
        lambda job: avx512.check(job.setup, job.report),
    ),
    "tricks": (
        "pebble superopt on bit tricks",
        lambda job: synthesis.measure_tricks(job.setup, job.report),
    ),
    "mine": (
        "pebble mine on the real programs",
        lambda job: synthesis.measure_mining(job.setup, job.programs, job.report),
    ),
    "exports": (
        "pebble rules export on missed and a --sample of extended, with --alive-tv if it is given",
        lambda job: exports.measure(
            job.setup, job.options.sample, job.options.alive_tv, job.report
        ),
    ),
    "cargo": (
        "a real crate's own tests, built by Cargo with a rule",
        lambda job: cargo.measure(job.setup, job.report),
    ),
    "missed": (
        "clang -O2 with the plugin",
        lambda job: synthesis.measure_missed(job.setup, job.programs, job.report),
    ),
    "bench": (
        "whole builds at each level; appended to the history",
        lambda job: bench.measure(job.setup, job.manifest, job.report),
    ),
}
DESCRIPTIONS = {name: what for name, (what, _) in SUITES.items()}
DESCRIPTIONS["dashboard"] = "render the history as HTML"


def is_same_file(a: Path, b: Path) -> bool:
    return a.resolve() == b.resolve() or (a.exists() and b.exists() and a.samefile(b))


def parse_arguments() -> argparse.Namespace:
    listing = "suites:\n" + "\n".join(f"  {name:16}{what}" for name, what in DESCRIPTIONS.items())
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
        help="this many mutants (default: all), faults or Csmith programs (200), or exports (100)",
    )
    add("--timeout", type=float, metavar="SECONDS", help="for each function, in the suite machine")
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
        if name not in DESCRIPTIONS:
            parser.error(f"no suite {name!r}; there are {', '.join(DESCRIPTIONS)}")
        if name.endswith("pairs") and not options.pairs:
            parser.error(f"the suite {name} needs --pairs DIR")
    if "dashboard" in options.suites and is_same_file(options.output, options.history):
        parser.error(
            f"--output {options.output} is the history, which the dashboard would overwrite"
        )
    if options.repeat < 1:
        parser.error("--repeat must be at least 1")
    return options


def run_suites(options: argparse.Namespace, names: list[str]) -> None:
    setup, report = Setup(options.build.resolve(), options.work.resolve(), options.repeat), Report()
    if not setup.plugin.exists():
        raise MeasurementError(f"there is no {setup.plugin}: run `make build`, or give --build")
    setup.work.mkdir(parents=True, exist_ok=True)

    job = Job(setup, report, options)
    finished: list[str] = []
    try:
        for name in names:
            SUITES[name][1](job)
            finished.append(name)
            print("\n".join(report.sections), flush=True)
            report.sections.clear()
    finally:
        # A suite that fails must not cost the results of those before it.
        if "bench" in finished or (options.record and finished):
            history.append(options.history, report)


def main() -> None:
    options = parse_arguments()
    if measured := [name for name in options.suites if name != "dashboard"]:
        run_suites(options, measured)
    if "dashboard" in options.suites:
        # Plotly takes a while to import.
        from measurement import dashboard

        dashboard.render(options.history, options.output)
        print(f"wrote {options.output}", flush=True)


if __name__ == "__main__":
    # A closed pipe ends the work quietly, as it does for the tools.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        main()
    except (MeasurementError, OSError) as error:
        sys.exit(f"error: {error}")
