use std::io::{self, Read, Write};

use crate::{Result, Stop};

const MAX_BODY: usize = 128 << 20;

/// Reads the next body, and returns false at the end of the input.
pub fn read_frame(input: &mut impl Read, body: &mut Vec<u8>) -> io::Result<bool> {
    let mut header = [0; 4];
    if input.read(&mut header[..1])? == 0 {
        return Ok(false);
    }
    input.read_exact(&mut header[1..])?;
    let size = u32::from_le_bytes(header) as usize;
    if size > MAX_BODY {
        return Err(io::Error::other("a request is larger than 128 MiB"));
    }
    body.resize(size, 0);
    input.read_exact(body)?;
    Ok(true)
}

/// The names and values in a body; `None` if a field runs past its end.
pub fn split_fields(mut body: &[u8]) -> Option<Vec<(&[u8], &[u8])>> {
    let mut fields = Vec::with_capacity(12);
    while let Some((&name_size, rest)) = body.split_first() {
        let (name, rest) = rest.split_at_checked(name_size.into())?;
        let (size, rest) = rest.split_first_chunk()?;
        let (value, rest) = rest.split_at_checked(u32::from_le_bytes(*size) as usize)?;
        fields.push((name, value));
        body = rest;
    }
    Some(fields)
}

/// A call's outputs, or any other fields of a frame. Its storage is reused, so a repeated call allocates nothing.
#[derive(Default, Clone, PartialEq, Eq, Hash)]
pub struct Outputs(Vec<u8>);

impl Outputs {
    pub fn put(&mut self, name: &str, value: impl AsRef<[u8]>) {
        let value = value.as_ref();
        self.0.push(name.len() as u8);
        self.0.extend_from_slice(name.as_bytes());
        self.0.extend_from_slice(&(value.len() as u32).to_le_bytes());
        self.0.extend_from_slice(value);
    }

    pub(crate) fn find(&self, name: &str) -> Option<&[u8]> {
        split_fields(&self.0)?.into_iter().find(|(key, _)| *key == name.as_bytes()).map(|(_, value)| value)
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds a call's status, with its outputs or its reason.
    pub(crate) fn put_result(&mut self, result: &Result, outputs: &Self) {
        let (status, reason) = match result {
            Ok(()) => {
                self.0.extend_from_slice(&outputs.0);
                return self.put("status", "ok");
            }
            Err(Stop::Refused(reason)) => ("refused", reason),
            Err(Stop::Unsupported(reason)) => ("unsupported", reason),
            Err(Stop::Error(reason)) => ("error", reason),
        };
        self.put("status", status);
        if !reason.is_empty() {
            self.put("reason", reason);
        }
    }

    pub(crate) fn write_frame(&self, output: &mut impl Write) -> io::Result<()> {
        output.write_all(&(self.0.len() as u32).to_le_bytes())?;
        output.write_all(&self.0)
    }
}
