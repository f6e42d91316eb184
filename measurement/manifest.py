"""Reads the manifest of programs, and finds their sources."""

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from .processes import (
    MeasurementError,
    run,
)
from .toolchain import ROOT

LEVELS = ["O0", "O1", "O2", "O3", "Os", "Oz"]
PROGRAM_KEYS = {
    "name": str,
    "crate": str,
    "folder": str,
    "sources": list,
    "flags": list,
    "workload": str,
}


@dataclass(frozen=True)
class Program:
    name: str
    folder: Path
    sources: list[Path]
    flags: list[str]
    workload: Path


@dataclass(frozen=True)
class Manifest:
    levels: list[str]
    programs: list[Program]


def read_manifest(path: Path, only: list[str] | None = None) -> Manifest:
    """The manifest at `path`, with just the programs in `only` if that is given."""
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        check_keys(document, {"config": dict, "program": list}, ["program"])
        config = document.get("config", {})
        check_keys(config, {"levels": list}, [])
        levels = config.get("levels", ["O0", "O3"])
        if unknown := [level for level in levels if level not in LEVELS]:
            raise ValueError(f"unknown level {unknown[0]!r}; the levels are {', '.join(LEVELS)}")
        for number, entry in enumerate(document["program"], 1):
            check_keys(entry, PROGRAM_KEYS, ["name", "sources", "workload"], f"program {number}: ")
        entries = {entry["name"]: entry for entry in document["program"]}
        if len(entries) < len(document["program"]):
            raise ValueError("two programs have the same name")
        if missing := set(only or []) - set(entries):
            raise ValueError(f"no program {min(missing)!r}; there are {', '.join(entries)}")
        return Manifest(levels, [program(entries[name], path.parent) for name in only or entries])
    except (OSError, ValueError) as cause:
        raise MeasurementError(f"{path}: {cause}") from cause


def check_keys(table: Any, known: Mapping[str, type], required: list[str], place: str = "") -> None:
    if not isinstance(table, dict):
        raise ValueError(f"{place}expected a table")
    for key, value in table.items():
        if key not in known:
            raise ValueError(f"{place}unknown key {key!r}; the keys are {', '.join(known)}")
        if not isinstance(value, known[key]):
            raise ValueError(f"{place}{key!r} must be a {known[key].__name__}")
    if missing := [key for key in required if key not in table]:
        raise ValueError(f"{place}{missing[0]!r} is missing")


def program(entry: dict[str, Any], base: Path) -> Program:
    name = entry["name"]
    if not re.fullmatch(r"\w[\w.+-]*", name):
        raise ValueError(f"the name {name!r} may hold only letters, digits and _.+-")
    folder = (crate_folder(entry["crate"]) if "crate" in entry else base) / entry.get("folder", "")
    sources = []
    for pattern in map(str, entry["sources"]):
        if Path(pattern).is_absolute() or not (found := sorted(folder.glob(pattern))):
            raise ValueError(f"{name}: no file in {folder} matches {pattern!r}")
        sources += found
    flags = [str(flag) for flag in entry.get("flags", [])]
    return Program(name, folder, sources, flags, base / entry["workload"])


@cache
def crate_folder(crate: str) -> Path:
    pins = ROOT / "corpus/sources/Cargo.toml"
    metadata = run(["cargo", "metadata", "--locked", "--format-version=1", "--manifest-path", pins])
    for package in json.loads(metadata.stdout)["packages"]:
        if package["name"] == crate:
            return Path(package["manifest_path"]).parent
    raise ValueError(f"the crate {crate!r} is not pinned in {pins}")
