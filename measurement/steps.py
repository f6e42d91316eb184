"""`pebble validate` on each step of `opt -O2`, beside Alive2."""

import json
import random
import re
import shutil
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median
from typing import Any

from . import builds, pairs
from .manifest import Program
from .processes import ANY_ENDING, Command, in_parallel, run
from .report import Cell, Report
from .toolchain import ANY_VERDICT, Setup, llvm

Finding = dict[str, Any]
# The rest is summed.
LISTED_PASSES = 24
ALIVE_SAMPLE = 100
ALIVE_SECONDS = 10
REFUSED_METADATA = re.compile(r", !(tbaa|tbaa\.struct|llvm\.loop|prof|srcloc) !\d+")
GROWTH = [2, 20]
HEAD = """struct state { int count, limit, *table; unsigned char *out; unsigned bits; };
int flush(struct state *, int);
int work(struct state *s, const unsigned char *in, long n) {
  int sum = 0;
"""
PART = """  for (long i = 0; i < n; i++) {
    int code = s->table[in[i] + $];
    if (code < 0) return -$;
    s->bits = s->bits << 3 ^ code;
    sum += code > s->limit ? code - $ : code * 2;
  }
  if (s->count > $) { *s->out++ = s->bits >> 8; s->count -= 8; } else s->count += sum & 7;
  if (sum % 4 == 0) sum += flush(s, $);
"""


def steps_of(setup: Setup, program: Program, *options: str | Path) -> list[Finding]:
    module = builds.linked_module(setup, program, builds.UNOPTIMIZED)
    compiler: Command = [llvm("opt"), "-O2", "-disable-output", module]
    return setup.findings("validate", *options, "--", *compiler)


def with_pairs(setup: Setup, program: Program) -> list[Finding]:
    """With no time to decide them, nearly all steps are unknown and so are written out."""
    folder = setup.work / f"{program.name}-steps"
    shutil.rmtree(folder, ignore_errors=True)
    return steps_of(setup, program, "--timeout=0.000001", "--emit-pairs", folder)


def share(findings: list[Finding]) -> str:
    proved = sum(finding["verdict"] == "valid" for finding in findings)
    return f"{proved / len(findings):.1%} of {len(findings):,}" if findings else ""


def measure(setup: Setup, programs: list[Program], alive_tv: Path | None, report: Report) -> None:
    found: dict[str, list[Finding]] = {}
    seconds: list[Cell] = []
    for program in programs:
        builds.linked_module(setup, program, builds.UNOPTIMIZED)
        start = time.perf_counter()
        found[program.name] = steps_of(setup, program)
        seconds.append(time.perf_counter() - start)

    counts = Counter(finding["pass"] for own in found.values() for finding in own)
    listed = [name for name, _ in counts.most_common(LISTED_PASSES)]
    cells: defaultdict[tuple[str, str], list[Finding]] = defaultdict(list)
    for name, own in found.items():
        for finding in own:
            cells[finding["pass"] if finding["pass"] in listed else "others", name].append(finding)
    rows: list[list[Cell]] = [["all", *map(share, found.values())]]
    rows += [[row, *(share(cells[row, name]) for name in found)] for row in [*listed, "others"]]
    report.table("Steps that are proved", ["pass", *found], [*rows, ["seconds", *seconds]])

    invalid: list[list[Cell]] = [
        [name, finding["pass"], finding["function"], finding["pair"][0]]
        for name, own in found.items()
        for finding in own
        if finding["verdict"] == "invalid"
    ]
    report.table("Invalid steps", ["program", "pass", "function", "pair"], invalid)
    if alive_tv:
        compare(setup, programs[0], found[programs[0].name], alive_tv, report)


def compare(
    setup: Setup, program: Program, findings: list[Finding], alive_tv: Path, report: Report
) -> None:
    """alive-tv unrolls no loop, so its "valid" says less."""

    def by_alive(step: Finding) -> pairs.Result:
        files = [Path(file) for file in step["pair"]]
        for file in files:
            file.write_text(REFUSED_METADATA.sub("", file.read_text("utf-8")), "utf-8")
        command: Command = ["timeout", str(ALIVE_SECONDS), alive_tv, f"--func={step['function']}"]
        done = run([*command, *files], ANY_ENDING)
        return pairs.Result(pairs.alive_verdict(done.stdout), done.milliseconds / 1000)

    written = [step for step in with_pairs(setup, program) if "pair" in step]
    sample = random.Random(16).sample(written, min(ALIVE_SAMPLE, len(written)))
    ours = [findings[step["step"] - 1] for step in sample]
    results = {
        "pebble validate": [pairs.Result(own["verdict"], own["seconds"]) for own in ours],
        "alive-tv": in_parallel(by_alive, sample),
    }
    both = [
        index
        for index in range(len(sample))
        if all(own[index].verdict == "valid" for own in results.values())
    ]
    rows: list[list[Cell]] = [
        [
            tool,
            *(sum(result.verdict == verdict for result in own) for verdict in pairs.DECIDED),
            sum(result.seconds for result in own),
            sum(own[index].seconds for index in both),
        ]
        for tool, own in results.items()
    ]
    header = ["", *pairs.DECIDED, "s", f"s for the {len(both)} that both prove"]
    report.table(f"{len(sample)} random steps of {program.name}", header, rows)


def measure_growth(setup: Setup, report: Report) -> None:
    rows: list[list[Cell]] = []
    for copies in GROWTH:
        source = setup.work / f"growth-{copies}.c"
        parts = (PART.replace("$", str(number + 3)) for number in range(copies))
        source.write_text(f"{HEAD}{''.join(parts)}  return sum;\n}}\n", "utf-8")
        compiler: Command = [llvm("clang"), "-O2", "-fno-vectorize", "-fno-unroll-loops"]
        compiler = [*compiler, "-S", "-emit-llvm", source, "-o", source.with_suffix(".ll")]
        done = run([setup.pebble, "validate", "--json", "--jobs=1", "--", *compiler], ANY_VERDICT)
        findings = [json.loads(line) for line in done.stdout.splitlines()]
        proofs = [own["seconds"] for own in findings if own["verdict"] == "valid"]
        size = sum(setup.instruction_counts(source.with_suffix(".ll")).values())
        rows.append([size, share(findings), 1000 * median(proofs), done.peak_mib])
    report.table("One function", ["instructions", "proved", "median ms of a proof", "MiB"], rows)
