//! Compiles the C++, with a header that gives it Pebble's numbers for operations and flags.

include!("../../scripts/llvm_build.rs");

use std::path::Path;

use pebble_ir::{Flags, Form, Format, Op, Shape, Sort};

fn main() {
    // llvm-sys asks for libffi, which a conda-forge LLVM keeps beside its own libraries.
    println!("cargo::rustc-link-search=native={}", llvm_config("../..", &["--libdir"]));
    println!("cargo::rerun-if-changed=cpp");
    let out = std::env::var("OUT_DIR").expect("Cargo sets it");
    std::fs::write(Path::new(&out).join("operations.h"), header())
        .expect("Cargo has made the folder");
    let files = [
        "context", "describe", "detail", "edit", "excerpt", "flow", "glance", "operands",
        "options", "pass", "read", "record", "reshape", "versions",
    ];
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .flags([
            "-isystem",
            &llvm_config("../..", &["--includedir"]),
            "-fno-exceptions",
            "-fno-rtti",
            "-include",
            "cpp/versions.h",
        ])
        .include(out)
        .define("NDEBUG", None)
        .files(files.map(|name| format!("cpp/{name}.cpp")))
        .compile("pebble-llvm");
}

/// Then it has LLVM's name.
fn has_own_opcode(op: Op) -> bool {
    op.form() == Form::Instruction
        && op.is_on_numbers()
        && op != Op::FSelect
        && op.shape() != Shape::Reinterpret
}

fn header() -> String {
    let list = |entry: &dyn Fn(Op) -> Option<String>| {
        Op::ALL.iter().filter_map(|op| entry(*op)).collect::<String>()
    };
    let called = |form: Form| {
        list(&|op| {
            let id = op
                .intrinsic_name()
                .filter(|_| op.form() == form && op.is_on_numbers())?
                .replace('.', "_");
            Some(format!(" EACH({op:?}, {})", id.strip_prefix("llvm_")?))
        })
    };
    let flags = Flags::all()
        .iter()
        .map(|flag| format!("constexpr uint32_t {flag:?} = {}; ", Flags::only(flag).as_u32()));
    format!(
        "enum class Class : uint8_t {{ {}Other, OtherConstant, Poison, Number }};\n\
         namespace flag {{ {} }}\n\
         constexpr uint32_t PointerTag = {};\n\
         constexpr uint32_t FloatSorts[] = {{ {} }};\n\
         #define PEBBLE_INSTRUCTIONS(EACH){}\n\
         #define PEBBLE_INTRINSICS(EACH){}\n\
         #define PEBBLE_OVERFLOW_INTRINSICS(EACH){}\n",
        list(&|op| Some(format!("{op:?}, "))),
        flags.collect::<String>(),
        Sort::pointer(0).0,
        Format::MODELLED.map(|format| Sort::float(format).0.to_string()).join(", "),
        list(&|op| has_own_opcode(op).then(|| format!(" EACH({op:?})"))),
        called(Form::Intrinsic),
        called(Form::OverflowField(0)),
    )
}
