use std::cell::Cell;
use std::collections::HashMap;
use std::ffi::c_int;
use std::fs::File;
use std::hint::black_box;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::time::{Duration, Instant};

use crate::wire::{read_frame, split_fields};
use crate::{Adapter, Outputs, Request, Result, Route, Stop, repeat, unsupported};

const BUFFER_SIZE: usize = 256 << 10;
const FLUSH_AFTER: Duration = Duration::from_millis(20);
const OPERATIONS: [&str; 9] =
    ["keygen", "encaps", "decaps", "sign", "verify", "check", "export", "issue", "verify-cert"];

unsafe extern "C" {
    safe fn dup2(from: c_int, to: c_int) -> c_int;
}

/// Buffers replies, and flushes them whenever more input has to be read.
struct Link {
    requests: File,
    replies: BufWriter<File>,
    flushed: Instant,
}

impl Link {
    /// Moves descriptor 1 aside and puts standard error in its place, which holds for C code too.
    fn open() -> io::Result<Self> {
        let requests = File::from(io::stdin().as_fd().try_clone_to_owned()?);
        let replies = File::from(io::stdout().as_fd().try_clone_to_owned()?);
        if dup2(2, 1) < 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(Self { requests, replies: BufWriter::with_capacity(BUFFER_SIZE, replies), flushed: Instant::now() })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.flushed = Instant::now();
        self.replies.flush()
    }
}

impl Read for Link {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.flush()?;
        self.requests.read(buffer)
    }
}

impl Adapter {
    /// Answers requests until the input ends. From here on, whatever is printed goes to standard error.
    pub fn serve(self) -> io::Result<()> {
        let mut link = BufReader::with_capacity(BUFFER_SIZE, Link::open()?);
        let mut reply = Outputs::default();
        reply.put("protocol", "1");
        reply.put("file", std::env::current_exe()?.as_os_str().as_bytes());
        for (name, value) in &self.hello {
            reply.put(name, value);
        }
        reply.write_frame(&mut link.get_mut().replies)?;

        let (mut body, mut original, mut outputs) = (Vec::new(), Vec::new(), Outputs::default());
        let mut sessions = HashMap::new();
        while read_frame(&mut link, &mut body)? {
            original.clone_from(&body);
            let fields =
                split_fields(&body).ok_or_else(|| io::Error::other("a field runs past the end of its request"))?;
            let mut request = Request { fields, route: Cell::new(None), session: None };
            if let (Some(session), Some(new_session)) = (request.find("session"), self.new_session) {
                if request.text("op") == "end" {
                    sessions.remove(session);
                } else {
                    request.session = Some(&**sessions.entry(session.to_vec()).or_insert_with(new_session));
                }
            }
            reply.clear();
            self.answer(&request, &mut outputs, &mut reply);
            if let Some(id) = request.find("id") {
                reply.put("id", id);
            }
            if let Some(name) = changed(&request, &original) {
                reply.put("changed", name);
            }
            let link = link.get_mut();
            reply.write_frame(&mut link.replies)?;
            if link.flushed.elapsed() >= FLUSH_AFTER {
                link.flush()?;
            }
        }
        Ok(())
    }

    fn run(&self, request: &Request, outputs: &mut Outputs, reply: &mut Outputs) -> Result {
        let op = request.text("op");
        if op == "end" {
            return Ok(());
        }
        // A handler may well take an operation that it has never heard of for the last one of its list.
        if !OPERATIONS.contains(&op) {
            return Err(unsupported(format_args!("no such operation: {op}")));
        }
        if request.has("session") && request.session.is_none() {
            return Err(unsupported("the adapter has no sessions"));
        }
        match self.sets.iter().find(|(name, _)| *name == request.text("set")) {
            Some((_, handler)) => repeat::run(*handler, request, outputs, reply),
            None => Err(unsupported("no such parameter set")),
        }
    }

    fn answer(&self, request: &Request, outputs: &mut Outputs, reply: &mut Outputs) {
        outputs.clear();
        let result = self.run(request, outputs, reply);
        reply.put_result(&result, outputs);
        if let (Err(Stop::Refused(_)), Some(_)) = (result, request.session) {
            outputs.find("data").into_iter().for_each(|data| reply.put("data", data));
        }
        match request.route.get() {
            Some(Route::Internal) => reply.put("route", "internal"),
            Some(Route::Rng) => reply.put("route", "rng"),
            Some(Route::Framed) => reply.put("route", "framed"),
            None => {}
        }
    }
}

/// Safe code cannot alter an input, but unsafe or foreign code can, whatever the compiler assumes.
fn changed<'a>(request: &Request<'a>, original: &[u8]) -> Option<&'a [u8]> {
    let sent = split_fields(original)?;
    black_box(&request.fields).iter().zip(sent).find(|(now, then)| now.1 != then.1).map(|(now, _)| now.0)
}
