// Included by each build script that needs LLVM 22.

/// The answer of LLVM 22's `llvm-config`. `root` is the workspace, seen from the package.
fn llvm_config(root: &str, arguments: &[&str]) -> String {
    println!("cargo::rerun-if-env-changed=LLVM_CONFIG");
    let output = std::process::Command::new(format!("{root}/scripts/llvm22/bin/llvm-config"))
        .args(arguments)
        .output()
        .expect("scripts/llvm22/bin/llvm-config is part of the repository");
    if !output.status.success() {
        eprint!("{}", String::from_utf8_lossy(&output.stderr));
        std::process::exit(1);
    }
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}
