"""The passes on real programs, beside LLVM's own."""

from functools import partial

from . import builds
from .engines import PASSES
from .manifest import Program
from .processes import (
    in_turns,
)
from .report import Cell, Report
from .toolchain import Setup

ENGINES = ["hand-written", "DSL"]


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
