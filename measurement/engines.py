"""The two engines on the corpus."""

import sys
from functools import partial
from pathlib import Path

from .processes import (
    Command,
    MeasurementError,
    in_turns,
    run,
    wall_ms,
)
from .report import Cell, Report
from .toolchain import INSTCOMBINE, ROOT, Setup, llvm

PASSES = {
    "hand-written": "pebble-peephole",
    "DSL": "pebble-peephole-dsl",
    "instsimplify": "instsimplify",
    "instcombine": INSTCOMBINE,
}
SOURCES = {
    "shared driver and editor": [
        "plugin/driver/*.rs",
        "crates/llvm/src/editor.rs",
        "crates/llvm/cpp/edit.cpp",
    ],
    "hand-written engine, 17 rules": ["plugin/handwritten.rs"],
    "DSL: the table `base`, 14 rules": ["rules/base.rules"],
    "DSL: matcher and evaluator": [
        "plugin/table_engine/*.rs",
        "crates/rules/src/matching/*.rs",
        "crates/rules/src/evaluate.rs",
        "crates/rules/src/builtin.rs",
    ],
    "DSL: lexer, parser and checks": [
        "crates/rules/src/language/*.rs",
        "crates/rules/src/rule.rs",
        "crates/rules/src/draft.rs",
    ],
}


def replica(setup: Setup) -> Path:
    path = setup.work / "synthetic-x30.ll"
    path.write_text(run([sys.executable, ROOT / "corpus/make_corpus.py", "--copies=30"]).stdout)
    return path


def measure(setup: Setup, report: Report) -> None:
    modules = [ROOT / "corpus/programs.ll", ROOT / "corpus/synthetic.ll", replica(setup)]
    sizes: list[list[Cell]] = []
    walls: list[list[Cell]] = []
    for module in modules:
        after = [setup.instructions(module, passes) for passes in PASSES.values()]
        sizes.append([module.name, setup.instructions(module), *after])
        pipelines = {"no-op": "no-op-function", **PASSES}
        commands = {name: setup.opt(p, module, "-disable-output") for name, p in pipelines.items()}
        clocks = {name: partial(wall_ms, command) for name, command in commands.items()}
        wall = in_turns(setup.repeat, clocks, min)
        walls.append([module.name, wall["no-op"], *(wall[name] - wall["no-op"] for name in PASSES)])
    report.table("Instructions", ["corpus", "before", *PASSES], sizes)
    report.table("Wall time beyond a no-op pipeline, ms", ["corpus", "no-op", *PASSES], walls)

    timers = {name: partial(setup.pass_ms, modules[2], passes) for name, passes in PASSES.items()}
    times = in_turns(setup.repeat, timers)
    ratio = report.ratio("DSL time / hand-written", times["DSL"] / times["hand-written"])
    header = ["corpus", *PASSES, "DSL / hand-written"]
    report.table("Time by -time-passes, ms", header, [[modules[2].name, *times.values(), ratio]])

    by_hand, by_table = (
        setup.applications(modules[1], f"{PASSES[engine]}<stats>")
        for engine in ("hand-written", "DSL")
    )
    if by_hand != by_table:
        raise MeasurementError(f"the engines disagree: {by_hand} and {by_table}")
    counts: list[list[Cell]] = [[rule, count] for rule, count in sorted(by_hand.items())]
    counts.append(["total", by_hand.total()])
    report.table("Applications on synthetic.ll, the same in both", ["rule", "count"], counts)
    lines: list[list[Cell]] = [[part, source_lines(files)] for part, files in SOURCES.items()]
    report.table("Source lines, without blanks and comments", ["part", "lines"], lines)
    measure_start(setup, report)
    measure_chain(setup, report)


def measure_start(setup: Setup, report: Report) -> None:
    empty = setup.work / "empty.ll"
    empty.write_text("")
    commands: dict[str, Command] = {
        "opt alone": [llvm("opt"), "-passes=no-op-function", empty, "-disable-output"],
        "with `base`": setup.opt(PASSES["DSL"], empty, "-disable-output"),
    }
    times = in_turns(5 * setup.repeat, {name: partial(wall_ms, c) for name, c in commands.items()})
    report.table("Start of opt on an empty module, ms", list(times), [list(times.values())])


def source_lines(patterns: list[str]) -> int:
    if stale := [pattern for pattern in patterns if not any(ROOT.glob(pattern))]:
        raise MeasurementError(f"there is no file {stale[0]}")
    files = [file for pattern in patterns for file in ROOT.glob(pattern)]
    lines = [line.strip() for file in files for line in file.read_text("utf-8").splitlines()]
    return sum(1 for line in lines if line and not line.startswith(("//", "# ")))


def measure_chain(setup: Setup, report: Report) -> None:
    timers = {}
    for length in (100_000, 1_000_000):
        text, module = (setup.work / f"chain-{length}.{suffix}" for suffix in ("ll", "bc"))
        steps = ["sub i32 {}, 1", "add i32 {}, 7"]
        text.write_text(
            run([sys.executable, ROOT / "corpus/make_chain.py", str(length), *steps]).stdout
        )
        run([llvm("llvm-as"), text, "-o", module])
        timers[f"{length:,}"] = partial(setup.pass_ms, module, PASSES["DSL"])
    ms = in_turns(setup.repeat, timers)
    row: list[Cell] = [
        *ms.values(),
        report.ratio("time, ten times the chain", ms["1,000,000"] / ms["100,000"]),
    ]
    report.table("A chain of dependent instructions, ms", [*ms, "ratio"], [row])
