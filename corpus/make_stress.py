"""Writes stress.c and stress.rules into a folder: a compile in which proofs and constants dominate.

Each rule is a masked merge with a constant of its own, so it needs its own proof at each width
that it meets. Its condition is a long constant expression, which is evaluated at every site.
light.rules has the same rules without that expression.
"""

import sys
from pathlib import Path

RULES = 100
TYPES = {"unsigned": 32, "unsigned long": 64}


def rule(number: int, steps: int) -> str:
    scrambled = "C"
    for step in range(1, steps + 1):
        scrambled = f"bitreverse({scrambled} + {step})"
    condition = f"{scrambled} != C & " if steps else ""
    return (
        f"stress-{number} : (sub (add (or x y) (and x C)) (and x (xor y -1)))"
        " => (add (and x C) y)\n"
        f"    if {condition}C == {2 * number + 5}\n"
    )


def function(number: int, type_: str) -> str:
    body = f"return ((x | y) + (x & {2 * number + 5})) - (x & ~y);"
    return f"{type_} f{number}_{TYPES[type_]}({type_} x, {type_} y) {{ {body} }}\n"


def main() -> None:
    folder = Path(sys.argv[1])
    for name, steps in [("stress.rules", 12), ("light.rules", 0)]:
        (folder / name).write_text("".join(rule(number, steps) for number in range(RULES)))
    calls = "".join(
        f"  STEP(f{number}_{bits})\n" for number in range(RULES) for bits in TYPES.values()
    )
    (folder / "stress.c").write_text(
        "".join(function(number, type_) for number in range(RULES) for type_ in TYPES)
        + "#define STEP(f) state = f(state, state >> 7) * 6364136223846793005u + 1;\n"
        + f"unsigned long stress(unsigned long state) {{\n{calls}  return state;\n}}\n"
    )


if __name__ == "__main__":
    main()
