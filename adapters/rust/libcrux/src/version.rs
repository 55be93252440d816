//! The releases in this worker. It may hold two copies of libcrux-ml-kem, because libcrux-kem asks for an exact one.

use pqtrial::locked_versions;

const LOCK: &str = include_str!("../../Cargo.lock");

/// Which copy of a dependency this package uses, if there are several: only then does its list give the version.
fn copy_used_by(package: &str, dependency: &str) -> Option<String> {
    let entry = LOCK.split("[[package]]").find(|entry| entry.contains(&format!("name = \"{package}\"")))?;
    let (_, rest) = entry.split_once(&format!("\"{dependency} "))?;
    Some(format!("{dependency} {}", rest.split([' ', '"']).next()?))
}

/// Such as "ml-kem 0.0.13, ml-dsa 0.0.13, kem 0.0.10 on ml-kem 0.0.11".
pub fn of_all_crates() -> String {
    let direct = |name| copy_used_by(env!("CARGO_PKG_NAME"), name).unwrap_or_else(|| locked_versions(LOCK, &[name]));
    let mut text = format!("{}, {}", direct("libcrux-ml-kem"), direct("libcrux-ml-dsa"));
    if cfg!(not(without = "libcrux-kem")) {
        text += &format!(", {}", direct("libcrux-kem"));
        if let Some(beneath) = copy_used_by("libcrux-kem", "libcrux-ml-kem") {
            text += &format!(" on {beneath}");
        }
    }
    text.replace("libcrux-", "")
}
