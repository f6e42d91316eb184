"""Runs pipelines on seeded llvm-stress modules: stress.py PLUGIN COUNT PIPELINE..."""

import re
import subprocess
import sys

from measurement.behavior import unfinished

plugin, count, *pipelines = sys.argv[1:]
modules = [
    subprocess.check_output(["llvm-stress", f"-seed={seed}", "-size=150"], text=True)
    for seed in range(int(count))
]
functions = "\n".join(re.search(r"(?ms)^define.*?^}", module)[0] for module in modules)


def run(pipeline, module):
    command = ["opt", f"-load-pass-plugin={plugin}", f"-passes={pipeline}", "-S"]
    done = subprocess.run(command, input=module, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout, done.stderr


for pipeline in pipelines:
    output, stats = run(pipeline, functions)
    assert len(stats.splitlines()) > int(count), f"{pipeline} hardly fires"
    assert "warning" not in stats, stats
    assert not unfinished(run(pipeline, output)[1]), f"{pipeline} stops short of a fixed point"
