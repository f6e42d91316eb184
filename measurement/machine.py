"""`pebble validate` on what LLVM's code generator makes for RV64."""

import re
import time
from collections import Counter
from pathlib import Path

from .manifest import Program
from .processes import MeasurementError, in_parallel, run
from .report import Cell, Report
from .toolchain import Setup, llvm

TRIPLE = "riscv64-linux-gnu"
CLANG = [f"--target={TRIPLE}", "-march=rv64gc_zba_zbb_zbs", f"--sysroot=/usr/{TRIPLE}"]
FEATURES = "-mattr=+m,+c,+f,+d,+zba,+zbb,+zbs"
VERDICTS = ["valid", "unknown", "unsupported", "invalid"]
WIDER_THAN_A_REGISTER = re.compile(r"<\d+ x|\bi(6[5-9]|[7-9]\d|\d{3,})\b")


def compiled(module: Path) -> Path:
    code = module.with_suffix(".o")
    options = ["-O2", f"-mtriple={TRIPLE}", FEATURES, "-filetype=obj", "-relocation-model=pic"]
    run([llvm("llc"), *options, module, "-o", code])
    return code


def modules_of(setup: Setup, program: Program) -> list[Path]:
    folder = setup.work / f"{program.name}-riscv"
    folder.mkdir(exist_ok=True)

    def module(source: Path) -> Path:
        output = folder / source.with_suffix(".ll").name
        options = [*CLANG, "-O2", "-w", "-S", "-emit-llvm", f"-I{program.folder}", *program.flags]
        run([llvm("clang"), *options, source, "-o", output])
        return output

    return in_parallel(module, program.sources)


def sources_of(setup: Setup, pairs: Path) -> Path:
    """One module with each pair's `@src` whose types fit a register."""
    functions: list[str] = []
    for file in sorted(pairs.glob("*.ll")):
        source = re.search(r"(?ms)^define [^\n]*@src\(.*?^}", file.read_text("utf-8"))
        if source and not WIDER_THAN_A_REGISTER.search(source[0]):
            functions.append(source[0].replace("@src(", f'@"{file.stem}"(', 1))
    module = setup.work / "riscv-sources.ll"
    module.write_text("\n".join(functions), "utf-8")
    return module


def same_decoding(setup: Setup, code: Path) -> int:
    """The number of instructions. LLVM's assembler makes of Pebble's text what llvm-objdump reads."""
    linked, text, again = (code.with_suffix(suffix) for suffix in [".so", ".s", ".again.o"])
    run([llvm("ld.lld"), "-shared", "--unresolved-symbols=ignore-all", code, "-o", linked])
    text.write_text(run([setup.pebble, "disassemble", linked]).stdout, "utf-8")
    run([llvm("llvm-mc"), f"-triple={TRIPLE}", FEATURES, "-filetype=obj", text, "-o", again])

    def words(file: Path) -> list[str]:
        listing = run([llvm("llvm-objdump"), "-dz", "--mattr" + FEATURES[6:], file]).stdout
        return re.findall(r"(?m)^ *[0-9a-f]+: ([0-9a-f]+)", listing)

    expected = words(linked)
    if words(again) != expected:
        raise MeasurementError(f"{text} is not what llvm-objdump reads in {linked}")
    return len(expected)


def row(setup: Setup, name: str, modules: list[Path]) -> list[Cell]:
    modules = [own for own in modules if "\ndefine " in own.read_text("utf-8")]
    objects, start = in_parallel(compiled, modules), time.perf_counter()
    counts: Counter[str] = Counter()
    for module, code in zip(modules, objects, strict=True):
        counts.update(finding["verdict"] for finding in setup.findings("validate", module, code))
    seconds = time.perf_counter() - start
    decoded = sum(in_parallel(lambda code: same_decoding(setup, code), objects))
    share = f"{counts['valid'] / counts.total():.1%}"
    return [name, decoded, *(counts[verdict] for verdict in VERDICTS), share, seconds]


def measure(setup: Setup, programs: list[Program], pairs: Path | None, report: Report) -> None:
    rows = [row(setup, pairs.name, [sources_of(setup, pairs)])] if pairs else []
    rows += [row(setup, own.name, modules_of(setup, own)) for own in programs]
    header = ["functions of", "instructions", *VERDICTS, "proved", "s"]
    report.table("Machine code by verdict", header, rows)
