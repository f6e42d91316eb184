"""Builds the manifest's programs: to one module of IR, and from there to a binary."""

import hashlib
import re
import sys
from pathlib import Path

from .manifest import Program
from .processes import (
    MeasurementError,
    in_parallel,
    run,
)
from .toolchain import ROOT, Setup, llvm

UNOPTIMIZED = ["-O2", "-Xclang", "-disable-llvm-passes"]


def linked_module(setup: Setup, program: Program, options: list[str]) -> Path:
    """All sources, compiled with `options` and linked. Kept until any of that changes."""
    flags = [*options, *program.compile_flags]
    digest = hashlib.sha256(repr(flags).encode())
    plugin = [setup.plugin] if any("-fpass-plugin" in flag for flag in flags) else []
    for source in [*program.sources, *plugin]:
        digest.update(source.read_bytes())
    folder = setup.work / f"{program.name}-{digest.hexdigest()[:12]}"
    module = folder / f"{program.name}.bc"
    if not module.exists():
        folder.mkdir(parents=True, exist_ok=True)
        parts = {source: folder / f"{n}.bc" for n, source in enumerate(program.sources)}
        compile_: list[str | Path] = [llvm("clang"), *flags, "-c", "-emit-llvm"]
        in_parallel(lambda source: run([*compile_, source, "-o", parts[source]]), parts)
        run([llvm("llvm-link"), *parts.values(), "-o", module])
    return module


def cleaned_module(setup: Setup, program: Program) -> Path:
    """What the front end makes, in SSA form and without dead code: the input of a peephole pass."""
    linked = linked_module(setup, program, UNOPTIMIZED)
    cleaned = linked.with_suffix(".sroa.bc")
    if not cleaned.exists():
        run([llvm("opt"), "-passes=sroa,adce", linked, "-o", cleaned])
    return cleaned


def workload_output(program: Program, module: Path) -> str:
    """What the workload prints on `module`, which is compiled without further optimization."""
    binary = module.with_suffix(".exe")
    run([llvm("clang"), *program.compile_flags, module, program.workload, "-lm", "-o", binary])
    return run([binary]).stdout


def require_same_behavior(program: Program, original: Path, rewritten: list[Path]) -> None:
    expected, *outputs = in_parallel(lambda m: workload_output(program, m), [original, *rewritten])
    if not expected:
        raise MeasurementError(f"{program.name}: the workload prints nothing to compare")
    for module, output in zip(rewritten, outputs, strict=True):
        if output != expected:
            raise MeasurementError(f"{module} prints\n{output}instead of\n{expected}")


def code_bytes(compiled: Path) -> int:
    sections = run([llvm("llvm-size"), "-A", compiled]).stdout
    return sum(map(int, re.findall(r"(?m)^\.text\S* +(\d+)", sections)))


def stress_program(setup: Setup) -> tuple[Program, Path]:
    run([sys.executable, ROOT / "corpus/make_stress.py", setup.work])
    program = Program(
        "stress", setup.work, [setup.work / "stress.c"], [], ROOT / "corpus/workloads/stress.c"
    )
    return program, setup.work / "stress.rules"
