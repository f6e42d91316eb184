"""Builds the manifest's programs: to one module of IR, and from there to a binary."""

import hashlib
import re
import sys
from pathlib import Path

from . import languages
from .manifest import Program
from .processes import (
    MeasurementError,
    in_parallel,
    run,
)
from .toolchain import ROOT, Setup, llvm

UNOPTIMIZED = ["-O2", "-Xclang", "-disable-llvm-passes"]


def linked_module(setup: Setup, program: Program, options: list[str]) -> Path:
    """All sources, optimized by clang with `options` and linked. Kept until any of that changes."""
    compilers = [run([own, "--version"]).stdout for own in (llvm("clang"), "rustc")]
    digest = hashlib.sha256(repr([compilers, options, program.flags]).encode())
    plugin = [setup.plugin] if any("-fpass-plugin" in flag for flag in options) else []
    for source in [*program.sources, program.workload, *plugin]:
        digest.update(source.read_bytes())
    folder = setup.work / f"{program.name}-{digest.hexdigest()[:12]}"
    module = folder / f"{program.name}.linked.bc"
    if not module.exists():
        folder.mkdir(parents=True, exist_ok=True)
        parts = languages.front_end(program, "O2", folder)
        if languages.is_rust(program):
            for command in parts.values():
                run(command)
        else:
            in_parallel(run, parts.values())
        if options != UNOPTIMIZED:
            clang: list[str | Path] = [llvm("clang"), "-w", *options, "-c", "-emit-llvm"]
            in_parallel(lambda part: run([*clang, part, "-o", part]), parts)
        run([llvm("llvm-link"), *parts, "-o", module])
    return module


def cleaned_module(setup: Setup, program: Program) -> Path:
    """What the front end makes, in SSA form and without dead code: the input of a peephole pass."""
    linked = linked_module(setup, program, UNOPTIMIZED)
    cleaned = linked.with_name(f"{program.name}.sroa.bc")
    if not cleaned.exists():
        run([llvm("opt"), "-passes=sroa,adce", linked, "-o", cleaned])
    return cleaned


def workload_output(program: Program, module: Path) -> str:
    """What the workload prints on `module`, which is compiled without further optimization."""
    binary = module.with_suffix(".exe")
    run(languages.link(program, [module], binary))
    return run([binary]).stdout


def require_same_behavior(program: Program, original: Path, rewritten: list[Path]) -> None:
    expected, *outputs = in_parallel(lambda m: workload_output(program, m), [original, *rewritten])
    if not expected:
        raise MeasurementError(f"{program.name}: the workload prints nothing to compare")
    for module, output in zip(rewritten, outputs, strict=True):
        if output != expected:
            raise MeasurementError(f"{module} prints\n{output}instead of\n{expected}")


def compiled(module: Path, level: str = "-O2") -> Path:
    output = module.with_suffix(".o")
    run([llvm("llc"), level, "-filetype=obj", "-relocation-model=pic", module, "-o", output])
    return output


def code_bytes(compiled: Path) -> int:
    sections = run([llvm("llvm-size"), "-A", compiled]).stdout
    return sum(map(int, re.findall(r"(?m)^\.text\S* +(\d+)", sections)))


def stress_program(setup: Setup) -> tuple[Program, Path]:
    run([sys.executable, ROOT / "corpus/make_stress.py", setup.work])
    program = Program(
        "stress", setup.work, [setup.work / "stress.c"], [], ROOT / "corpus/workloads/stress.c"
    )
    return program, setup.work / "stress.rules"
