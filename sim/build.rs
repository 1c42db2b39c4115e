//! Takes the fingerprint of the rules' source, by which a recording knows other rule code.

use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=SIM_SOURCE_DIGEST={}", digest(Path::new("src"))?);
    Ok(())
}

/// A sum over the files, since their order is up to the file system. Line ends do not count.
fn digest(path: &Path) -> io::Result<u64> {
    if path.is_dir() {
        return fs::read_dir(path)?
            .try_fold(0_u64, |sum, entry| Ok(sum.wrapping_add(digest(&entry?.path())?)));
    }
    if path.extension().is_none_or(|extension| extension != "rs") {
        return Ok(0);
    }
    let fnv = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    Ok(fs::read(path)?.into_iter().filter(|&byte| byte != b'\r').fold(0xcbf2_9ce4_8422_2325, fnv))
}
