//! The web table is embedded by a macro, which cannot see that a file was added.

fn main() {
    println!("cargo::rerun-if-changed=web");
}
