"""The table `extended` beside InstCombine: on real programs, as it grows, and as it loads."""

import re
from functools import partial
from pathlib import Path

from . import builds
from .manifest import Program
from .processes import Command, in_turns, run, wall_ms
from .report import Cell, Report
from .toolchain import EXTENDED, INSTCOMBINE, ROOT, Setup, llvm

INTEGER = r"(?:<\d+ x )?i\d+"
INTEGER_INSTRUCTION = re.compile(
    rf"= (?:(?:add|sub|mul|[us]div|[us]rem|shl|[la]shr|and|or|xor|zext|sext|trunc|icmp|select) "
    rf"|.*call .*{INTEGER}>? @llvm\.(?:[us]min|[us]max|abs|fsh[lr])\.)"
)


def integer_instructions(setup: Setup, module: Path, passes: str) -> int:
    return len(INTEGER_INSTRUCTION.findall(run(setup.opt(passes, module, "-S")).stdout))


def measure(setup: Setup, programs: list[Program], report: Report) -> None:
    rows: list[list[Cell]] = []
    for program in programs:
        module = builds.cleaned_module(setup, program)
        before = integer_instructions(setup, module, "no-op-function")
        ours, theirs = (
            integer_instructions(setup, module, passes) for passes in (EXTENDED, INSTCOMBINE)
        )
        ms = in_turns(
            setup.repeat, {p: partial(setup.pass_ms, module, p) for p in (EXTENDED, INSTCOMBINE)}
        )
        speedup = report.ratio(
            f"{program.name}: instcombine time / extended", ms[INSTCOMBINE] / ms[EXTENDED]
        )
        share = f"{(before - ours) / max(before - theirs, 1):.0%}"
        rows.append(
            [program.name, before, ours, theirs, share, ms[EXTENDED], ms[INSTCOMBINE], speedup]
        )
    header = [
        "program",
        "before",
        "extended",
        "instcombine",
        "share removed",
        "extended ms",
        "instcombine ms",
        "faster by",
    ]
    report.table("Integer instructions, and time by -time-passes", header, rows)
    measure_growth(setup, builds.cleaned_module(setup, programs[0]), report)
    measure_loading(setup, report)


def measure_growth(setup: Setup, module: Path, report: Report) -> None:
    """Times a tenth of `extended` and all of it, on code that neither can change."""
    settled = setup.work / "settled.bc"
    run(setup.opt(EXTENDED, module, "-o", settled))
    tenth = []
    for file in sorted((ROOT / "rules/extended").glob("*.rules")):
        entries = re.findall(r"(?m)^[a-z].*\n(?: .*\n)*", file.read_text("utf-8"))
        lists = [entry for entry in entries if ": list" in entry]
        tenth.append(setup.work / f"tenth-{file.name}")
        tenth[-1].write_text("".join(lists + [e for e in entries if e not in lists][::10]), "utf-8")
    tables = {
        "a tenth": f"pebble-peephole-dsl<{';'.join(f'rules={file}' for file in tenth)}>",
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
    """The user's rules are the stress program's light ones, with their proofs in the cache."""
    program, rules = builds.stress_program(setup)
    module = builds.cleaned_module(setup, program)
    tables = {
        "`base`": "base",
        "`missed`": "missed",
        "`extended`": "extended",
        "100 user rules": rules.with_name("light.rules"),
    }
    commands: dict[str, Command] = {
        "no plugin": [llvm("opt"), "-passes=no-op-function", module, "-disable-output"]
    }
    for name, table in tables.items():
        commands[name] = setup.opt(f"pebble-peephole-dsl<rules={table}>", module, "-disable-output")
    cached = ["env", f"PEBBLE_CACHE={setup.work / 'proofs'}"]
    ms = in_turns(
        5 * setup.repeat,
        {name: partial(wall_ms, [*cached, *command]) for name, command in commands.items()},
    )
    row: list[Cell] = [ms["no plugin"], *(f"{ms[name] - ms['no plugin']:+.1f}" for name in tables)]
    report.table("A whole run of opt on 200 small functions, ms", list(ms), [row])
