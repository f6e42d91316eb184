"""The table `extended` beside InstCombine: on real programs, as it grows, and as it loads."""

import re
from functools import partial
from pathlib import Path

from . import builds
from .manifest import Program
from .processes import Command, in_turns, run, wall_ms
from .report import Cell, Report
from .toolchain import EXTENDED, INSTCOMBINE, ROOT, Setup, llvm, table_pass


def measure(setup: Setup, programs: list[Program], report: Report) -> None:
    counts: list[list[Cell]] = []
    times: list[list[Cell]] = []
    for program in programs:
        module = builds.cleaned_module(setup, program)
        before, ours, theirs = (
            setup.instructions(module, p) for p in ("no-op-function", EXTENDED, INSTCOMBINE)
        )
        share = (before - ours) / max(before - theirs, 1)
        counts.append([program.name, before, ours, theirs, f"{share:.0%}"])
        ms = in_turns(
            setup.repeat, {p: partial(setup.pass_ms, module, p) for p in (EXTENDED, INSTCOMBINE)}
        )
        speedup = report.ratio(
            f"{program.name}: instcombine time / extended", ms[INSTCOMBINE] / ms[EXTENDED]
        )
        times.append([program.name, *ms.values(), speedup])
    after = ["extended", "instcombine", "share removed"]
    report.table("Instructions", ["program", "before", *after], counts)
    report.table(
        "Time by -time-passes, with analyses, ms", ["program", *after[:2], "faster by"], times
    )
    measure_growth(setup, builds.cleaned_module(setup, programs[0]), report)
    measure_loading(setup, report)


def measure_growth(setup: Setup, module: Path, report: Report) -> None:
    """Times a tenth of `extended` and all of it, on code that neither can change."""
    settled = setup.work / "settled.bc"
    run(setup.opt(EXTENDED, module, "-o", settled))
    tenth = []
    for file in sorted((ROOT / "rules/extended").glob("*.rules")):
        entries = re.findall(r"(?m)^[a-z].*\n(?: .*\n)*", file.read_text("utf-8"))
        lists = [entry for entry in entries if re.search(r": (list|step)\b", entry)]
        tenth.append(setup.work / f"tenth-{file.name}")
        tenth[-1].write_text("".join(lists + [e for e in entries if e not in lists][::10]), "utf-8")
    tables = {
        "a tenth": table_pass(*tenth),
        "all": EXTENDED,
    }
    ms = in_turns(
        setup.repeat, {name: partial(setup.pass_ms, settled, p) for name, p in tables.items()}
    )
    row: list[Cell] = [
        *ms.values(),
        report.ratio("matching time, ten times the rules", ms["all"] / ms["a tenth"]),
    ]
    report.table(f"Matching time by table size on {module.stem}, ms", [*ms, "ratio"], [row])


def measure_loading(setup: Setup, report: Report) -> None:
    """The user's rules are the stress program's light ones, with their image in the cache."""
    user_rules = builds.stress_program(setup)[1].with_name("light.rules")
    module = setup.work / "three-lines.ll"
    module.write_text("define i32 @f(i32 %x) {\n  %r = mul i32 %x, 8\n  ret i32 %r }\n")
    commands: dict[str, Command] = {
        "`instcombine`": [llvm("opt"), f"-passes={INSTCOMBINE}", module, "-disable-output"],
        "`base`": setup.opt(table_pass("base"), module, "-disable-output"),
        "`extended`": setup.opt(table_pass("extended"), module, "-disable-output"),
        "and 100 user rules": setup.opt(
            table_pass(user_rules, "extended"), module, "-disable-output"
        ),
    }
    cached = ["env", f"PEBBLE_CACHE={setup.work / 'cache'}"]
    ms = in_turns(
        40 * setup.repeat,
        {name: partial(wall_ms, [*cached, *command]) for name, command in commands.items()},
    )
    ratio = report.ratio(
        "small file: extended time / instcombine", ms["`extended`"] / ms["`instcombine`"]
    )
    row: list[Cell] = [*(f"{time:.2f}" for time in ms.values()), ratio]
    report.table("A whole run of opt on three lines, ms", [*ms, "extended / instcombine"], [row])
