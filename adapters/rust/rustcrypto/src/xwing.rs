use pqtrial::{Adapter, Call, Request, Result, call, refused, unsupported};
use x_wing::{
    Ciphertext, Decapsulate, DecapsulationKey, Decapsulator, Encapsulate, EncapsulationKey, Generate, KeyExport,
};

use crate::NO_CHECK;

fn prepare<'a>(r: &Request<'a>) -> Result<Call<'a>> {
    match r.text("op") {
        "keygen" => {
            let seed: Option<[u8; 32]> = r.fixed_if_given("seed")?;
            call(move |_, out| {
                let dk = seed.map_or_else(DecapsulationKey::generate, DecapsulationKey::from);
                out.put("pk", dk.encapsulation_key().to_bytes());
                out.put("sk", dk.as_bytes());
                Ok(())
            })
        }
        "encaps" => {
            let ek = EncapsulationKey::try_from(r.get("pk")?).map_err(refused)?;
            let eseed = r.fixed_if_given("m")?;
            call(move |_, out| {
                let (ct, ss) = eseed.map_or_else(|| ek.encapsulate(), |eseed| ek.encapsulate_deterministic(&eseed));
                out.put("ct", ct);
                out.put("ss", ss);
                Ok(())
            })
        }
        "decaps" => {
            // The crate's default key. Another type of key, which users must ask for, refuses points of low order.
            let dk = DecapsulationKey::from(r.fixed::<[u8; 32]>("sk")?);
            let ct: Ciphertext = r.fixed("ct")?;
            call(move |_, out| {
                out.put("ss", dk.decapsulate(&ct));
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
        .cannot("X-Wing", "check-pk check-sk", NO_CHECK)
}
