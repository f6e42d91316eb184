"""The passes on real programs, beside LLVM's own."""

from functools import partial
from pathlib import Path

from . import builds
from .engines import PASSES
from .manifest import Program
from .report import Cell, Report
from .toolchain import MeasurementError, Setup, in_turns, run

ENGINES = ["hand-written", "DSL"]
OURS = {
    "hand-written": "pebble-peephole<stats>",
    "base": "pebble-peephole-dsl<stats>",
    "extended": "pebble-peephole-dsl<rules=extended;stats>",
}


def check(setup: Setup, programs: list[Program], report: Report) -> None:
    """Fails unless each pass's output verifies, is a fixed point, and behaves as before."""
    rows: list[list[Cell]] = []
    for program in programs:
        module = builds.cleaned_module(setup, program)
        outputs = [rewrite_to_fixed_point(setup, module, *engine) for engine in OURS.items()]
        builds.require_same_behavior(program, module, outputs)
        rows.append([program.name, *(setup.applications(module, p).total() for p in OURS.values())])
    report.table("Rewrites; verified, at a fixed point, same output", ["program", *OURS], rows)


def rewrite_to_fixed_point(setup: Setup, module: Path, name: str, pass_with_stats: str) -> Path:
    output = module.with_suffix(f".{name}.bc")
    run(setup.opt(f"{pass_with_stats},verify", module, "-o", output))
    if again := setup.applications(output, pass_with_stats):
        raise MeasurementError(f"a second run of {pass_with_stats} on {output} applies {again}")
    return output


def measure(setup: Setup, programs: list[Program], report: Report) -> None:
    sizes: list[list[Cell]] = []
    times: list[list[Cell]] = []
    for program in programs:
        module = builds.cleaned_module(setup, program)
        after = [setup.instructions(module, passes) for passes in PASSES.values()]
        sizes.append([program.name, setup.instructions(module), *after])
        best = in_turns(
            setup.repeat, {n: partial(setup.pass_ms, module, p) for n, p in PASSES.items()}
        )
        speedups = [
            report.ratio(
                f"{program.name}: instsimplify time / {name}", best["instsimplify"] / best[name]
            )
            for name in ENGINES
        ]
        times.append([program.name, *best.values(), *speedups])
    report.table("Instructions in real programs", ["program", "before", *PASSES], sizes)
    header = ["program", *PASSES, *(f"instsimplify / {name}" for name in ENGINES)]
    report.table("Time by -time-passes on real programs, ms", header, times)
