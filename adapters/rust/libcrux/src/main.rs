//! The adapter for Cryspen's libcrux-ml-kem, libcrux-ml-dsa and libcrux-kem, which has X-Wing.
//! Its calls choose a CPU back end when they run.

mod random;
mod version;
#[cfg(not(without = "libcrux-kem"))]
mod xwing;

use pqtrial::{Adapter, Call, Request, Result, Route, Stop, call, refused, unsupported, valid};

// Its errors have no Display.
fn refusal(error: impl std::fmt::Debug) -> Stop {
    refused(format_args!("{error:?}"))
}

// Macros, because each parameter set is a module of free functions.
macro_rules! kem {
    ($set:ident) => {{
        use libcrux_ml_kem::$set as kem;

        fn prepare<'a>(r: &Request<'a>) -> Result<Call<'a>> {
            match r.text("op") {
                "keygen" => {
                    let seed = r.fixed_if_given("seed")?;
                    call(move |_, out| {
                        let pair = match seed {
                            Some(seed) => kem::generate_key_pair(seed),
                            None => random::outcome(kem::rand::generate_key_pair(&mut random::system()))?,
                        };
                        out.put("pk", pair.pk());
                        out.put("sk", pair.sk());
                        Ok(())
                    })
                }
                "encaps" => {
                    let (pk, m) = (r.fixed("pk")?, r.fixed_if_given("m")?);
                    call(move |_, out| {
                        let (ct, ss) = match m {
                            Some(m) => kem::encapsulate(&pk, m),
                            None => random::outcome(kem::rand::encapsulate(&pk, &mut random::system()))?,
                        };
                        out.put("ct", ct);
                        out.put("ss", ss);
                        Ok(())
                    })
                }
                "decaps" => {
                    let (sk, ct) = (r.fixed("sk")?, r.fixed("ct")?);
                    call(move |_, out| {
                        out.put("ss", kem::decapsulate(&sk, &ct));
                        Ok(())
                    })
                }
                "check" if r.has("pk") => {
                    let pk = r.fixed("pk")?;
                    call(move |_, _| valid(kem::validate_public_key(&pk)))
                }
                "check" => {
                    // The ciphertext is there for FIPS 203's length check, which its type makes.
                    let sk = r.fixed("sk")?;
                    call(move |_, _| valid(kem::validate_private_key(&sk, &Default::default())))
                }
                _ => Err(unsupported("no such operation")),
            }
        }
        prepare
    }};
}

macro_rules! dsa {
    ($set:ident) => {{
        use libcrux_ml_dsa::{MLDSASignature, MLDSASigningKey, MLDSAVerificationKey, $set as dsa};

        fn prepare<'a>(r: &Request<'a>) -> Result<Call<'a>> {
            let (interface, ctx) = (interface_of(r)?, r.find("ctx").unwrap_or_default());
            match r.text("op") {
                "keygen" => {
                    let seed = r.fixed("seed")?;
                    call(move |_, out| {
                        let pair = dsa::generate_key_pair(seed);
                        out.put("pk", pair.verification_key.as_slice());
                        out.put("sk", pair.signing_key.as_slice());
                        Ok(())
                    })
                }
                "sign" => {
                    let sk = MLDSASigningKey::new(r.fixed("sk")?);
                    let given = if r.has("deterministic") { Some([0; 32]) } else { r.fixed_if_given("rnd")? };
                    call(move |msg, out| {
                        let rnd = given.map_or_else(fresh_rnd, Ok)?;
                        let sig = match interface {
                            Interface::Pure => dsa::sign(&sk, msg, ctx, rnd),
                            Interface::Prehash => dsa::sign_pre_hashed_shake128(&sk, msg, ctx, rnd),
                            Interface::Internal => dsa::sign_internal(&sk, msg, rnd),
                        };
                        out.put("sig", sig.map_err(refusal)?.as_slice());
                        Ok(())
                    })
                }
                "verify" => {
                    let (pk, sig) = (MLDSAVerificationKey::new(r.fixed("pk")?), MLDSASignature::new(r.fixed("sig")?));
                    call(move |msg, _| {
                        match interface {
                            Interface::Pure => dsa::verify(&pk, msg, ctx, &sig),
                            Interface::Prehash => dsa::verify_pre_hashed_shake128(&pk, msg, ctx, &sig),
                            Interface::Internal => dsa::verify_internal(&pk, msg, &sig),
                        }
                        .map_err(refusal)
                    })
                }
                _ => Err(unsupported("no such operation")),
            }
        }
        prepare
    }};
}

#[derive(Clone, Copy)]
enum Interface {
    Pure,
    Prehash,
    Internal,
}

fn interface_of(r: &Request) -> Result<Interface> {
    match (r.text("interface"), r.text("hash")) {
        ("prehash", "SHAKE-128") => Ok(Interface::Prehash),
        ("prehash", _) => Err(unsupported("its only prehash is SHAKE-128")),
        ("internal", _) => {
            r.set_route(Route::Internal);
            Ok(Interface::Internal)
        }
        _ => Ok(Interface::Pure),
    }
}

/// The signer has no default: its callers draw rnd themselves.
fn fresh_rnd() -> Result<[u8; 32]> {
    let mut rnd = [0; 32];
    getrandom::fill(&mut rnd).map_err(|error| Stop::Error(error.to_string()))?;
    Ok(rnd)
}

fn main() -> std::io::Result<()> {
    let adapter = Adapter::new("libcrux", &version::of_all_crates())
        .state("threads", "1") // the keys are Sync
        .set("ML-KEM-512", kem!(mlkem512))
        .set("ML-KEM-768", kem!(mlkem768))
        .set("ML-KEM-1024", kem!(mlkem1024))
        .can("ML-KEM", "keygen-seed keygen-random key-expanded encaps-given encaps-random check-pk check-sk")
        .cannot("ML-KEM", "key-seed", "a private key is always expanded")
        .cannot("ML-KEM", "spki pkcs8", "it has no ASN.1 key formats")
        .set("ML-DSA-44", dsa!(ml_dsa_44))
        .set("ML-DSA-65", dsa!(ml_dsa_65))
        .set("ML-DSA-87", dsa!(ml_dsa_87))
        .can("ML-DSA", "keygen-seed key-expanded pure prehash internal context deterministic hedged")
        .cannot("ML-DSA", "keygen-random", "the caller always supplies the seed")
        .cannot("ML-DSA", "key-seed", "a private key is always expanded")
        .cannot("ML-DSA", "mu", "it has no entry point that takes μ")
        .cannot("ML-DSA", "check-pk check-sk", "it has no call that checks a key")
        .cannot("ML-DSA", "spki pkcs8 x509-issue x509-verify", "it has no ASN.1 formats")
        .cannot("SLH-DSA", "", "libcrux does not have it");
    #[cfg(not(without = "libcrux-kem"))]
    let adapter = xwing::add(adapter);
    #[cfg(without = "libcrux-kem")]
    let adapter = adapter.cannot("X-Wing", "", "no known release of libcrux-kem goes with this libcrux-ml-kem");
    adapter.serve()
}
