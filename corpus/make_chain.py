"""Prints a chain of instructions: make_chain.py LENGTH STEP LAST, with {} as the operand."""

import sys

length, step, last = int(sys.argv[1]), sys.argv[2], sys.argv[3]
print("define i32 @chain(i32 %0) {")
print("entry:")
print("\n".join(f"%{n + 1} = {step.format(f'%{n}')}" for n in range(length)))
print(f"%r = {last.format(f'%{length}')}\nret i32 %r\n}}")
