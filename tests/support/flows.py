"""Prints seeded functions with tangled control flow, for mem2reg: flows.py COUNT

They test and retest a few values, and load and store at a few places that may overlap.
"""

import random
import sys

VARIABLES = ["%v0", "%v1", "%v2"]
PREDICATES = ["eq", "ne", "ult", "ugt", "slt", "sgt", "sle", "uge"]


class Writer:
    def __init__(self, seed):
        self.random, self.lines = random.Random(seed), []

    def emit(self, text):
        self.lines.append(f"  %t{len(self.lines)} = {text}")
        return f"%t{len(self.lines) - 1}"

    def number(self):
        return self.random.choice(["0", "1", "2", "-1", "7"])

    def value(self):
        kind = self.random.randrange(6)
        if kind < 2:
            return self.random.choice(["%x", "%y"])
        if kind < 5:
            return self.emit(f"load i8, ptr {self.random.choice(VARIABLES)}")
        return self.number()

    def address(self):
        base = self.random.choice(["%p", "%p", "%q", "%local", "@global"])
        flag = self.random.choice(["", "inbounds"])
        for _ in range(self.random.randrange(3)):
            base = self.emit(f"getelementptr {flag} i8, ptr {base}, i64 {self.random.randrange(2)}")
        return base

    def condition(self):
        kind = self.random.randrange(10)
        if kind == 0:
            return self.random.choice(["true", "false", "%c"])
        if kind == 1:
            return self.emit(f"icmp eq ptr {self.address()}, null")
        if kind == 2:
            return self.emit(f"xor i1 {self.condition()}, true")
        if kind == 3:
            return self.emit(f"select i1 {self.condition()}, i1 {self.condition()}, i1 false")
        return self.emit(f"icmp {self.random.choice(PREDICATES)} i8 {self.value()}, {self.value()}")

    def statement(self):
        kind = self.random.randrange(12)
        if kind < 3:
            self.lines.append(f"  store i8 {self.value()}, ptr {self.address()}")
        elif kind == 3:
            self.lines.append(f"  store i16 {self.number()}, ptr {self.address()}, align 1")
        elif kind == 4:
            self.lines.append("  call void @unknown()")
        else:
            operator = self.random.choice(["add", "add nsw", "and", "xor", "lshr", "sdiv"])
            made = self.emit(
                f"load i8, ptr {self.address()}"
                if kind < 8
                else f"{operator} i8 {self.value()}, {self.random.choice('127')}"
            )
            self.lines.append(f"  store i8 {made}, ptr {self.random.choice(VARIABLES)}")

    def function(self, name):
        blocks, has_loops = self.random.randrange(2, 8), self.random.randrange(4) == 0
        self.lines += [f"  {v} = alloca i8\n  store i8 {self.number()}, ptr {v}" for v in VARIABLES]
        self.lines.append("  %local = alloca i32\n  store i32 5, ptr %local\n  br label %b0")
        for block in range(blocks):
            self.lines.append(f"b{block}:")
            for _ in range(self.random.randrange(5)):
                self.statement()
            first = 0 if has_loops else block + 1
            a, b = (f"label %b{self.random.randint(first, blocks)}" for _ in range(2))
            onward = f"label %b{block + 1}"
            if self.random.randrange(5):
                self.lines.append(f"  br i1 {self.condition()}, {onward}, {a}")
            else:
                self.lines.append(f"  switch i8 {self.value()}, {onward} [i8 1, {a} i8 2, {b}]")
        self.lines.append(f"b{blocks}:")
        self.lines.append(f"  ret i8 {self.emit(f'xor i8 {self.value()}, {self.value()}')}")
        head = f"define i8 @{name}(i8 noundef %x, i8 noundef %y, i1 %c, ptr %p, ptr %q) {{"
        return "\n".join([head, *self.lines, "}"])


print("@global = global i32 0\ndeclare void @unknown()")
for seed in range(int(sys.argv[1])):
    print(Writer(seed).function(f"f{seed}"))
