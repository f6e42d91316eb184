"""Runs commands, and times them."""

import os
import subprocess
import time
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from typing import TypeVar

Command = Sequence[str | Path]
Item = TypeVar("Item")
Result = TypeVar("Result")
# A signal's number is given negated.
ANY_ENDING = range(-64, 256)


class MeasurementError(Exception):
    """A tool failed, or a result that has to be right was wrong."""


@dataclass(frozen=True)
class Finished:
    status: int
    stdout: str
    stderr: str
    milliseconds: float
    # The kernel counts from before `exec`, so this is never below the size of this script.
    peak_mib: float


def run(command: Command, accept: Container[int] = (0,)) -> Finished:
    with TemporaryFile() as stdout, TemporaryFile() as stderr:
        start = time.perf_counter()
        try:
            process = subprocess.Popen(command, stdout=stdout, stderr=stderr)
        except OSError as cause:
            raise MeasurementError(f"cannot run {command[0]}: {cause.strerror}") from cause
        _, ending, usage = os.wait4(process.pid, 0)
        milliseconds = (time.perf_counter() - start) * 1000
        process.returncode = status = os.waitstatus_to_exitcode(ending)
        stdout.seek(0)
        stderr.seek(0)
        output, errors = (file.read().decode(errors="replace") for file in (stdout, stderr))
    if status not in accept:
        words = " ".join(map(str, command))
        raise MeasurementError(f"`{words}` exited with {status}:\n{errors[-2000:]}")
    return Finished(status, output, errors, milliseconds, usage.ru_maxrss / 1024)


def wall_ms(command: Command) -> float:
    return run(command).milliseconds


@contextmanager
def on_one_core() -> Iterator[None]:
    """Cores may differ in speed, and processes that take turns tend to alternate between them."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def in_turns(
    repeat: int,
    timers: Mapping[str, Callable[[], float]],
    summary: Callable[[list[float]], float] = median,
) -> dict[str, float]:
    """The timers take turns, so a slow spell hits all alike. One fast spell would skew `min`."""
    with on_one_core():
        rounds = [{name: timer() for name, timer in timers.items()} for _ in range(repeat)]
    return {name: summary([times[name] for times in rounds]) for name in timers}


def in_parallel(job: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(job, items))
