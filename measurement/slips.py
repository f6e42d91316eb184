"""Faults of one instruction, planted in the text of a module."""

import re
from collections.abc import Iterator

# Each kind of slip: what it finds in an instruction, and what it may put there.
SLIPS = {
    "opcode": [
        (rf"= {old} (nuw |nsw |exact |disjoint )*", f"= {new} ")
        for old, new in [
            ("add", "sub"),
            ("sub", "add"),
            ("mul", "add"),
            ("and", "or"),
            ("or", "xor"),
            ("xor", "and"),
            ("shl", "lshr"),
            ("lshr", "ashr"),
            ("ashr", "lshr"),
            ("sext", "zext"),
            ("udiv", "sdiv"),
        ]
    ],
    "flag": [
        (r"= (add|sub|mul|shl) (?!nuw)", r"= \1 nuw "),
        (r"= (add|sub|mul|shl) (?=i)", r"= \1 nsw "),
        (r"= (lshr|ashr|udiv) (?=i)", r"= \1 exact "),
        (r"= or (?=i)", "= or disjoint "),
    ],
    "operand": [
        (r"(?<=, )(\d+)$", r"1\1"),
        (r"(?<=, )-?\d+$", "0"),
        (r"(= \w.* i\d+) (%[\w.]+), (%[\w.]+)$", r"\1 \3, \2"),
        (r"(store i\d+|ret i\d+|\(i\d+ noundef) %[\w.]+", r"\1 3"),
        (r"\[ (\d+),", r"[ 1\1,"),
    ],
    "predicate": [
        (f"icmp {old} ", f"icmp {new} ")
        for old, new in [
            ("eq", "ne"),
            ("ne", "eq"),
            ("slt", "sle"),
            ("slt", "ult"),
            ("ult", "ule"),
            ("sgt", "sge"),
            ("ugt", "sgt"),
        ]
    ],
    "alignment": [(r"((load|store) .*, align) \d+", r"\1 64")],
    "branch target": [
        (r"(br i1 [^,]+), (label [^,]+), (label [^,]+)", r"\1, \3, \2"),
        (r"(br i1 [^,]+), (label [^,]+), (label [^,]+)", r"\1, \3, \3"),
    ],
    "dropped store or call": [(r"^ +(store|call void) .*", "")],
}


def mutants(module: str) -> Iterator[tuple[str, str]]:
    lines = module.splitlines()
    inside = False
    for number, line in enumerate(lines):
        inside = (inside or line.startswith("define")) and line != "}" and "@main(" not in line
        for kind, slips in SLIPS.items():
            changed = {
                re.sub(old, new, line, count=1)
                for old, new in slips
                if inside and line.startswith(" ")
            }
            for mutated in sorted(changed - {line}):
                yield kind, "\n".join([*lines[:number], mutated, *lines[number + 1 :]])
