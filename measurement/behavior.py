"""Programs behave the same after each engine and table: the real ones, and those of Csmith."""

from pathlib import Path

from . import builds
from .manifest import Program
from .processes import MeasurementError, run
from .report import Cell, Report
from .toolchain import Setup, applications_in, llvm

OURS = {
    "hand-written": "pebble-peephole<stats>",
    "base": "pebble-peephole-dsl<stats>",
    "extended": "pebble-peephole-dsl<rules=extended;stats>",
}
STEPS_THAT_LOOK_ONCE = {"dead-store", "forward-load", "same-value", "same-phi"}


def check_programs(setup: Setup, programs: list[Program], report: Report) -> None:
    """Fails unless each pass's output verifies, is a fixed point, and behaves as before.

    So must `clang -O2` with `extended`.
    """
    rows: list[list[Cell]] = []
    for program in programs:
        module = builds.cleaned_module(setup, program)
        outputs = [rewrite_to_fixed_point(setup, module, *engine) for engine in OURS.items()]
        in_clang = ["-O2", f"-fpass-plugin={setup.plugin}", "-mllvm", "-pebble-rules=extended"]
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
    """Fails unless seeded Csmith programs print the same checksum after `extended`."""
    compared = rewrites = 0
    source, module, rewritten = (
        setup.work / name for name in ("csmith.c", "csmith.bc", "csmith.out.bc")
    )
    for seed in range(1, 10 * count):
        if compared == count:
            break
        run(["env", "-C", setup.work, "csmith", "--seed", str(seed), "--output", source])
        run(
            [
                llvm("clang"),
                *builds.UNOPTIMIZED,
                "-w",
                "-I/usr/include/csmith",
                "-c",
                "-emit-llvm",
                source,
                "-o",
                module,
            ]
        )
        # Some programs run for ever, and are left out.
        expected = run(["timeout", "1", llvm("lli"), "-O0", module], accept=[0, 124])
        if expected.status == 0:
            # Inlining brings Csmith's arithmetic helpers together with their constants.
            ours = OURS["extended"]
            passes = f"function(sroa),inline,function(sroa,adce,{ours})"
            rewrites += applications_in(
                run(setup.opt(passes, module, "-o", rewritten)).stderr
            ).total()
            if run(["timeout", "20", llvm("lli"), "-O0", rewritten]).stdout != expected.stdout:
                raise MeasurementError(
                    f"Csmith's seed {seed} prints another checksum after `extended`"
                )
            compared += 1
    report.table(
        "Csmith programs with the same checksum", ["programs", "rewrites"], [[compared, rewrites]]
    )
