"""Finds and runs LLVM's tools and Pebble's."""

import os
import re
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from typing import TypeVar

ROOT = Path(__file__).resolve().parent.parent
INSTCOMBINE = "instcombine<no-verify-fixpoint>"

Command = Sequence[str | Path]
Item = TypeVar("Item")
Result = TypeVar("Result")


class MeasurementError(Exception):
    """A tool failed, or a result that has to be right was wrong."""


def run(command: Command, accept: Iterable[int] = (0,)) -> subprocess.CompletedProcess[str]:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except OSError as cause:
        raise MeasurementError(f"cannot run {command[0]}: {cause.strerror}") from cause
    require_status(command, done.returncode, accept, done.stderr)
    return done


def require_status(command: Command, status: int, accept: Iterable[int], stderr: str) -> None:
    if status not in accept:
        words = " ".join(map(str, command))
        raise MeasurementError(f"`{words}` exited with {status}:\n{stderr[-2000:]}")


def wall_ms(command: Command, accept: Iterable[int] = (0,)) -> float:
    start = time.perf_counter()
    run(command, accept)
    return (time.perf_counter() - start) * 1000


@dataclass(frozen=True)
class Usage:
    stdout: str
    stderr: str
    milliseconds: float
    mebibytes: float


def peak_usage(command: Command, accept: Iterable[int] = (0,)) -> Usage:
    """Runs the command, and measures its time and its largest resident size."""
    with TemporaryFile("w+") as stdout, TemporaryFile("w+") as stderr:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=stdout, stderr=stderr)
        _, status, usage = os.wait4(process.pid, 0)
        milliseconds = (time.perf_counter() - start) * 1000
        process.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        measured = Usage(stdout.read(), stderr.read(), milliseconds, usage.ru_maxrss / 1024)
    require_status(command, process.returncode, accept, measured.stderr)
    return measured


def in_turns(
    repeat: int,
    timers: dict[str, Callable[[], float]],
    summary: Callable[[list[float]], float] = median,
) -> dict[str, float]:
    """The timers take turns, so a slow spell hits all alike. One fast spell would skew `min`."""
    # Cores may differ in speed, and processes that take turns tend to alternate between them.
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        rounds = [{name: timer() for name, timer in timers.items()} for _ in range(repeat)]
    finally:
        os.sched_setaffinity(0, cores)
    return {name: summary([times[name] for times in rounds]) for name in timers}


def in_parallel(job: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(job, items))


@cache
def llvm(tool: str) -> Path:
    return Path(run([ROOT / "scripts/llvm22/bin/llvm-config", "--bindir"]).stdout.strip()) / tool


@dataclass(frozen=True)
class Setup:
    """Where Pebble's build is, where scratch files go, and how often a timing repeats."""

    build: Path
    work: Path
    repeat: int

    @property
    def plugin(self) -> Path:
        return self.build / "libpebble.so"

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
        counts: Counter[str] = Counter()
        for line in run(self.opt(pass_with_stats, module, "-disable-output")).stderr.splitlines():
            *_, rule, count = line.split()
            counts[rule] += int(count)
        return counts

    def pass_ms(self, module: Path, one_pass: str) -> float:
        """The wall time that `-time-passes` gives the pass, without the analyses it asks for."""
        options = ["-disable-output", "-disable-verify", "-time-passes"]
        report = run(self.opt(one_pass, module, *options)).stderr
        passes = report.split("Pass execution timing report")[1]
        return 1000 * float(re.findall(r"([\d.]+) \(100\.0%\)\s+Total", passes)[0])
