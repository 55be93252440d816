// The protocol's frames, on blocking standard input and output.

import { closeSync, constants, fstatSync, openSync, readSync, writeSync } from "node:fs";

/** @typedef {Uint8Array | string | number | bigint | string[] | undefined} Value */

const CHUNK = 1 << 16;
const FLUSH_AFTER_MS = 20;

/** Keeps prints off the protocol, and returns the descriptor for replies. */
function claimOutput() {
  Object.defineProperty(process, "stdout", { get: () => process.stderr });
  // Native code writes to descriptor 1 itself. Node has no dup2, but Linux can open a pipe again,
  // and the next open takes the lowest free number.
  if (!fstatSync(1).isFIFO() || fstatSync(1).uid !== process.geteuid?.()) return 1;
  const replies = openSync("/dev/stdout", constants.O_WRONLY);
  closeSync(1);
  openSync(fstatSync(2).isSocket() ? "/dev/null" : "/dev/stderr", "a");
  return replies;
}

const output = claimOutput();
/** @type {Uint8Array[]} */
let waiting = [];
let flushed = 0;

export function flush() {
  const bytes = Buffer.concat(waiting);
  for (let sent = 0; sent < bytes.length; ) sent += writeSync(output, bytes, sent);
  waiting = [];
  flushed = performance.now();
}

/**
 * Queues one frame. An array is a repeated field, and undefined an absent one.
 * @param {Record<string, Value>} fields
 */
export function write(fields) {
  const parts = [Buffer.alloc(4)];
  for (const [name, values] of Object.entries(fields)) {
    for (const value of Array.isArray(values) ? values : [values]) {
      if (value === undefined) continue;
      const bytes = value instanceof Uint8Array ? Buffer.from(value) : Buffer.from(String(value));
      const head = Buffer.allocUnsafe(name.length + 5);
      head[0] = head.write(name, 1);
      head.writeUInt32LE(bytes.length, name.length + 1);
      parts.push(head, bytes);
    }
  }
  const frame = Buffer.concat(parts);
  frame.writeUInt32LE(frame.length - 4);
  waiting.push(frame);
  if (performance.now() - flushed >= FLUSH_AFTER_MS) flush();
}

let unread = Buffer.alloc(0);

/** The next bytes of the input, or undefined at its end. @param {number} size */
function take(size) {
  if (unread.length < size) {
    flush();
    const buffer = Buffer.allocUnsafe(size + CHUNK);
    let filled = unread.copy(buffer);
    while (filled < size) {
      const count = readSync(0, buffer, filled, buffer.length - filled, null);
      if (count === 0 && filled > 0) throw new RangeError("the input ends inside a request");
      if (count === 0) return undefined;
      filled += count;
    }
    unread = buffer.subarray(0, filled);
  }
  const bytes = unread.subarray(0, size);
  unread = unread.subarray(size);
  return bytes;
}

/** The fields of each request. Waiting replies go out before any read that could block. */
export function* frames() {
  for (let header; (header = take(4)); ) {
    const body = take(header.readUInt32LE());
    if (!body) throw new RangeError("the input ends inside a request");
    /** @type {Map<string, Buffer>} */
    const fields = new Map();
    for (let at = 0; at < body.length; ) {
      const nameEnd = at + 1 + body[at];
      const end = nameEnd + 4 + body.readUInt32LE(nameEnd);
      if (end > body.length) throw new RangeError("a field runs past the end of its request");
      fields.set(body.toString("ascii", at + 1, nameEnd), body.subarray(nameEnd + 4, end));
      at = end;
    }
    yield fields;
  }
}
