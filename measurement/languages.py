"""Compiles and links a program in C, C++ or Rust. Its workload's suffix tells which."""

from functools import cache
from pathlib import Path

from .manifest import Program
from .processes import Command, run
from .toolchain import llvm


def is_rust(program: Program) -> bool:
    return program.workload.suffix == ".rs"


def driver(program: Program) -> list[str | Path]:
    if is_rust(program):
        return [llvm("clang"), "-w"]
    name = "clang" if program.workload.suffix == ".c" else "clang++"
    return [llvm(name), "-w", f"-I{program.folder}", *program.flags]


def front_end(program: Program, level: str, folder: Path) -> dict[Path, Command]:
    """Each module of IR that no pass has touched, and what makes it. For Rust, they go in order."""
    if not is_rust(program):
        options = [f"-{level}", "-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-O0-optnone"]
        modules = {folder / f"{n}.bc": source for n, source in enumerate(program.sources)}
        return {
            module: [*driver(program), *options, "-c", "-emit-llvm", source, "-o", module]
            for module, source in modules.items()
        }
    rustc: list[str | Path] = ["rustc", "--cap-lints=allow", f"-Copt-level={level[1]}"]
    rustc += ["-Cno-prepopulate-passes", "-Cpasses=name-anon-globals", "-Ccodegen-units=1"]
    rustc += ["-Cdebug-assertions=no", "-Cprefer-dynamic", "--out-dir", folder, *program.flags]
    name = program.name.replace("-", "_")
    library = [f"--crate-name={name}", "--crate-type=lib", "--emit=metadata,llvm-bc"]
    # The workload is part of the program, since generic code is compiled where it is used.
    main = ["--crate-name=main", "--emit=llvm-bc", f"--extern={name}={folder}/lib{name}.rmeta"]
    return {
        folder / f"{name}.bc": [*rustc, *library, program.sources[0]],
        folder / "main.bc": [*rustc, *main, program.workload],
    }


@cache
def rust_library() -> Path:
    return next(Path(run(["rustc", "--print=target-libdir"]).stdout.strip()).glob("libstd-*.so"))


def link(program: Program, inputs: list[Path], binary: Path) -> Command:
    """`inputs` are objects, or modules that are compiled without further optimization."""
    rest: list[str | Path] = [program.workload, "-lm"]
    if is_rust(program):
        rest = [rust_library(), f"-Wl,-rpath,{rust_library().parent}", "-lgcc_s"]
    return [*driver(program), *inputs, *rest, "-o", binary]
