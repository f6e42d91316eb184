"""LLVM's tools and Pebble's, and what opt tells of a pass."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from .processes import Command, run

ROOT = Path(__file__).resolve().parent.parent
INSTCOMBINE = "instcombine<no-verify-fixpoint>"
EXTENDED = "pebble-peephole-dsl<rules=extended>"
REPLACE_INSTCOMBINE = "-pebble-replace-instcombine"
ANY_VERDICT = range(4)
PEERS = {"extended": EXTENDED, "instsimplify": "instsimplify", "instcombine": INSTCOMBINE}


@cache
def llvm(tool: str) -> Path:
    return Path(run([ROOT / "scripts/llvm-config", "--bindir"]).stdout.strip()) / tool


def table_pass(*tables: str | Path) -> str:
    """The table-driven pass. A path may hold what a pipeline cannot, such as a comma."""
    return f"pebble-peephole-dsl<{';'.join(f'encoded-rules={quote(str(t))}' for t in tables)}>"


def applications_in(stats: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line in stats.splitlines():
        *_, rule, count = line.split()
        counts[rule] += int(count)
    return counts


@dataclass(frozen=True)
class Setup:
    """Where Pebble's build is, where scratch files go, and how often a timing repeats."""

    build: Path
    work: Path
    repeat: int

    @property
    def plugin(self) -> Path:
        return self.build / "libpebble.so"

    @property
    def pebble(self) -> Path:
        return self.build / "pebble"

    def findings(self, command: str, *arguments: str | Path) -> list[dict[str, Any]]:
        """What `pebble check` or `pebble validate` says of each item."""
        output = run([self.pebble, command, "--json", *arguments], ANY_VERDICT).stdout
        return [json.loads(line) for line in output.splitlines()]

    def opt(self, passes: str, module: Path, *options: str | Path) -> Command:
        return [
            llvm("opt"),
            f"-load-pass-plugin={self.plugin}",
            f"-passes={passes}",
            module,
            *options,
        ]

    def instruction_counts(self, module: Path, passes: str = "no-op-function") -> dict[str, int]:
        pipeline = f"function({passes}),print<pebble-icount>"
        report = run(self.opt(pipeline, module, "-disable-output")).stderr
        return {name: int(n) for name, n in re.findall(r"(?m)^pebble-icount: @(.*) (\d+)$", report)}

    def instructions(self, module: Path, passes: str = "no-op-function") -> int:
        return sum(self.instruction_counts(module, passes).values())

    def applications(self, module: Path, pass_with_stats: str) -> Counter[str]:
        return applications_in(run(self.opt(pass_with_stats, module, "-disable-output")).stderr)

    def pass_ms(self, module: Path, one_pass: str) -> float:
        """The wall time that `-time-passes` gives the pass and the analyses that it asks for."""
        options = ["-disable-output", "-disable-verify", "-time-passes"]
        report = run(self.opt(one_pass, module, *options)).stderr
        totals = re.findall(r"(?s)execution timing report.*?([\d.]+) \(100\.0%\)\s+Total", report)
        return 1000 * sum(map(float, totals))
