"""Compiles and runs each program of the manifest at each level, with and without Pebble."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean, stdev

from . import builds, languages
from .manifest import Manifest, Program
from .processes import (
    Command,
    Finished,
    MeasurementError,
    on_one_core,
    run,
)
from .report import Cell, Report
from .toolchain import EXTENDED, INSTCOMBINE, REPLACE_INSTCOMBINE, Setup, llvm, table_pass

PEBBLE = "Pebble: "
REPLACED = "Pebble for instcombine"


@dataclass(frozen=True)
class Result:
    """One entry of the history. `name` is program@level."""

    name: str
    variant: str
    phases_ms: dict[str, float]
    compile_ms: float
    peak_mib: float
    binary_bytes: int
    run_ms: float
    run_deviation_ms: float


def variants(level: str, rules: Path | None) -> dict[str, list[str]]:
    """The options of opt for each way to build; spelled out at O0, where clang has no peepholes."""
    if level == "O0":
        pebble = table_pass(rules) if rules else EXTENDED
        passes = {
            "sroa": "sroa",
            "sroa, Pebble": f"sroa,{pebble}",
            "sroa, instcombine": f"sroa,{INSTCOMBINE}",
        }
        return {name: [f"-passes=always-inline,function({own})"] for name, own in passes.items()}
    plain = [f"-passes=default<{level}>"]
    if rules:
        return {"LLVM": plain, "LLVM, Pebble": [*plain, f"-pebble-rules={rules}"]}
    return {"LLVM": plain, "LLVM, Pebble": plain, REPLACED: [*plain, REPLACE_INSTCOMBINE]}


class Build:
    """The time of each phase, summed over the sources, and the largest process."""

    def __init__(self) -> None:
        self.phases: defaultdict[str, float] = defaultdict(float)
        self.peak_mib = 0.0

    def add(self, phase: str, usage: Finished) -> None:
        self.phases[phase] += usage.milliseconds
        self.peak_mib = max(self.peak_mib, usage.peak_mib)
        for name, milliseconds in re.findall(r"(?m)^pebble-phase: (.*): (.*) ms$", usage.stderr):
            self.phases[PEBBLE + name] += float(milliseconds)
            self.phases[phase] -= float(milliseconds)


def step(phase: str, commands: Mapping[Build, Command], turns: int) -> None:
    """The builds take turns at one step, and each is charged its fastest."""
    with on_one_core():
        rounds = [
            {build: run(command) for build, command in commands.items()} for _ in range(turns)
        ]
    for build in commands:
        build.add(
            phase, min((each[build] for each in rounds), key=lambda usage: usage.milliseconds)
        )


def compile_variants(
    setup: Setup, modules: list[Path], level: str, rules: Path | None
) -> dict[str, tuple[Build, list[Path]]]:
    """Each variant's build, and its object files."""
    options = variants(level, rules)
    compiled: dict[str, tuple[Build, list[Path]]] = {variant: (Build(), []) for variant in options}
    # The variants differ by less than one timing swings.
    turns = 1 if rules else min(setup.repeat, 3)
    back_end = [
        f"-O{level[1] if level[1].isdigit() else 2}",
        "-filetype=obj",
        "-relocation-model=pic",
    ]
    for module in modules:
        optimize: dict[Build, Command] = {}
        generate: dict[Build, Command] = {}
        for number, (variant, (build, objects)) in enumerate(compiled.items()):
            optimized = module.with_suffix(f".{number}.bc")
            objects.append(optimized.with_suffix(".o"))
            plugin = [f"-load-pass-plugin={setup.plugin}", "-pebble-time-phases"]
            # With no cache, every proof is part of the time.
            opt: Command = ["env", "PEBBLE_CACHE=", llvm("opt"), *plugin * ("Pebble" in variant)]
            optimize[build] = [*opt, *options[variant], module, "-o", optimized]
            generate[build] = [llvm("llc"), *back_end, optimized, "-o", objects[-1]]
        step("optimizer", optimize, turns)
        step("code generation", generate, turns if level == "O0" else 1)
    return compiled


def measure_program(setup: Setup, program: Program, level: str, rules: Path | None) -> list[Result]:
    folder = setup.work / f"{program.name}@{level}"
    folder.mkdir(exist_ok=True)
    front = Build()
    commands = languages.front_end(program, level, folder)
    for command in commands.values():
        front.add("front end", run(command))

    compiled = compile_variants(setup, [*commands], level, rules)
    binaries = {variant: folder / f"binary-{number}" for number, variant in enumerate(compiled)}
    for variant, (build, objects) in compiled.items():
        link = languages.link(program, objects, binaries[variant])
        step("linking", {build: link}, min(setup.repeat, 3))
    with on_one_core():
        rounds = [
            {variant: run([binary]) for variant, binary in binaries.items()}
            for _ in range(max(setup.repeat, 2))
        ]

    results, outputs = [], set()
    for variant, (build, _) in compiled.items():
        binary, runs = binaries[variant], [each[variant] for each in rounds]
        outputs |= {usage.stdout for usage in runs}
        if len(outputs) > 1 or "" in outputs:
            raise MeasurementError(
                f"{program.name}@{level}, {variant}: the output differs or is empty: {outputs}"
            )
        phases = {phase: round(ms, 1) for phase, ms in (front.phases | build.phases).items()}
        times = [usage.milliseconds for usage in runs]
        peak = round(max(front.peak_mib, build.peak_mib), 1)
        timing = round(mean(times), 1), round(stdev(times), 1)
        results.append(
            Result(
                f"{program.name}@{level}",
                variant,
                phases,
                round(sum(phases.values()), 1),
                peak,
                builds.code_bytes(binary),
                *timing,
            )
        )
    return results


def measure(setup: Setup, manifest: Manifest, report: Report) -> None:
    jobs: list[tuple[Program, Path | None]] = [(program, None) for program in manifest.programs]
    results = [
        result
        for program, rules in [*jobs, builds.stress_program(setup)]
        for level in manifest.levels
        for result in measure_program(setup, program, level, rules)
    ]
    report.results += map(asdict, results)
    rows: list[list[Cell]] = [
        [
            result.name,
            result.variant,
            round(result.compile_ms),
            round(result.phases_ms["optimizer"]),
            sum((ms for phase, ms in result.phases_ms.items() if phase.startswith(PEBBLE)), 0.0),
            round(result.peak_mib),
            result.binary_bytes,
            f"{result.run_ms:,.0f} ± {result.run_deviation_ms:,.0f}",
        ]
        for result in results
    ]
    header = [
        "result",
        "variant",
        "compile ms",
        "LLVM's passes",
        "Pebble",
        "peak MiB",
        "bytes of code",
        "run ms",
    ]
    report.table("Whole builds", header, rows)
    compare_with_instcombine(results, report)


def compare_with_instcombine(results: list[Result], report: Report) -> None:
    """Pebble's figure over that of the build with InstCombine in its place."""
    by_name = {(result.name, result.variant): result for result in results}
    peers = {"sroa, Pebble": "sroa, instcombine", REPLACED: "LLVM"}
    figures: dict[str, Callable[[Result], float]] = {
        "opt's time": lambda result: sum(
            ms for phase, ms in result.phases_ms.items() if phase.startswith((PEBBLE, "optimizer"))
        ),
        "run time": lambda result: result.run_ms,
        "bytes of code": lambda result: result.binary_bytes,
    }
    rows: list[list[Cell]] = []
    for ours in (result for result in results if result.variant in peers):
        theirs = by_name[ours.name, peers[ours.variant]]
        ratios = [
            report.ratio(f"{ours.name}: {name}, Pebble / instcombine", of(ours) / of(theirs))
            for name, of in figures.items()
        ]
        rows.append([ours.name, *ratios])
    report.table("With Pebble in the place of InstCombine", ["result", *figures], rows)
