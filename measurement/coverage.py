"""How many of the rewrites in a folder of pairs a pass does as well."""

import re
from pathlib import Path

from . import pairs, runs
from .processes import MeasurementError, run
from .report import Cell, Report
from .toolchain import EXTENDED, PEERS, Setup


def function_in(text: str, name: str, new_name: str) -> str:
    found = re.search(rf"(?ms)^define[^\n]*@{name}\(.*?^}}\n", text)
    return found[0].replace(f"@{name}(", f"@{new_name}(", 1) if found else ""


def measure(setup: Setup, folder: Path, report: Report) -> None:
    """Counts the sources that a pass makes as short as their target."""
    refuted = {file for file, verdict in pairs.recorded(folder).items() if verdict == "invalid"}
    files = [file for file in pairs.rewrites_in(folder) if file not in refuted]
    texts = [file.read_text("utf-8-sig") for file in files]
    modules = {side: setup.work / f"all-{side}.ll" for side in ("src", "tgt")}
    for side, module in modules.items():
        module.write_text(
            "".join(function_in(text, side, f"src_{n}") for n, text in enumerate(texts)), "utf-8"
        )
    before, wanted = (setup.instruction_counts(module) for module in modules.values())
    shorter = [name for name in before if wanted.get(name, before[name]) < before[name]]
    rows: list[list[Cell]] = []

    for name, passes in PEERS.items():
        after = setup.instruction_counts(modules["src"], f"{passes},adce")
        reached = sum(after[function] <= wanted[function] for function in shorter)
        rows.append([name, reached, f"{reached / max(len(shorter), 1):.1%}"])
    report.table(
        f"Of {len(shorter):,} pairs with a shorter target", ["pass", "as short", "share"], rows
    )

    output = run(setup.opt(f"{EXTENDED},adce", modules["src"], "-S")).stdout
    both = setup.work / "all-pairs.ll"
    both.write_text(output.replace("@src_", "@tgt_") + modules["src"].read_text("utf-8"), "utf-8")
    verdicts = setup.findings("check", "--timeout=2", both)
    if wrong := [result for result in verdicts if result["verdict"] not in ("valid", "unknown")]:
        raise MeasurementError(f"`extended` miscompiles {both}: {wrong[0]}")
    unknown = sum(result["verdict"] == "unknown" for result in verdicts)
    report.table(
        "Its outputs, by pebble check",
        ["valid", "unknown", "invalid"],
        [[len(verdicts) - unknown, unknown, 0]],
    )


def measure_float(setup: Setup, folder: Path, report: Report) -> None:
    """On NAME.src.ll with NAME.tgt.ll, in the folders `instcombine` and `instsimplify`."""
    files = [
        file
        for name in ("instcombine", "instsimplify")
        for file in sorted((folder / name).glob("*.src.ll"))
        if "-slip" not in file.name and runs.has_float(file)
    ]
    shorter = reached = 0
    for file in files:
        before, wanted = (setup.instructions(side, "no-op-function") for side in runs.sides(file))
        if wanted < before and runs.by_pebble(setup, runs.sides(file)).verdict == "valid":
            shorter += 1
            reached += setup.instructions(file, EXTENDED) <= wanted
    row: list[Cell] = [shorter, reached, f"{reached / max(shorter, 1):.1%}"]
    report.table("Floating-point runs", ["shorter and proved", "as short", "share"], [row])
