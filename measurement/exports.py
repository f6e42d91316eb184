"""`pebble rules export`: each form is put to the tool that it is for."""

import random
import re
from collections import Counter
from pathlib import Path

from .pairs import alive_verdict
from .processes import MeasurementError, in_parallel, run
from .report import Cell, Report
from .toolchain import ANY_VERDICT, ROOT, Setup, llvm

SEED = 18
PICKS = 100
RULE = re.compile(r"(?m)^[\w-]+ *:.*\n(?:[ \t]+\S.*\n)*")
FUNCTION = re.compile(r"(?ms)^define .*?@([\w.]+)(\(.*?)^}")
# By the name of its file, each rule and list as it is written.
Files = dict[str, list[str]]


def is_rule(text: str) -> bool:
    return "=>" in text


def read(paths: list[Path]) -> Files:
    texts = {path.name: RULE.findall(path.read_text("utf-8")) for path in paths}
    return {name: [t for t in own if is_rule(t) or " list " in t] for name, own in texts.items()}


def picked(files: Files, count: int) -> Files:
    rules = [text for own in files.values() for text in own if is_rule(text)]
    picks = random.Random(SEED).sample(rules, min(count, len(rules)))
    return {name: [t for t in own if t in picks or not is_rule(t)] for name, own in files.items()}


def export(setup: Setup, files: Files, form: str, folder: Path) -> tuple[Path, Files]:
    """The output, and the rules that were not refused."""
    for name, own in files.items():
        (folder / name).write_text("".join(" ".join(text.split()) + "\n" for text in own), "utf-8")
    paths = [folder / name for name, own in files.items() if any(map(is_rule, own))]
    done = run([setup.pebble, "rules", "export", "--to", form, *paths], [0, 2])
    refused = re.findall(r"is not exported.*\n *--> .*/(.*):(\d+):", done.stderr)
    if len(refused) != done.stderr.count("error: "):
        raise MeasurementError(done.stderr)
    output = folder / {"alive": "proof.ll", "lit": "test.ll", "cpp": "folds.cpp"}[form]
    output.write_text(done.stdout, "utf-8")
    return output, {
        name: [text for line, text in enumerate(own, 1) if (name, str(line)) not in refused]
        for name, own in files.items()
    }


def count(files: Files) -> int:
    return sum(is_rule(text) for own in files.values() for text in own)


def by_alive(alive_tv: Path, proof: Path) -> Counter[str]:
    def verdict(pair: tuple[str, str]) -> str:
        file = proof.with_name(f"{pair[1]}.ll")
        file.write_text(pair[0].replace(f"_{pair[1]}(", "("), "utf-8")
        found = alive_verdict(run([alive_tv, "--smt-to=2000", file], ANY_VERDICT).stdout)
        if found == "invalid":
            raise MeasurementError(f"alive-tv refutes {file}")
        return found

    pairs = re.findall(r"(?s)(define \S+ @src_(\w+)\(.*?\n}.*?\n}\n)", proof.read_text("utf-8"))
    return Counter(in_parallel(verdict, pairs))


def functions(module: str) -> dict[str, str]:
    """With their values numbered in order, since the names of new ones are free."""

    def numbered(body: str) -> str:
        numbers: dict[str, str] = {}
        return re.sub(r"%\w+", lambda name: numbers.setdefault(name[0], f"%{len(numbers)}"), body)

    return {name: numbered(body) for name, body in FUNCTION.findall(module)}


def run_test(setup: Setup, test: Path) -> str:
    """Runs its RUN lines as lit would, and gives what they hand to FileCheck."""
    lines = re.findall(r"(?m)^; RUN: (.*)", test.read_text("utf-8"))
    script = "\n".join(lines).replace("%s", '"$1"').replace("%t", '"$1"')
    script = script.replace("| FileCheck", '| tee "$1.out" | FileCheck')
    folders = [setup.build, llvm("opt").parent, llvm("opt").parent / "../libexec/llvm"]
    path = ":".join(map(str, folders))
    run(["bash", "-eo", "pipefail", "-c", f"PATH=$2:$PATH\n{script}", "test", test, path])
    return Path(f"{test}.out").read_text("utf-8")


def require_same_as_pass(folds: Path, test: Path, expected: str) -> None:
    plugin, flags = (
        folds.with_suffix(".so"),
        run([llvm("llvm-config"), "--cxxflags"]).stdout.split(),
    )
    run([llvm("clang++"), *flags, "-DPEBBLE_PASS", "-shared", "-fPIC", folds, "-o", plugin])
    found = run([llvm("opt"), f"-load-pass-plugin={plugin}", "-passes=folds", "-S", test]).stdout
    ours, theirs = functions(expected), functions(found)
    if not ours or (differing := [name for name in ours if ours[name] != theirs[name]]):
        raise MeasurementError(f"{folds} differs from the rules on {ours and differing}")


def measure(setup: Setup, picks: int | None, alive_tv: Path | None, report: Report) -> None:
    tables = {
        "missed": read([ROOT / "examples/missed-folds.rules", ROOT / "rules/missed.rules"]),
        "extended": picked(read(sorted((ROOT / "rules/extended").iterdir())), picks or PICKS),
    }
    rows: list[list[Cell]] = []
    for name, files in tables.items():
        folder = setup.work / f"export-{name}"
        folder.mkdir(exist_ok=True)
        proof, proved = export(setup, files, "alive", folder)
        pairs = run([setup.pebble, "check", "--json", proof]).stdout.count("\n")
        accepted = by_alive(alive_tv, proof)["valid"] if alive_tv else ""
        test, tested = export(setup, files, "lit", folder)
        tests = len(functions(run_test(setup, test)))
        folds, coded = export(setup, files, "cpp", folder)
        test, _ = export(setup, coded, "lit", folder)
        require_same_as_pass(folds, test, run_test(setup, test))
        rows.append(
            [name, count(files), count(proved), pairs, accepted, count(tested), tests, count(coded)]
        )
    header = ["table", "rules", "proofs", "pairs", "valid by alive-tv", "tests", "functions", "C++"]
    report.table("Exported rules", header, rows)
