//! Shows that libcrux-kem 0.0.6 to 0.0.9 panic on an X-Wing public key or eseed that is too short.

use std::panic::catch_unwind;
use std::process::ExitCode;

use libcrux_kem::{Algorithm::XWingKemDraft06, PublicKey, key_gen_derand};

fn main() -> ExitCode {
    let (_, pk) = key_gen_derand(XWingKemDraft06, &[0; 32]).expect("any 32 bytes are a private key");
    let calls = [
        ("an empty public key", catch_unwind(|| PublicKey::decode(XWingKemDraft06, &[]).is_ok())),
        ("an empty eseed", catch_unwind(|| pk.encapsulate_derand(&[]).is_ok())),
    ];
    let mut status = ExitCode::SUCCESS;
    for (input, _) in calls.iter().filter(|(_, outcome)| outcome.is_err()) {
        println!("panics on {input}");
        status = ExitCode::FAILURE;
    }
    status
}
