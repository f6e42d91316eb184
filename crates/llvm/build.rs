//! Compiles the C++, with a header that gives it Pebble's numbers for operations and flags.

include!("../../scripts/llvm_build.rs");

use std::path::Path;

use pebble_ir::{Flags, Form, Op};

fn main() {
    // llvm-sys asks for libffi, which a conda-forge LLVM keeps beside its own libraries.
    println!("cargo::rustc-link-search=native={}", llvm_config("../..", &["--libdir"]));
    println!("cargo::rerun-if-changed=cpp");
    let out = std::env::var("OUT_DIR").expect("Cargo sets it");
    std::fs::write(Path::new(&out).join("operations.h"), header())
        .expect("Cargo has made the folder");
    let files = ["describe", "detail", "edit", "flow", "options", "pass", "read"];
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .flags([
            "-isystem",
            &llvm_config("../..", &["--includedir"]),
            "-fno-exceptions",
            "-fno-rtti",
        ])
        .include(out)
        .define("NDEBUG", None)
        .files(files.map(|name| format!("cpp/{name}.cpp")))
        .compile("pebble-llvm");
}

fn header() -> String {
    let list = |entry: &dyn Fn(Op) -> Option<String>| {
        Op::ALL.iter().filter_map(|op| entry(*op)).collect::<String>()
    };
    let called = |form: Form| {
        list(&|op| {
            let id = op.intrinsic_name().filter(|_| op.form() == form)?.replace('.', "_");
            Some(format!(" EACH({op:?}, {})", id.strip_prefix("llvm_")?))
        })
    };
    let flags =
        Flags::all().iter().map(|flag| format!("{flag:?} = {}, ", Flags::only(flag).as_u8()));
    format!(
        "enum class Class : uint16_t {{ {}Other, OtherConstant, Integer }};\n\
         namespace flag {{ enum : uint8_t {{ {} }}; }}\n\
         #define PEBBLE_INSTRUCTIONS(EACH){}\n\
         #define PEBBLE_INTRINSICS(EACH){}\n\
         #define PEBBLE_OVERFLOW_INTRINSICS(EACH){}\n",
        list(&|op| Some(format!("{op:?}, "))),
        flags.collect::<String>(),
        list(&|op| (op.form() == Form::Instruction).then(|| format!(" EACH({op:?})"))),
        called(Form::Intrinsic),
        called(Form::OverflowField(0)),
    )
}
