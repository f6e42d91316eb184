"""`pebble validate` on mutants of validated functions: none that differs may be valid."""

import random
from collections import Counter

from . import builds
from .processes import ANY_ENDING, Command, MeasurementError, in_parallel, run
from .report import Cell, Report
from .slips import SLIPS, mutants
from .toolchain import EXTENDED, ROOT, Setup, llvm
from .validation import VERDICTS, verdicts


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
