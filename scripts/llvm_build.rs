// Included by each build script that needs LLVM.

/// The answer of our LLVM's `llvm-config`. `root` is the workspace, seen from the package.
fn llvm_config(root: &str, arguments: &[&str]) -> String {
    println!("cargo::rerun-if-env-changed=LLVM_CONFIG");
    let output = std::process::Command::new(format!("{root}/scripts/llvm-config"))
        .args(arguments)
        .output()
        .expect("scripts/llvm-config is part of the repository");
    if !output.status.success() {
        eprint!("{}", String::from_utf8_lossy(&output.stderr));
        std::process::exit(1);
    }
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}
