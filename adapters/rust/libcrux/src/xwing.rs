//! X-Wing by libcrux-kem's byte-string API. Its other one, the type `XWing`, has private keys that are not the draft's.

use libcrux_kem::{Algorithm, Ct, PrivateKey, PublicKey, key_gen, key_gen_derand};
use pqtrial::{Adapter, Call, Request, Result, call, unsupported};

use crate::{random, refusal};

// No later draft has changed a byte.
const X_WING: Algorithm = Algorithm::XWingKemDraft06;

// Keys are decoded inside the call, as the hello says.
fn prepare<'a>(r: &Request<'a>) -> Result<Call<'a>> {
    match r.text("op") {
        "keygen" => {
            let seed = r.find("seed");
            call(move |_, out| {
                let (sk, pk) = match seed {
                    Some(seed) => key_gen_derand(X_WING, seed),
                    None => key_gen(X_WING, &mut random::system()),
                }
                .map_err(refusal)?;
                out.put("pk", pk.encode());
                out.put("sk", sk.encode());
                Ok(())
            })
        }
        "encaps" => {
            let (pk, eseed) = (r.get("pk")?, r.find("m"));
            call(move |_, out| {
                let pk = PublicKey::decode(X_WING, pk).map_err(refusal)?;
                let (ss, ct) = match eseed {
                    Some(eseed) => pk.encapsulate_derand(eseed),
                    None => pk.encapsulate(&mut random::system()),
                }
                .map_err(refusal)?;
                out.put("ct", ct.encode());
                out.put("ss", ss.encode());
                Ok(())
            })
        }
        "decaps" => {
            let (sk, ct) = (r.get("sk")?, r.get("ct")?);
            call(move |_, out| {
                let sk = PrivateKey::decode(X_WING, sk).map_err(refusal)?;
                let ss = Ct::decode(X_WING, ct).and_then(|ct| ct.decapsulate(&sk)).map_err(refusal)?;
                out.put("ss", ss.encode());
                Ok(())
            })
        }
        _ => Err(unsupported("no such operation")),
    }
}

pub fn add(adapter: Adapter) -> Adapter {
    adapter
        .set("X-Wing", prepare)
        .can("X-Wing", "keygen-seed keygen-random key-expanded encaps-given encaps-random")
        .cannot("X-Wing", "check-pk check-sk", "a key is checked when it is parsed, not by a call of its own")
}
