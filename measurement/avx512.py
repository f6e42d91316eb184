"""`pebble run` on zlib-rs's AVX-512 routines, as rustc emits them, against Python's zlib."""

import random
import shutil
import zlib
from pathlib import Path

from .manifest import crate_folder
from .processes import MeasurementError, run
from .report import Cell, Report
from .toolchain import ROOT, Setup, llvm

LENGTHS = [0, 1, 63, 64, 65, 255, 256, 1000, 5553, 70_000]
MATCHES = [0, 15, 16, 17, 79, 80, 200, 255, 256]
# What shows that the AVX-512 code is in the module.
MARKS = ["llvm.x86.avx512.psad.bw.512", "llvm.x86.pclmulqdq.512", "<64 x i1>"]


def compiled(setup: Setup) -> Path:
    sources, folder = crate_folder("zlib-rs") / "src", setup.work / "avx512"
    folder.mkdir(exist_ok=True)
    own = [
        ROOT / "corpus/avx512.rs",
        sources / "deflate/compare256.rs",
        sources / "cpu_features.rs",
    ]
    for file in own:
        shutil.copyfile(file, folder / file.name)
    rustc: list[str | Path] = [
        "rustc",
        "-O",
        "-Cpanic=abort",
        "--cap-lints=allow",
        "--edition=2021",
    ]
    rustc += [
        "-Ctarget-cpu=x86-64-v4",
        "-Ctarget-feature=+pclmulqdq,+vpclmulqdq",
        "--out-dir",
        folder,
    ]
    rustc += [
        f'--cfg=feature="{name}"' for name in ["avx512", "vpclmulqdq", "std", "rust-allocator"]
    ]
    rustc += ["--crate-type=lib", "--emit=llvm-ir,metadata", "-Ccodegen-units=1"]
    run([*rustc, "--crate-name=zlib_rs", sources / "lib.rs"])
    run([*rustc, "--extern=zlib_rs", "-L", folder, folder / "avx512.rs"])
    module = folder / "linked.ll"
    run([llvm("llvm-link"), "-S", folder / "avx512.ll", folder / "zlib_rs.ll", "-o", module])
    if missing := [mark for mark in MARKS if mark not in module.read_text("utf-8")]:
        raise MeasurementError(f"{module} has no {missing[0]}")
    return module


def check(setup: Setup, report: Report) -> None:
    module, data = compiled(setup), random.Random(13).randbytes(max(LENGTHS))
    file = module.with_name("data")
    file.write_bytes(data)
    cases = {
        name: [([f"file:{file}", str(length)], checksum(data[:length])) for length in LENGTHS]
        for name, checksum in [("adler32", zlib.adler32), ("crc32", zlib.crc32)]
    }
    flipped = bytes(byte ^ 1 for byte in data[:256])
    cases["compare256"] = [
        ([f"file:{file}", f"hex:{(data[:same] + flipped[same:]).hex()}"], same) for same in MATCHES
    ]
    rows: list[list[Cell]] = []
    for name, own in cases.items():
        runs = [run([setup.pebble, "run", module, "-f", name, *values]) for values, _ in own]
        for done, (values, expected) in zip(runs, own, strict=True):
            if (int(done.stdout.split()[-1]) - expected) % 2**32:
                raise MeasurementError(f"{name} {values[1]} gives {done.stdout}, not {expected}")
        rows.append([name, len(own), max(done.milliseconds for done in runs)])
    report.table("zlib-rs in `pebble run`", ["routine", "right results", "slowest ms"], rows)
