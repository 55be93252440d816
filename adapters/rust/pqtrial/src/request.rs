use std::cell::Cell;
use std::sync::Mutex;

use crate::{Result, SessionState, Stop, unsupported};

/// The way by which a handler reached the library, if not by its public API.
#[derive(Debug, Clone, Copy)]
pub enum Route {
    /// An entry point not meant for users.
    Internal,
    /// A replaced random source.
    Rng,
    /// The adapter built M′ for an internal entry point.
    Framed,
}

/// One operation's inputs.
pub struct Request<'a> {
    pub(crate) fields: Vec<(&'a [u8], &'a [u8])>,
    pub(crate) route: Cell<Option<Route>>,
    pub(crate) session: Option<&'a SessionState>,
}

impl<'a> Request<'a> {
    pub fn find(&self, name: &str) -> Option<&'a [u8]> {
        self.fields.iter().find(|(key, _)| *key == name.as_bytes()).map(|(_, value)| *value)
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// A field that must be there.
    pub fn get(&self, name: &str) -> Result<&'a [u8]> {
        self.find(name).ok_or_else(|| Stop::Error(format!("the request has no {name}")))
    }

    /// Empty if the field is absent.
    pub fn text(&self, name: &str) -> &'a str {
        self.find(name).and_then(|value| str::from_utf8(value).ok()).unwrap_or_default()
    }

    /// A field whose length a type fixes. Another length is `unsupported`, since the library never sees it.
    pub fn fixed<T: TryFrom<&'a [u8]>>(&self, name: &str) -> Result<T> {
        T::try_from(self.get(name)?)
            .map_err(|_| unsupported(format_args!("the library's type fixes the length of {name}")))
    }

    /// As [`Self::fixed`], for a field that may be absent.
    pub fn fixed_if_given<T: TryFrom<&'a [u8]>>(&self, name: &str) -> Result<Option<T>> {
        self.has(name).then(|| self.fixed(name)).transpose()
    }

    /// The state of the request's session, of the type given to [`crate::Adapter::sessions`].
    pub fn session<State: 'static>(&self) -> Result<&'a Mutex<State>> {
        self.session
            .and_then(|state| state.downcast_ref())
            .ok_or_else(|| Stop::Error("the request has no session of that type".into()))
    }

    pub fn set_route(&self, route: Route) {
        self.route.set(Some(route));
    }

    pub(crate) fn number(&self, name: &str) -> Result<Option<u64>> {
        let parse = || self.text(name).parse().map_err(|_| Stop::Error(format!("{name} is not a number")));
        self.has(name).then(parse).transpose()
    }
}
