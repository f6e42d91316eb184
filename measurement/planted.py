"""`pebble validate` on faults planted in real functions, beside what they do to a run."""

import random
import re
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from . import builds, languages
from .manifest import Program
from .processes import ANY_ENDING, MeasurementError, in_parallel, run
from .report import Cell, Report
from .slips import mutants
from .toolchain import Setup, llvm

SECONDS_TO_DECIDE = 1
# A run that takes this many times as long as the original is taken never to end.
PATIENCE = 5
LINKAGES = "internal|private|linkonce_odr|weak_odr"


@dataclass(frozen=True)
class Outcome:
    verdict: str
    changes_run: bool
    seconds: float


def replaceable(module: str) -> str:
    """With all its symbols weak, so that an object with one function takes that one's place."""
    module = re.sub(
        rf'(?m)^(@(?!llvm\.)(?:"[^"]*"|\S+) =) (?:(?:{LINKAGES}) )?(?!external)',
        r"\1 weak ",
        module,
    )
    return re.sub(
        rf"(?m)^define (?:(?:{LINKAGES}) )?(?!available_externally)", "define weak ", module
    )


class Host:
    """A program at `-O2`, into which faults are planted one at a time."""

    def __init__(self, setup: Setup, program: Program) -> None:
        self.setup, self.program = setup, program
        self.folder = setup.work / f"{program.name}-planted"
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        self.module, weak = self.folder / "whole.bc", self.folder / "weak.ll"
        linked = builds.linked_module(setup, program, builds.UNOPTIMIZED)
        run([llvm("opt"), "-O2", linked, "-o", self.module])
        weak.write_text(
            replaceable(run([llvm("llvm-dis"), self.module, "-o", "-"]).stdout), "utf-8"
        )
        self.object = builds.compiled(weak, "-O2")
        self.expected = run([self.binary([self.object])])
        self.functions = self.executed_functions(weak)

    def binary(self, objects: list[Path]) -> Path:
        binary = objects[0].with_suffix(".exe")
        run(languages.link(self.program, objects, binary))
        return binary

    def executed_functions(self, module: Path) -> list[str]:
        """Those that the workload reaches. Each prints its name when it is first called."""
        names: list[str] = []
        texts: list[str] = []

        def announce(head: re.Match[str]) -> str:
            names.append(head[1].strip('"'))
            texts.append(f'@planted.{len(names)} = global [8 x i8] c"#{len(names):05}#\\00"')
            return f"{head[0]}call void @planted(ptr @planted.{len(names)})\n"

        heads = r'(?m)^define [^@]*@("[^"]*"|[^(]*)\(.*\n(?:\S+:\n)?'
        text = re.sub(heads, announce, module.read_text("utf-8"))
        traced = self.folder / "traced.ll"
        puts = "" if "@puts(" in text else "declare i32 @puts(ptr)"
        traced.write_text("\n".join([text, *texts, puts, ANNOUNCE]), "utf-8")
        printed = run([self.binary([builds.compiled(traced, "-O0")])]).stdout
        return [names[int(number) - 1] for number in re.findall(r"#(\d{5})#", printed)]

    def plant(self, number: int) -> Outcome | None:
        """`None` if there is no place for a fault, or the result is not IR."""
        chance = random.Random(number)
        function = chance.choice(self.functions)
        before, after = (self.folder / f"{number}.{side}.ll" for side in ("before", "after"))
        options = [f"--func={function}", "--keep-const-init", "-S"]
        run([llvm("llvm-extract"), *options, self.module, "-o", before])
        choices = [text for _, text in mutants(before.read_text("utf-8"))]
        if not choices:
            return None
        after.write_text(chance.choice(choices), "utf-8")
        if run([llvm("opt"), "-disable-output", after], ANY_ENDING).status:
            return None
        limits = ["--jobs=1", f"--timeout={SECONDS_TO_DECIDE}", f"--function={function}"]
        (finding,) = self.setup.findings("validate", *limits, before, after)
        alone = after.with_suffix(".bc")
        run([llvm("llvm-extract"), f"--func={function}", after, "-o", alone])
        compiled = builds.compiled(alone, "-O0")
        binary = self.binary([compiled, self.object])
        seconds = 1 + PATIENCE * self.expected.milliseconds / 1000
        ran = run(["timeout", str(seconds), binary], ANY_ENDING)
        changes_run = (ran.status, ran.stdout) != (0, self.expected.stdout)
        if changes_run and finding["verdict"] == "valid":
            raise MeasurementError(f"{after} is called valid, but changes what the program does")
        for file in (alone, compiled, binary):
            file.unlink()
        return Outcome(finding["verdict"], changes_run, finding["seconds"])


ANNOUNCE = """
define void @planted(ptr %text) {
  %first = load i8, ptr %text
  %done = icmp eq i8 %first, 0
  br i1 %done, label %end, label %print
print:
  call i32 @puts(ptr %text)
  store i8 0, ptr %text
  br label %end
end:
  ret void
}
"""


def check(setup: Setup, programs: list[Program], sample: int, report: Report) -> None:
    """Fails if a fault that is called valid changes the run."""
    rows: list[list[Cell]] = []
    for program in programs:
        outcomes = list(filter(None, in_parallel(Host(setup, program).plant, range(sample))))
        for changes_run in (True, False):
            own = [outcome for outcome in outcomes if outcome.changes_run == changes_run]
            counts = Counter(outcome.verdict for outcome in own)
            rows.append(
                [
                    program.name,
                    "changes" if changes_run else "is the same",
                    len(own),
                    counts["valid"],
                    counts["invalid"],
                    f"{counts['invalid'] / max(len(own), 1):.0%}",
                    sum(outcome.seconds for outcome in own),
                ]
            )
    header = ["program", "the run", "faults", "valid", "invalid", "refuted", "s"]
    report.table("Faults planted in real functions", header, rows)
