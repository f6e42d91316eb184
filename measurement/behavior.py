"""Programs behave the same after each engine and table: the real ones, and those of Csmith."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from . import builds
from .manifest import Program
from .processes import MeasurementError, in_parallel, run
from .report import Cell, Report
from .toolchain import REPLACE_INSTCOMBINE, Setup, applications_in, llvm

OURS = {
    "hand-written": "pebble-peephole<stats>",
    "base": "pebble-peephole-dsl<stats>",
    "extended": "pebble-peephole-dsl<rules=extended;stats>",
}
STEPS_THAT_LOOK_ONCE = {"dead-store", "forward-load", "same-value"}


def check_programs(setup: Setup, programs: list[Program], report: Report) -> None:
    """Fails unless each pass's output verifies, is a fixed point, and behaves as before.

    So must `clang -O2` with `extended`, after InstCombine and in its place.
    """
    rows: list[list[Cell]] = []
    for program in programs:
        module = builds.cleaned_module(setup, program)
        outputs = [rewrite_to_fixed_point(setup, module, *engine) for engine in OURS.items()]
        for option in ("-pebble-rules=extended", REPLACE_INSTCOMBINE):
            loading = [f"-{kind}={setup.plugin}" for kind in ("fpass-plugin", "fplugin")]
            in_clang = ["-O2", *loading, "-mllvm", option]
            outputs.append(builds.linked_module(setup, program, in_clang))
        builds.require_same_behavior(program, module, outputs)
        rows.append([program.name, *(setup.applications(module, p).total() for p in OURS.values())])
    report.table("Rewrites; verified, at a fixed point, same output", ["program", *OURS], rows)


def rewrite_to_fixed_point(setup: Setup, module: Path, name: str, pass_with_stats: str) -> Path:
    output = module.with_suffix(f".{name}.bc")
    run(setup.opt(f"{pass_with_stats},verify", module, "-o", output))
    if left := unfinished(run(setup.opt(pass_with_stats, output, "-disable-output")).stderr):
        raise MeasurementError(f"a second run of {pass_with_stats} on {output} changes {left}")
    return output


def unfinished(second_run: str) -> set[str]:
    """The functions in these stats, but for those where a step has got a second look at a block."""
    lines = [line.rsplit(maxsplit=2) for line in second_run.splitlines()]
    excused = {function for function, rule, _ in lines if rule in STEPS_THAT_LOOK_ONCE}
    return {function for function, _, _ in lines} - excused


def check_csmith(setup: Setup, count: int, report: Report) -> None:
    """Fails unless seeded Csmith programs print the same checksum after `extended`.

    It runs alone, and in the place of InstCombine at `-O2`.
    """
    rewrites: list[int] = []
    seed = 1
    while missing := count - len(rewrites):
        found = in_parallel(partial(csmith_rewrites, setup), range(seed, seed + missing))
        rewrites += [number for number in found if number is not None]
        seed += missing
    header = ["programs", "rewrites by `extended` alone"]
    report.table("Csmith programs with the same checksum", header, [[count, sum(rewrites)]])


def csmith_rewrites(setup: Setup, seed: int) -> int | None:
    """None for a program that seems to run for ever."""
    with TemporaryDirectory(dir=setup.work) as folder:
        source, module, rewritten = (Path(folder) / name for name in ("a.c", "a.bc", "b.bc"))
        run(["env", "-C", folder, "csmith", "--seed", str(seed), "--output", source])
        options = [*builds.UNOPTIMIZED, "-w", "-I/usr/include/csmith", "-c", "-emit-llvm"]
        run([llvm("clang"), *options, source, "-o", module])
        expected = run(["timeout", "1", llvm("lli"), "-O0", module], accept=[0, 124])
        if expected.status != 0:
            return None
        # Inlining brings Csmith's arithmetic helpers together with their constants.
        alone = f"function(sroa),inline,function(sroa,{OURS['extended']})"
        stats = ""
        for passes, *flags in ([alone], ["default<O2>", REPLACE_INSTCOMBINE]):
            stats += run(setup.opt(passes, module, *flags, "-o", rewritten)).stderr
            if run(["timeout", "20", llvm("lli"), "-O0", rewritten]).stdout != expected.stdout:
                raise MeasurementError(
                    f"Csmith's seed {seed} prints another checksum after {passes}"
                )
        return applications_in(stats).total()
