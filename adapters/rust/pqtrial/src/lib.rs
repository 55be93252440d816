//! Turns a Rust library into a worker: speaks `docs/protocol.md` on standard input and output.
//!
//! Fill in an [`Adapter`] and call [`Adapter::serve`]. A panic ends the worker, and pqtrial records a crash.

mod memory;
mod repeat;
mod request;
mod scheduling;
mod serve;
mod wire;

pub use request::{Request, Route};
pub use wire::Outputs;

use std::any::Any;
use std::fmt::Display;
use std::sync::Mutex;

/// Why a request has no result.
#[derive(Debug, Clone)]
pub enum Stop {
    /// The library's own no.
    Refused(String),
    /// The request cannot be put to the library.
    Unsupported(String),
    /// The adapter broke.
    Error(String),
}

pub type Result<T = ()> = std::result::Result<T, Stop>;

/// Marks a library's error as its refusal: `.map_err(refused)`.
pub fn refused(reason: impl Display) -> Stop {
    Stop::Refused(reason.to_string())
}

pub fn unsupported(reason: impl Display) -> Stop {
    Stop::Unsupported(reason.to_string())
}

/// The result of a call that only says yes or no.
pub fn valid(is_valid: bool) -> Result {
    if is_valid { Ok(()) } else { Err(Stop::Refused(String::new())) }
}

/// Runs the library, and is all that gets timed. It is handed `msg`, which may differ from one call to the next.
pub type Call<'a> = Box<dyn Fn(&[u8], &mut Outputs) -> Result + Sync + 'a>;

/// Prepares a request, for example by parsing its key, and returns the call to make.
pub type Handler = for<'a> fn(&Request<'a>) -> Result<Call<'a>>;

/// Wraps a closure as a handler's result.
pub fn call<'a>(run: impl Fn(&[u8], &mut Outputs) -> Result + Sync + 'a) -> Result<Call<'a>> {
    Ok(Box::new(run))
}

type SessionState = dyn Any + Send + Sync;

/// What a library is and how to call it.
pub struct Adapter {
    hello: Vec<(&'static str, String)>,
    sets: Vec<(&'static str, Handler)>,
    new_session: Option<fn() -> Box<SessionState>>,
}

impl Adapter {
    pub fn new(library: &str, version: &str) -> Self {
        Self { hello: Vec::new(), sets: Vec::new(), new_session: None }
            .state("library", library)
            .state("version", version)
    }

    /// Adds any field to the hello, such as `slowness`, `parsing`, `threads`, `variant`, `wraps` or another `file`.
    pub fn state(mut self, name: &'static str, value: &str) -> Self {
        self.hello.push((name, value.to_owned()));
        self
    }

    /// Offers a parameter set.
    pub fn set(mut self, name: &'static str, handler: Handler) -> Self {
        self.sets.push((name, handler));
        self.state("set", name)
    }

    /// Declares sessions. Each has a `State`, which [`Request::session`] gives, and which is dropped when it ends.
    pub fn sessions<State: Default + Send + 'static>(mut self) -> Self {
        self.new_session = Some(|| Box::new(Mutex::new(State::default())));
        self.state("sessions", "1")
    }

    /// Declares a family's features, with spaces between them.
    pub fn can(self, family: &str, features: &str) -> Self {
        features.split_whitespace().fold(self, |adapter, feature| adapter.state("can", &format!("{family} {feature}")))
    }

    /// Says why some of a family's features are missing or, given no features, why a whole family or set is.
    pub fn cannot(self, subject: &str, features: &str, reason: &str) -> Self {
        if features.is_empty() {
            return self.state("cannot", &format!("{subject}: {reason}"));
        }
        features
            .split_whitespace()
            .fold(self, |adapter, feature| adapter.state("cannot", &format!("{subject} {feature}: {reason}")))
    }
}

/// Names crates with their versions, given `include_str!` of the `Cargo.lock` that the worker was built from.
pub fn locked_versions(lock: &str, crates: &[&str]) -> String {
    let version = |name: &&str| {
        let entry = lock.split_once(&format!("name = \"{name}\"")).map(|(_, rest)| rest);
        format!("{name} {}", entry.and_then(|rest| rest.split('"').nth(1)).unwrap_or("unknown"))
    };
    crates.iter().map(version).collect::<Vec<_>>().join(", ")
}
