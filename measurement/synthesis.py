"""`pebble superopt` on classic bit tricks, and `pebble mine` and its table on real programs."""

import re
from functools import partial
from pathlib import Path

from . import builds, languages
from .manifest import Program
from .processes import (
    MeasurementError,
    in_parallel,
    run,
)
from .report import Cell, Report
from .toolchain import ROOT, Setup


def measure_tricks(setup: Setup, report: Report) -> None:
    rows: list[list[Cell]] = []
    for file in sorted((ROOT / "corpus/tricks").glob("*.ll")):
        usage = run([setup.pebble, "superopt", file])
        found, was = re.findall(r"(\d+) instructions? \(was (\d+)\)", usage.stdout)[0]
        if not file.read_text("utf-8").startswith(f"; shortest: {found}\n"):
            raise MeasurementError(
                f"{file} gives another length than its first line:\n{usage.stdout}"
            )
        rows.append([file.stem, was, found, f"{usage.milliseconds / 1000:.2f}"])
    report.table("Bit tricks at 32 bits", ["trick", "was", "found", "s"], rows)


def measure_mining(setup: Setup, programs: list[Program], report: Report) -> None:
    modules = [builds.linked_module(setup, program, ["-O2"]) for program in programs]
    found = setup.work / "found.rules"
    for earlier in (found, Path(f"{found}.cache")):
        earlier.unlink(missing_ok=True)
    usage = run([setup.pebble, "mine", *modules, "-o", found])
    run([setup.pebble, "rules", "check", found])
    counts: list[Cell] = [int(number) for number in re.findall(r"\d+", usage.stdout)[:4]]
    rules = re.findall(r"^(?:# )?[\w.-]+ : (.*)", found.read_text("utf-8"), re.MULTILINE)
    general = sum(not has_literal(rule) for rule in rules)
    header = [
        "examined",
        "expressions",
        "rules",
        "sites",
        "finds",
        "without literals",
        "s",
        "peak MiB",
    ]
    row = [*counts, len(rules), general, usage.milliseconds / 1000, usage.peak_mib]
    report.table("Mining the -O2 IR", header, [row])


def has_literal(rule: str) -> bool:
    """Whether it has a number other than 0, 1 and -1. One in a name, a type or a flag is none."""
    return any(int(number) > 1 for number in re.findall(r"(?<![\w:@])\d+", rule))


def measure_missed(setup: Setup, programs: list[Program], report: Report) -> None:
    """What the default table changes at -O2. Fails if a program behaves otherwise."""
    rows: list[list[Cell]] = []
    for program in programs:
        flavors = [["-O2"], ["-O2", f"-fpass-plugin={setup.plugin}"]]
        modules = [builds.linked_module(setup, program, flags) for flags in flavors]
        builds.require_same_behavior(program, modules[0], modules[1:])
        before, after = (setup.instructions(module) for module in modules)
        objects = in_parallel(builds.compiled, modules)
        old_size, new_size = map(builds.code_bytes, objects)
        old_count, new_count = in_parallel(partial(instructions_executed, program), objects)
        pairs = [(before, after), (old_size, new_size), (old_count, new_count)]
        rows.append(
            [
                program.name,
                *(cell for old, new in pairs for cell in (f"{old:,}", f"{new - old:+,}")),
            ]
        )
    measures = ["IR instructions", "bytes of code", "instructions executed"]
    header = ["program", *(cell for name in measures for cell in (name, "with `missed`"))]
    report.table("clang -O2 with the plugin", header, rows)


def instructions_executed(program: Program, code: Path) -> int:
    binary, counts = code.with_suffix(".O2.exe"), code.with_suffix(".counts")
    run(languages.link(program, [code], binary))
    run(
        [
            "valgrind",
            "--tool=cachegrind",
            "--cache-sim=no",
            f"--cachegrind-out-file={counts}",
            binary,
        ]
    )
    return int(counts.read_text("utf-8").rsplit("summary:", 1)[1])
