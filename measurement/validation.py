"""`pebble validate` on real programs, beside Alive2, and on mutants that it must stop."""

import json
import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from . import builds, pairs
from .extended import EXTENDED, PEERS
from .manifest import Program
from .report import Cell, Report
from .toolchain import ROOT, Command, MeasurementError, Setup, in_parallel, llvm, run

VERDICTS = ["unchanged", "valid", "unknown", "unsupported", "invalid"]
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


def verdicts(setup: Setup, *arguments: str | Path) -> Counter[str]:
    output = run(
        [setup.build / "pebble", "validate", "--json", *arguments], pairs.ANY_STATUS
    ).stdout
    return Counter(json.loads(line)["verdict"] for line in output.splitlines())


def row(names: list[Cell], counts: Counter[str], seconds: float) -> list[Cell]:
    changed = max(counts.total() - counts["unchanged"], 1)
    return [
        *names,
        *(counts[verdict] for verdict in VERDICTS),
        f"{counts['valid'] / changed:.1%}",
        seconds,
    ]


def measure(setup: Setup, programs: list[Program], alive_tv: Path | None, report: Report) -> None:
    rows = []
    for name, passes in PEERS.items():
        for program in programs:
            module, start = builds.cleaned_module(setup, program), time.perf_counter()
            counts = verdicts(setup, f"--passes={passes}", module)
            rows.append(row([name, program.name], counts, time.perf_counter() - start))
            if alive_tv and program.name == "zlib":
                rows.append(
                    row([name, "zlib, by alive-tv"], *by_alive(setup, alive_tv, module, passes))
                )
    report.table(
        "Functions by verdict", ["pass", "program", *VERDICTS, "changed and proved", "s"], rows
    )


def by_alive(setup: Setup, alive_tv: Path, module: Path, passes: str) -> tuple[Counter[str], float]:
    """A function at a time, with 10 s each. It unrolls no loop, so its "valid" says less."""
    after = setup.work / "alive-after.bc"
    run(setup.opt(passes, module, "-o", after))
    output = run(
        [setup.build / "pebble", "validate", "--json", "--timeout=0.001", module, after],
        pairs.ANY_STATUS,
    )
    results = [json.loads(line) for line in output.stdout.splitlines()]
    changed = [result["function"] for result in results if result["verdict"] != "unchanged"]

    def verdict(function: str) -> str:
        command: list[str | Path] = [
            "timeout",
            "10",
            alive_tv,
            "--disable-undef-input",
            f"--func={function}",
            module,
            after,
        ]
        return pairs.alive_verdict(run(command, accept=range(-64, 256)).stdout)

    start = time.perf_counter()
    counts = Counter(in_parallel(verdict, changed))
    return counts + Counter(unchanged=len(results) - len(changed)), time.perf_counter() - start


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


def check_mutants(setup: Setup, sample: int | None, report: Report) -> None:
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
        found = verdicts(setup, "--jobs=1", before, file)
        verdict = next((name for name in reversed(VERDICTS) if found[name]), "not IR")
        is_valid = verdict in ("valid", "unchanged")
        # Many mutants run for ever; one that is called valid must not fail for being slow.
        command: Command = ["timeout", "20" if is_valid else "1", llvm("lli"), "-O0", file]
        differs = run(command, accept=range(-64, 256)).stdout != expected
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
