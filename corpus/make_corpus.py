"""Writes the corpus: seeded random integer functions in which every rule of `base` fires often."""

import argparse
import random
import re
import subprocess
import sys
from pathlib import Path

OPERATORS = ["add", "sub", "mul", "udiv", "sdiv", "urem", "srem"]
OPERATORS += ["shl", "lshr", "ashr", "and", "or", "xor"]
FLAGS = {
    **dict.fromkeys(["add", "sub", "mul", "shl"], ("nuw", "nsw")),
    **dict.fromkeys(["udiv", "sdiv", "lshr", "ashr"], ("exact",)),
    "or": ("disjoint",),
}
NEUTRAL = {"and": -1, "mul": 1, "udiv": 1, "sdiv": 1, "urem": 1, "srem": 1}
CORPUS_TYPES = ["i8", "i16", "i32", "i32", "i32", "i64"]
ODD_TYPES = ["i1", "i2", "i3", "i33", "i65", "i128", "<2 x i8>", "<4 x i1>", "<2 x i128>"]


class Function:
    """A function under construction. Each result is used, so no code is dead from the start."""

    def __init__(self, rng: random.Random, type_: str) -> None:
        self.rng = rng
        self.type = type_
        self.width = int(type_.split("i")[-1].rstrip(">"))
        self.values = ["%a", "%b", "%c"]
        self.unused: list[str] = []
        self.lines: list[str] = []

    def constant(self, value: int) -> str:
        half = 1 << (self.width - 1)
        signed = (value + half) % (2 * half) - half
        return f"splat (i{self.width} {signed})" if "<" in self.type else str(signed)

    def any_constant(self) -> str:
        half = 1 << (self.width - 1)
        edge = self.rng.choice([half, half - 1, -1])
        return self.constant(edge if self.rng.random() < 0.1 else self.rng.randint(-100, 100))

    def operand(self) -> str:
        if self.unused and self.rng.random() < 0.8:
            return self.unused.pop()
        return self.rng.choice(self.values)

    def emit(self, op: str, left: str, right: str) -> str:
        flags = "".join(f"{flag} " for flag in FLAGS.get(op, ()) if self.rng.random() < 0.4)
        name = f"%v{len(self.lines)}"
        self.lines.append(f"  {name} = {op} {flags}{self.type} {left}, {right}")
        return name

    def foldable(self) -> str:
        """Emits a shape that some rule rewrites."""
        rng, emit, constant, x = self.rng, self.emit, self.constant, self.operand
        op = rng.choice(OPERATORS)
        match rng.randrange(13):
            case 0:
                return emit(
                    rng.choice(["add", "mul", "and", "or", "xor"]), self.any_constant(), x()
                )
            case 1:
                return emit(op, self.any_constant(), constant(rng.randrange(8)))
            case 2:
                return emit(op, x(), constant(NEUTRAL.get(op, 0)))
            case 3:
                op, absorbing = rng.choice([("mul", 0), ("and", 0), ("or", -1)])
                return emit(op, rng.choice(self.values[:3]), constant(absorbing))
            case 4 | 5:
                same = rng.choice(self.values[:3])
                return emit(rng.choice(["sub", "xor", "and", "or", "add", "add"]), same, same)
            case 6:
                return emit("sub", x(), self.any_constant())
            case 7:
                return emit("add", emit("add", x(), self.any_constant()), self.any_constant())
            case 8:
                if rng.random() < 0.5:
                    return emit("sub", constant(0), emit("sub", constant(0), x()))
                return emit("xor", emit("xor", x(), constant(-1)), constant(-1))
            case _:
                op = rng.choice(["mul", "udiv", "urem", "sdiv", "sdiv"])
                return emit(op, x(), constant(1 << rng.randrange(self.width)))

    def text(self, name: str, size: int) -> str:
        while len(self.lines) + len(self.unused) < size:
            if self.rng.random() < 0.4:
                result = self.foldable()
            else:
                result = self.emit(self.rng.choice(OPERATORS), self.operand(), self.operand())
            self.values.append(result)
            self.unused.append(result)
        result = self.unused.pop()
        while self.unused:
            result = self.emit("xor", result, self.unused.pop())
        parameters = ", ".join(f"{self.type} {value}" for value in self.values[:3])
        body = "\n".join(self.lines)
        return (
            f"define {self.type} @{name}({parameters}) {{\n{body}\n  ret {self.type} {result}\n}}\n"
        )


def synthetic(seed: int, functions: int, types: list[str]) -> str:
    rng = random.Random(seed)
    bodies = (Function(rng, rng.choice(types)) for _ in range(functions))
    return "\n".join(body.text(f"f{n}", rng.randint(10, 21)) for n, body in enumerate(bodies))


def replicate(module: str, copies: int) -> str:
    return "\n".join(module.replace(" @f", f" @copy{copy}.f") for copy in range(copies))


def programs() -> str:
    """programs.c after `sroa,adce`, without what ties it to one target or compiler build."""
    here = Path(__file__).resolve().parent

    def run(*command: str | Path, text: str = "") -> str:
        return subprocess.check_output(command, input=text, text=True, cwd=here)

    tools = Path(run(here.parent / "scripts/llvm-config", "--bindir").strip())
    unoptimized = ["-O0", "-Xclang", "-disable-O0-optnone", "-fno-discard-value-names"]
    module = run(tools / "clang", *unoptimized, "-S", "-emit-llvm", "programs.c", "-o", "-")
    module = run(tools / "opt", "-S", "-passes=sroa,adce", text=module)
    bodies = re.findall(r"^define .*?^}\n", module, re.MULTILINE | re.DOTALL)
    return re.sub(r" #\d+| dso_local|, !llvm\.loop !\d+", "", "\n".join(bodies))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=13)
    parser.add_argument("--functions", type=int, default=300)
    parser.add_argument(
        "--copies", type=int, default=1, help="repeat the module, as in the 30× replica"
    )
    parser.add_argument("--odd-types", action="store_true", help="add i1, wide and vector types")
    parser.add_argument(
        "--programs", action="store_true", help="print the IR of programs.c instead"
    )
    options = parser.parse_args()
    if options.programs:
        sys.stdout.write(programs())
        return
    types = CORPUS_TYPES + (ODD_TYPES if options.odd_types else [])
    module = synthetic(options.seed, options.functions, types)
    sys.stdout.write(module if options.copies == 1 else replicate(module, options.copies))


if __name__ == "__main__":
    main()
