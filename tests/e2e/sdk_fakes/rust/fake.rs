//! Does what a request's `act` says, to test the SDK. `test_sdks.py` lists the acts.

use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use pqtrial::{Adapter, Call, Request, Result, Route, Stop, call, refused, unsupported};

static ENDED: AtomicU32 = AtomicU32::new(0);

#[derive(Default)]
struct Transcript(Vec<u8>);

impl Drop for Transcript {
    fn drop(&mut self) {
        ENDED.fetch_add(1, Relaxed);
    }
}

fn prepare<'a>(r: &Request<'a>) -> Result<Call<'a>> {
    let (calls, sk, act) = (AtomicU32::new(0), r.find("sk").unwrap_or_default(), r.text("act"));
    match act {
        "bad-key" => return Err(refused("no key")),
        "unsupported" => {
            r.set_route(Route::Rng);
            return Err(unsupported("not here"));
        }
        "append" => {
            let session = r.session::<Transcript>()?;
            return call(move |msg, out| {
                let text = &mut session.lock().unwrap().0;
                text.extend(msg);
                out.put("sig", text);
                Ok(())
            });
        }
        _ => {}
    }
    call(move |msg, out| {
        let count = calls.fetch_add(1, Relaxed) + 1;
        match act {
            "count" => out.put("sig", count.to_string()),
            "ended" => out.put("sig", ENDED.load(Relaxed).to_string()),
            _ => out.put("sig", msg),
        }
        match act {
            "print" => println!("noise"),
            "own-error" => return Err(Stop::Error("broken".into())),
            "panic" => panic!("planted"),
            "alert" => out.put("data", msg),
            // As foreign code might.
            "wipe" => unsafe { black_box(sk.as_ptr()).cast_mut().write_volatile(0) },
            "allocate" => drop(black_box(vec![1u8; 1_000_000])),
            "leak" | "leak-and-refuse" => std::mem::forget(black_box(vec![1u8; 1000])),
            "recurse" => deep_frame(),
            "sleep" => std::thread::sleep(Duration::from_millis(25)),
            "die" => std::process::exit(9),
            _ => {}
        }
        let refuses = act.ends_with("refuse") || act == "alert" || (act == "refuse-second" && count == 2);
        if refuses { Err(refused("no")) } else { Ok(()) }
    })
}

#[inline(never)]
fn deep_frame() {
    black_box(&mut [1u8; 100_000]);
}

fn main() -> std::io::Result<()> {
    let adapter = Adapter::new("fake", "1").set("ML-DSA-44", prepare).can("ML-DSA", "pure context").cannot(
        "ML-KEM",
        "",
        "it only signs",
    );
    if std::env::args().len() == 1 { adapter.sessions::<Transcript>() } else { adapter }.serve()
}
