//! Cargo cannot see by itself that a file was added to the embedded folder.

fn main() {
    println!("cargo::rerun-if-changed=src");
}
