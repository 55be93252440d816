//! The adapter for RustCrypto's crates ml-kem, ml-dsa, slh-dsa and x-wing.
//! An older release of one is built without the others.
#![allow(deprecated, reason = "expanded private keys are deprecated there, but they are the standards' form")]

#[cfg(not(without = "ml-dsa"))]
mod given;
#[cfg(not(before = "ml-kem 0.3.0-pre"))]
mod keys;
#[cfg(not(without = "ml-dsa"))]
mod mldsa;
#[cfg(not(without = "ml-dsa"))]
#[cfg_attr(before = "ml-dsa 0.1.0-rc.10", path = "older/mldsa_api.rs")]
mod mldsa_api;
#[cfg(not(without = "ml-kem"))]
#[cfg_attr(before = "ml-kem 0.3.0-pre", path = "older/mlkem.rs")]
mod mlkem;
#[cfg(not(without = "slh-dsa"))]
mod slhdsa;
#[cfg(not(without = "x-wing"))]
mod xwing;

use pqtrial::{Adapter, locked_versions};

const ALONE: &str = "an older release of one crate is built without the others";
const NO_MATCH: &str = "x-wing is older than 0.1.0, or does not take this release of ml-kem";
const NO_CHECK: &str = "it has no call whose purpose is to check a key";
const NO_CERTIFICATES: &str = "certificates are the work of other crates";

/// A crate's name, and what adds its family to the adapter.
type Crate = (&'static str, fn(Adapter) -> Adapter);

const CRATES: &[Crate] = &[
    #[cfg(not(without = "ml-kem"))]
    ("ml-kem", mlkem::add),
    #[cfg(not(without = "ml-dsa"))]
    ("ml-dsa", mldsa::add),
    #[cfg(not(without = "slh-dsa"))]
    ("slh-dsa", slhdsa::add),
    #[cfg(not(without = "x-wing"))]
    ("x-wing", xwing::add),
];

fn main() -> std::io::Result<()> {
    let names: Vec<_> = CRATES.iter().map(|(name, _)| *name).collect();
    let version = locked_versions(include_str!("../../Cargo.lock"), &names);
    // The keys are Sync, which is the promise that threads may share them.
    let mut adapter = Adapter::new("rustcrypto", &version).state("parsing", "outside").state("threads", "1");
    for family in ["ML-KEM", "ML-DSA", "SLH-DSA", "X-Wing"] {
        if !names.iter().any(|name| name.eq_ignore_ascii_case(family)) {
            adapter = adapter.cannot(family, "", if names.len() == 1 { ALONE } else { NO_MATCH });
        }
    }
    CRATES.iter().fold(adapter, |adapter, (_, add)| add(adapter)).serve()
}
