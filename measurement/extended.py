"""The table `extended` beside InstCombine: on pairs, on real programs, and as it grows."""

import json
import re
from functools import partial
from pathlib import Path

from . import builds, pairs
from .manifest import Program
from .report import Cell, Report
from .toolchain import INSTCOMBINE, ROOT, MeasurementError, Setup, in_turns, llvm, run

EXTENDED = "pebble-peephole-dsl<rules=extended>"
PEERS = {"extended": EXTENDED, "instsimplify": "instsimplify", "instcombine": INSTCOMBINE}
INTEGER = r"(?:<\d+ x )?i\d+"
INTEGER_INSTRUCTION = re.compile(
    rf"= (?:(?:add|sub|mul|[us]div|[us]rem|shl|[la]shr|and|or|xor|zext|sext|trunc|icmp|select) "
    rf"|.*call .*{INTEGER}>? @llvm\.(?:[us]min|[us]max|abs|fsh[lr])\.)"
)


def function_in(text: str, name: str, new_name: str) -> str:
    found = re.search(rf"(?ms)^define[^\n]*@{name}\(.*?^}}\n", text)
    return found[0].replace(f"@{name}(", f"@{new_name}(", 1) if found else ""


def measure_pairs(setup: Setup, folder: Path, report: Report) -> list[Path]:
    """Counts the sources that a pass makes as short as their target; gives `extended`'s misses."""
    refuted = {file for file, verdict in pairs.recorded(folder).items() if verdict == "invalid"}
    searched = folder / "rewrites" if (folder / "rewrites").is_dir() else folder
    files = [file for file in pairs.files_in(searched) if file not in refuted]
    texts = [file.read_text("utf-8-sig") for file in files]
    modules = {side: setup.work / f"all-{side}.ll" for side in ("src", "tgt")}
    for side, module in modules.items():
        module.write_text(
            "".join(function_in(text, side, f"src_{n}") for n, text in enumerate(texts)), "utf-8"
        )
    before, wanted = (setup.instruction_counts(module) for module in modules.values())
    shorter = [name for name in before if wanted.get(name, before[name]) < before[name]]
    rows: list[list[Cell]] = []
    missed = {}
    for name, passes in PEERS.items():
        after = setup.instruction_counts(modules["src"], f"{passes},adce")
        missed[name] = [function for function in shorter if after[function] > wanted[function]]
        reached = len(shorter) - len(missed[name])
        rows.append([name, reached, f"{reached / max(len(shorter), 1):.1%}"])
    report.table(
        f"Of {len(shorter):,} pairs with a shorter target", ["pass", "as short", "share"], rows
    )

    output = run(setup.opt(f"{EXTENDED},adce", modules["src"], "-S")).stdout
    both = setup.work / "all-pairs.ll"
    both.write_text(output.replace("@src_", "@tgt_") + modules["src"].read_text("utf-8"), "utf-8")
    checked = run(
        [setup.build / "pebble", "check", "--json", "--timeout=2", both], pairs.ANY_STATUS
    )
    verdicts = [json.loads(line) for line in checked.stdout.splitlines()]
    if wrong := [result for result in verdicts if result["verdict"] not in ("valid", "unknown")]:
        raise MeasurementError(f"`extended` miscompiles {both}: {wrong[0]}")
    unknown = sum(result["verdict"] == "unknown" for result in verdicts)
    report.table(
        "Its outputs, by pebble check",
        ["valid", "unknown", "invalid"],
        [[len(verdicts) - unknown, unknown, 0]],
    )
    return [files[int(name.removeprefix("src_"))] for name in missed["extended"]]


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


def check_csmith(setup: Setup, count: int, report: Report) -> None:
    """Fails unless seeded Csmith programs print the same checksum after `extended`."""
    compared = rewrites = 0
    source, module, rewritten = (
        setup.work / name for name in ("csmith.c", "csmith.bc", "csmith.out.bc")
    )
    for seed in range(1, 10 * count):
        if compared == count:
            break
        run(["env", "-C", setup.work, "csmith", "--seed", str(seed), "--output", source])
        run(
            [
                llvm("clang"),
                *builds.UNOPTIMIZED,
                "-w",
                "-I/usr/include/csmith",
                "-c",
                "-emit-llvm",
                source,
                "-o",
                module,
            ]
        )
        # Some programs run for ever, and are left out.
        expected = run(["timeout", "1", llvm("lli"), "-O0", module], accept=[0, 124])
        if expected.returncode == 0:
            # Inlining brings Csmith's arithmetic helpers together with their constants.
            ours = "pebble-peephole-dsl<rules=extended;stats>"
            passes = f"function(sroa),inline,function(sroa,adce,{ours})"
            rewrites += sum(
                int(line.split()[-1])
                for line in run(setup.opt(passes, module, "-o", rewritten)).stderr.splitlines()
            )
            if run(["timeout", "20", llvm("lli"), "-O0", rewritten]).stdout != expected.stdout:
                raise MeasurementError(
                    f"Csmith's seed {seed} prints another checksum after `extended`"
                )
            compared += 1
    report.table(
        "Csmith programs with the same checksum", ["programs", "rewrites"], [[compared, rewrites]]
    )
