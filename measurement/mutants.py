"""`pebble validate` on mutants of validated functions: none that differs may be valid."""

import random
import re
from collections import Counter
from collections.abc import Iterator

from . import builds
from .processes import ANY_ENDING, Command, MeasurementError, in_parallel, run
from .report import Cell, Report
from .toolchain import EXTENDED, ROOT, Setup, llvm
from .validation import VERDICTS, verdicts

# Each kind of slip: what it finds in an instruction, and what it may put there.
SLIPS = {
    "opcode": [
        (rf"= {old} (nuw |nsw |exact |disjoint )*", f"= {new} ")
        for old, new in [
            ("add", "sub"),
            ("sub", "add"),
            ("mul", "add"),
            ("and", "or"),
            ("or", "xor"),
            ("xor", "and"),
            ("shl", "lshr"),
            ("lshr", "ashr"),
            ("ashr", "lshr"),
            ("sext", "zext"),
            ("udiv", "sdiv"),
        ]
    ],
    "flag": [
        (r"= (add|sub|mul|shl) (?!nuw)", r"= \1 nuw "),
        (r"= (add|sub|mul|shl) (?=i)", r"= \1 nsw "),
        (r"= (lshr|ashr|udiv) (?=i)", r"= \1 exact "),
        (r"= or (?=i)", "= or disjoint "),
    ],
    "operand": [
        (r"(?<=, )(\d+)$", r"1\1"),
        (r"(?<=, )-?\d+$", "0"),
        (r"(= \w.* i\d+) (%[\w.]+), (%[\w.]+)$", r"\1 \3, \2"),
        (r"(store i\d+|ret i\d+|\(i\d+ noundef) %[\w.]+", r"\1 3"),
        (r"\[ (\d+),", r"[ 1\1,"),
    ],
    "predicate": [
        (f"icmp {old} ", f"icmp {new} ")
        for old, new in [
            ("eq", "ne"),
            ("ne", "eq"),
            ("slt", "sle"),
            ("slt", "ult"),
            ("ult", "ule"),
            ("sgt", "sge"),
            ("ugt", "sgt"),
        ]
    ],
    "alignment": [(r"((load|store) .*, align) \d+", r"\1 64")],
    "branch target": [
        (r"(br i1 [^,]+), (label [^,]+), (label [^,]+)", r"\1, \3, \2"),
        (r"(br i1 [^,]+), (label [^,]+), (label [^,]+)", r"\1, \3, \3"),
    ],
    "dropped store or call": [(r"^ +(store|call void) .*", "")],
}


def mutants(module: str) -> Iterator[tuple[str, str]]:
    lines = module.splitlines()
    inside = False
    for number, line in enumerate(lines):
        inside = (inside or line.startswith("define")) and line != "}" and "@main(" not in line
        for kind, slips in SLIPS.items():
            changed = {
                re.sub(old, new, line, count=1)
                for old, new in slips
                if inside and line.startswith(" ")
            }
            for mutated in sorted(changed - {line}):
                yield kind, "\n".join([*lines[:number], mutated, *lines[number + 1 :]])


def check(setup: Setup, sample: int | None, report: Report) -> None:
    """Fails if a mutant that is called valid prints something else when it is run."""
    before, after = setup.work / "mutation.before.ll", setup.work / "mutation.after.ll"
    source = ROOT / "corpus/mutation.c"
    run(
        [
            llvm("clang"),
            *builds.UNOPTIMIZED,
            "-fno-discard-value-names",
            "-S",
            "-emit-llvm",
            source,
            "-o",
            after,
        ]
    )
    run(setup.opt("sroa,adce", after, "-S", "-o", before))
    run(setup.opt(EXTENDED, before, "-S", "-o", after))
    if set(verdicts(setup, before, after)) - {"valid", "unchanged"}:
        raise MeasurementError(f"{after} is not validated, so its mutants would show nothing")
    expected = run([llvm("lli"), before]).stdout

    def judge(numbered: tuple[int, tuple[str, str]]) -> tuple[str, str, bool]:
        number, (kind, text) = numbered
        file = setup.work / f"mutant-{number}.ll"
        file.write_text(text, "utf-8")
        found = verdicts(setup, "--jobs=1", "--timeout=1", before, file)
        verdict = next((name for name in reversed(VERDICTS) if found[name]), "not IR")
        is_valid = verdict in ("valid", "unchanged")
        # Many mutants run for ever; one that is called valid must not fail for being slow.
        command: Command = ["timeout", "20" if is_valid else "1", llvm("lli"), "-O0", file]
        differs = run(command, ANY_ENDING).stdout != expected
        if is_valid and differs:
            raise MeasurementError(
                f"{file} is called valid, but prints something else than {before}"
            )
        file.unlink()
        return kind, verdict, differs

    every = list(enumerate(mutants(after.read_text("utf-8"))))
    chosen = random.Random(13).sample(every, min(sample or len(every), len(every)))
    results = [result for result in in_parallel(judge, chosen) if result[1] != "not IR"]
    rows: list[list[Cell]] = []
    for kind in SLIPS:
        own = [result for result in results if result[0] == kind]
        counts = Counter(verdict for _, verdict, _ in own)
        rows.append(
            [
                kind,
                len(own),
                sum(differs for *_, differs in own),
                counts["invalid"],
                counts["unknown"],
                counts["valid"],
            ]
        )
    header = [
        "change",
        "mutants",
        "run differently",
        "invalid",
        "unknown",
        "valid, and run the same",
    ]
    report.table("Mutants of validated functions", header, rows)
