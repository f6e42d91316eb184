"""A real crate, built by stable Cargo with a user's rule."""

import re
import shutil

from .manifest import crate_folder
from .processes import MeasurementError, run
from .report import Report
from .toolchain import Setup

CRATE = "regex-syntax"
RULE = (
    "at-most : (icmp ult x:W a=(zext:W (add nuw y:N 1))) => (icmp ule x (zext:W y))  if oneuse(a)\n"
)


def measure(setup: Setup, report: Report) -> None:
    folder, rules = setup.work / CRATE, setup.work / "cargo.rules"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(crate_folder(CRATE), folder)
    with (folder / "Cargo.toml").open("a", encoding="utf-8") as manifest:
        manifest.write("\n[workspace]\n")
    rules.write_text(RULE, "utf-8")
    linker = [f"--load-pass-plugin={setup.plugin}", "-mllvm,-pass-remarks=pebble"]
    flags = [
        "-Clinker-plugin-lto",
        "-Wlinker-messages",
        *(f"-Clink-arg=-Wl,{own}" for own in linker),
    ]
    variables = [f"PEBBLE_RULES={rules}", "CARGO_ENCODED_RUSTFLAGS=" + "\x1f".join(flags)]
    cargo = ["cargo", "test", "--release", "--lib", f"--manifest-path={folder}/Cargo.toml"]
    done = run(["env", *variables, *cargo])
    fired = done.stderr.count(f"applied rule {RULE.split()[0]}")
    if not fired:
        raise MeasurementError(f"the rule has not fired in {CRATE}")
    passed = int(re.findall(r"(\d+) passed", done.stdout)[0])
    report.table(
        "Cargo with a rule", ["crate", "rewrites", "tests passed"], [[CRATE, fired, passed]]
    )
