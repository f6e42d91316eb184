"""`pebble validate` on RV64 code with one wrong instruction: none that differs may be valid."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from . import machine
from .manifest import Program
from .processes import ANY_ENDING, MeasurementError, in_parallel, run
from .report import Cell, Report
from .toolchain import ROOT, Setup, llvm

KINDS = ["opcode", "register", "immediate", "branch", "dropped save or restore", "dropped"]
RELATIVES = [
    "add sub addw subw and or xor mul mulw mulhu div divu rem remu remuw sll srl sra slt sltu",
    "sllw srlw sraw min minu max maxu andn orn sh1add sh2add sh3add add.uw rol ror bset bclr",
    "addi addiw andi ori xori slti sltiu",
    "slli srli srai slliw srliw sraiw",
    "mv not neg negw seqz snez sext.w zext.w sext.b sext.h zext.h zext.b cpop",
    "lb lbu lh lhu lw lwu ld",
    "sb sh sw sd",
    "fadd.d fsub.d fmul.d fdiv.d",
    "flt.d fle.d feq.d",
    "fcvt.d.w fcvt.d.wu fcvt.d.l",
]
BRANCHES = ["beq bne blt bge bltu bgeu", "beqz bnez blez bgez bltz bgtz"]
REGISTER = r"\b(f?)([ast]\d+|ra|sp|zero)\b"
LIBRARY = Path(f"/usr/{machine.TRIPLE}")


@dataclass(frozen=True)
class Mutant:
    module: Path
    function: str
    kind: str
    line: int
    text: str


def slips(line: str, labels: list[str], rng: random.Random) -> Iterator[tuple[str, str]]:
    opcode = line.split()[0]
    for kind, families in [("opcode", RELATIVES), ("branch", BRANCHES)]:
        for family in (own.split() for own in families if opcode in own.split()):
            yield kind, line.replace(opcode, rng.choice(family), 1)
    for used in re.finditer(REGISTER, line):
        other = used[1] + rng.choice(["a0", "a1", "a2", "a3", "a4", "s0", "s1", "s2", "t0"])
        yield "register", line[: used.start()] + other + line[used.end() :]
    if number := re.search(r"(?<=, )-?\d+", line):
        other = str(int(number[0]) + rng.choice([-8, -1, 1, 8]))
        yield "immediate", line[: number.start()] + other + line[number.end() :]
    if ".LBB" in line:
        yield "branch", re.sub(r"\.LBB\w+", rng.choice(labels), line)
    is_save = re.match(r"\tf?[ls]d\t(ra|f?s\d+), \d+\(sp\)", line)
    yield "dropped save or restore" if is_save else "dropped", ""


def mutants_of(setup: Setup, module: Path, rng: random.Random) -> Iterator[Mutant]:
    """Of the functions that are proved."""
    findings = setup.findings("validate", "--timeout=1", module, machine.compiled(module))
    text = machine.compiled(module, "asm").read_text("utf-8")
    lines = [line.split("#")[0].rstrip() for line in text.splitlines()]
    for function in (own["function"] for own in findings if own["verdict"] == "valid"):
        start = lines.index(f"{function}:")
        end = next(n for n in range(start, len(lines)) if lines[n].startswith(".Lfunc_end"))
        labels = [line[:-1] for line in lines[start:end] if line.startswith(".LBB")]
        for number in (n for n in range(start, end) if re.match(r"\t[a-z]", lines[n])):
            for kind, changed in slips(lines[number], labels, rng):
                if changed != lines[number]:
                    yield Mutant(module, function, kind, number, changed)


def output(objects: list[Path], binary: Path, has_library: bool, seconds: int = 120) -> str:
    library = ["-dynamic-linker", "/lib/ld-linux-riscv64-lp64d.so.1", f"-L{LIBRARY}/lib"]
    library += [f"{LIBRARY}/lib/crt1.o", "-l:libc.so.6", "-l:libm.so.6", "-l:libc_nonshared.a"]
    run([llvm("ld.lld"), *objects, *library * has_library, "-o", binary])
    printed = run(
        ["timeout", str(seconds), "qemu-riscv64", "-L", LIBRARY, binary], ANY_ENDING
    ).stdout
    binary.unlink()
    return printed


def rows(setup: Setup, program: Program, sample: int | None) -> list[list[Cell]]:
    """Fails if a valid mutant prints something else. Of a real program, no others are run."""
    is_real = program.workload not in program.sources
    modules, rng = machine.modules_of(setup, program), random.Random(19)
    every = [
        mutant
        for module in machine.with_functions(modules)
        for mutant in mutants_of(setup, module, rng)
    ]
    if is_real:
        modules += machine.modules_of(setup, program, [program.workload])
    objects = {module: machine.compiled(module) for module in modules}
    expected = output(list(objects.values()), setup.work / "original", is_real)
    if not expected:
        raise MeasurementError(f"{program.name} prints nothing to compare")

    def judge(numbered: tuple[int, Mutant]) -> tuple[str, str, bool] | None:
        number, own = numbered
        text, code = (setup.work / f"mutant-{number}{suffix}" for suffix in [".s", ".o"])
        lines = own.module.with_suffix(".s").read_text("utf-8").splitlines()
        text.write_text(
            "\n".join([*lines[: own.line], own.text, *lines[own.line + 1 :], ""]), "utf-8"
        )
        run([*machine.assembler(), text, "-o", code], ANY_ENDING)
        if not code.exists():
            text.unlink()
            return None
        options = ["--jobs=1", "--timeout=1", f"--function={own.function}"]
        verdict = setup.findings("validate", *options, own.module, code)[0]["verdict"]
        linked = list((objects | {own.module: code}).values())
        binary = code.with_suffix("")
        if verdict == "valid":
            differs = output(linked, binary, is_real) != expected
        else:
            # Many run for ever.
            differs = not is_real and output(linked, binary, is_real, seconds=1) != expected
        if verdict == "valid" and differs:
            raise MeasurementError(f"{text}:{own.line + 1} is called valid, but runs otherwise")
        code.unlink()
        if verdict != "valid":
            text.unlink()
        return own.kind, verdict, differs

    chosen = rng.sample(every, min(sample or len(every), len(every)))
    results = [own for own in in_parallel(judge, enumerate(chosen)) if own]
    counts = Counter((kind, verdict) for kind, verdict, _ in results)
    changed = Counter(kind for kind, _, differs in results if differs)
    return [
        [
            program.name,
            kind,
            "" if is_real else changed[kind],
            *(counts[kind, own] for own in machine.VERDICTS),
        ]
        for kind in KINDS
    ]


def check(setup: Setup, programs: list[Program], sample: int | None, report: Report) -> None:
    """Of `programs`, or else of the functions in corpus/machine.c."""
    source = ROOT / "corpus/machine.c"
    own = Program("machine.c", source.parent, [source], ["-ffreestanding", "-fwrapv"], source)
    found = [row for program in programs or [own] for row in rows(setup, program, sample)]
    header = ["program", "slip", "change the run", *machine.VERDICTS]
    report.table("Mutants of machine code", header, found)
