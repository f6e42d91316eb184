"""lit's configuration. Run `uv run lit tests` after `cargo build --release`."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

root = Path(__file__).resolve().parent.parent
build = Path(lit_config.params.get("build", root / "target/release"))
llvm = Path(subprocess.check_output([root / "scripts/llvm-config", "--prefix"], text=True).strip())

config.name = "pebble"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".c", ".test", ".rules"]
config.excludes = ["Inputs", "support", "properties"]
config.test_exec_root = str(root / "build/lit")

path = [build, llvm / "bin", llvm / "libexec/llvm", os.environ["PATH"]]
config.environment["PATH"] = os.pathsep.join(map(str, path))
for name in ["HOME", "CARGO_HOME", "RUSTUP_HOME", "LLVM_CONFIG", "SSL_CERT_FILE"]:
    if name in os.environ:
        config.environment[name] = os.environ[name]
config.environment["PYTHONPATH"] = str(root)
config.environment["PEBBLE_CACHE"] = str(root / "build/lit/cache")

major = int(subprocess.check_output([llvm / "bin/llvm-config", "--version"]).split(b".")[0])
# `REQUIRES: llvm-21` means that version or a later one.
config.available_features.update(f"llvm-{version}" for version in range(20, major + 1))
if shutil.which("chromium"):
    config.available_features.add("chromium")

plugin = shlex.quote(str(build / "libpebble.so"))
python = shlex.quote(sys.executable)
config.substitutions += [
    ("%opt", f"opt -load-pass-plugin={plugin}"),
    ("%plugin", plugin),
    # Before 22, clang reads its options before it loads a pass plugin.
    ("%in-clang", f"-fpass-plugin={plugin}" + f" -fplugin={plugin}" * (major < 22)),
    ("%major", str(major)),
    ("%build", shlex.quote(str(build))),
    ("%root", shlex.quote(str(root))),
    ("%exits", f"{python} {shlex.quote(str(root / 'tests/support/status.py'))}"),
    ("%support", f"{python} {shlex.quote(str(root / 'tests/support'))}"),
    ("%python", python),
]
