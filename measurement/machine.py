"""`pebble validate` on what LLVM's code generator makes for RV64."""

import re
import time
from collections import Counter
from pathlib import Path

from .manifest import Program
from .pairs import rewrites_in
from .processes import MeasurementError, in_parallel, run
from .report import Cell, Report
from .toolchain import Setup, llvm

TRIPLE = "riscv64-linux-gnu"
CLANG = [f"--target={TRIPLE}", "-march=rv64gc_zba_zbb_zbs", f"--sysroot=/usr/{TRIPLE}"]
FEATURES = "-mattr=+m,+c,+f,+d,+zba,+zbb,+zbs"
VERDICTS = ["valid", "unknown", "unsupported", "invalid"]
WIDER_THAN_A_REGISTER = re.compile(r"<\d+ x|\bi(6[5-9]|[7-9]\d|\d{3,})\b")


def assembler() -> list[str | Path]:
    return [llvm("llvm-mc"), f"-triple={TRIPLE}", FEATURES, "-target-abi=lp64d", "-filetype=obj"]


def compiled(module: Path, kind: str = "obj") -> Path:
    code = module.with_suffix(".o" if kind == "obj" else ".s")
    options = ["-O2", f"-mtriple={TRIPLE}", FEATURES, f"-filetype={kind}", "-relocation-model=pic"]
    run([llvm("llc"), *options, module, "-o", code])
    return code


def modules_of(setup: Setup, program: Program, sources: list[Path] | None = None) -> list[Path]:
    folder = setup.work / f"{program.name}-riscv"
    folder.mkdir(exist_ok=True)

    def module(source: Path) -> Path:
        output = folder / f"{source.stem}{'.main' * (source == program.workload)}.ll"
        options = [*CLANG, "-O2", "-w", "-S", "-emit-llvm", f"-I{program.folder}", *program.flags]
        run([llvm("clang"), *options, source, "-o", output])
        return output

    return in_parallel(module, sources or program.sources)


def with_functions(modules: list[Path]) -> list[Path]:
    return [own for own in modules if "\ndefine " in own.read_text("utf-8")]


def sources_of(setup: Setup, pairs: Path) -> Path:
    """One module with each pair's `@src` whose types fit a register."""
    functions: list[str] = []
    for file in rewrites_in(pairs):
        source = re.search(r"(?ms)^define [^\n]*@src\(.*?^}", file.read_text("utf-8"))
        if source and not WIDER_THAN_A_REGISTER.search(source[0]):
            functions.append(source[0].replace("@src(", f'@"{file.stem}"(', 1))
    module = setup.work / "riscv-sources.ll"
    module.write_text("\n".join(functions), "utf-8")
    return module


def listing(file: Path) -> list[str]:
    """Its instructions as llvm-objdump reads them, a jump with its distance."""
    options = ["-dz", "--no-show-raw-insn", f"-{FEATURES}"]
    printed = run([llvm("llvm-objdump"), *options, file]).stdout
    lines = []
    for address, text in re.findall(r"(?m)^ *([0-9a-f]+):\s+([^<\n]*)", printed):
        if jump := re.fullmatch(r"((?:b[eglmn][a-z]{1,2}|j|jal)\s.*)(0x[0-9a-f]+) ", text):
            text = f"{jump[1]}{int(jump[2], 16) - int(address, 16)}"
        lines.append(text.strip())
    return lines


def same_decoding(setup: Setup, code: Path) -> int:
    """Counts the instructions. Pebble's text, assembled, has to be what llvm-objdump reads."""
    linked, text, again = (code.with_suffix(suffix) for suffix in [".so", ".decoded.s", ".again.o"])
    run([llvm("ld.lld"), "-shared", "-Bsymbolic", "--noinhibit-exec", code, "-o", linked])
    decoded = run([setup.pebble, "disassemble", linked]).stdout
    text.write_text(f".option norvc\n{decoded}", "utf-8")
    run([*assembler(), text, "-o", again])

    expected = listing(linked)
    if listing(again) != expected:
        raise MeasurementError(f"{text} is not what llvm-objdump reads in {linked}")
    return len(expected)


def row(setup: Setup, name: str, modules: list[Path], options: list[str]) -> list[Cell]:
    objects, start = in_parallel(compiled, modules), time.perf_counter()
    counts: Counter[str] = Counter()
    for module, code in zip(modules, objects, strict=True):
        findings = setup.findings("validate", *options, module, code)
        counts.update(finding["verdict"] for finding in findings)
    seconds = time.perf_counter() - start
    decoded = sum(in_parallel(lambda code: same_decoding(setup, code), objects))
    share = f"{counts['valid'] / counts.total():.1%}"
    return [name, decoded, *(counts[verdict] for verdict in VERDICTS), share, seconds]


def measure(
    setup: Setup, programs: list[Program], pairs: Path | None, seconds: float | None, report: Report
) -> None:
    options = [f"--timeout={seconds}"] if seconds else []
    rows = [row(setup, pairs.name, [sources_of(setup, pairs)], options)] if pairs else []
    rows += [
        row(setup, own.name, with_functions(modules_of(setup, own)), options) for own in programs
    ]
    header = ["functions of", "instructions", *VERDICTS, "proved", "s"]
    report.table("Machine code by verdict", header, rows)
