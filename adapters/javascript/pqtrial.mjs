// Puts a JavaScript library on trial: the worker's side of docs/protocol.md.
// Importing this module sends all prints to standard error, so import it first.

import { Session } from "node:inspector";
import { dirname, join, relative, sep } from "node:path";
import {
  closeSync,
  existsSync,
  openSync,
  readSync,
  readdirSync,
  readlinkSync,
  realpathSync,
} from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";

import { flush, frames, write } from "./wire.mjs";
import { allocated } from "./memory.mjs";

/**
 * @typedef {Record<string, Uint8Array> | boolean} Result The outputs, or the library's yes or no.
 * @typedef {() => Result | Promise<Result>} Call One library call.
 * @typedef {(request: Request) => Call | Promise<Call>} Handler Does what should not be timed.
 * @typedef {Record<string, import("./wire.mjs").Value>} Reply
 *
 * @typedef {object} Adapter The hello's fields, and a handler for each `op`.
 * @property {string} library
 * @property {string} version
 * @property {string[]} sets
 * @property {Record<string, string>} can The features of each family, with spaces between them.
 * @property {Record<string, Handler>} handlers
 * @property {Record<string, string>} [cannot]
 * @property {string[]} [files] An error thrown in one of these is the library's refusal.
 * @property {number} [slowness]
 * @property {"inside" | "outside"} [parsing]
 * @property {string} [variant]
 * @property {string} [wraps]
 * @property {() => any} [newSession] Declares sessions, and makes the state of each. If that has a
 *   `close` method, it is called when the session ends.
 */

/** The library said no. */
export class Refused extends Error {
  /**
   * @param {string} [reason]
   * @param {ErrorOptions & {data?: Uint8Array}} [options] In a session, `data` is what the library
   *   wrote as it refused.
   */
  constructor(reason, options) {
    super(reason, options);
    this.data = options?.data;
  }
}

/** The library offers no way to make this call. */
export class Unsupported extends Error {}

/** A request's fields. Set `route` when the call does not use the public API. */
export class Request {
  #fields;
  /** @type {Map<string, Uint8Array>} */
  #lent = new Map();
  route = "api";
  /** @type {any} The state from `newSession`; undefined outside a session. */
  session;

  /** @param {Map<string, Buffer>} fields */
  constructor(fields) {
    this.#fields = fields;
    this.set = this.text("set");
  }

  /** @param {string} name */
  has(name) {
    return this.#fields.has(name);
  }

  /** The field as text; empty if it is absent. @param {string} name */
  text(name) {
    return this.#fields.get(name)?.toString() ?? "";
  }

  /** The field's bytes. The reply tells if the library altered them. @param {string} name */
  bytes(name) {
    const field = this.#fields.get(name);
    if (!field) throw new ReferenceError(`the request has no ${name}`);
    const lent = this.#lent.get(name) ?? new Uint8Array(field);
    this.#lent.set(name, lent);
    return lent;
  }

  /** Like `bytes`, but undefined for an absent field. @param {string} name */
  optional(name) {
    return this.has(name) ? this.bytes(name) : undefined;
  }

  /** For the SDK: rewrites the start of the message in place. @param {bigint} counter */
  vary(counter) {
    const lent = this.bytes("msg");
    const field = /** @type {Buffer} */ (this.#fields.get("msg"));
    field.writeBigUInt64LE(BigInt.asUintN(64, counter));
    field.copy(lent, 0, 0, 8);
  }

  /** For the SDK: the name of an input that is no longer as it came. */
  changed() {
    return [...this.#lent].find(([name, lent]) => !this.#fields.get(name)?.equals(lent))?.[0];
  }
}

/**
 * The scripts under these folders that have been loaded so far.
 * @param {...(string | URL)} folders
 */
export function loadedFiles(...folders) {
  const roots = folders.map((folder) => join(realpathSync(folder), sep));
  /** @type {string[]} */
  const paths = [];
  // Only the debugger knows which ES modules are loaded. It lists them as it is enabled.
  const session = new Session();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params: { url } }) => {
    paths.push(url.startsWith("file:") ? fileURLToPath(url) : url);
  });
  session.post("Debugger.enable");
  session.disconnect();
  return paths.filter((path) => roots.some((root) => path.startsWith(root))).sort();
}

/**
 * Answers requests until the input ends. If the adapter cannot be made, the hello says why.
 * @param {() => Adapter | Promise<Adapter>} makeAdapter
 */
export async function serve(makeAdapter) {
  let adapter;
  try {
    adapter = await makeAdapter();
    write(hello(adapter));
  } catch (error) {
    write({ protocol: 1, error: String(error) });
    flush();
    process.exit(1);
  }
  for (const fields of frames()) write(await answer(adapter, new Request(fields)));
  process.exit(0);
}

/** The main script, the SDK, and what has been loaded from their folders other than packages. */
function adapterFiles() {
  const scripts = [fileURLToPath(import.meta.url), process.argv[1]].filter(existsSync);
  const folders = scripts.map((script) => dirname(realpathSync(script)));
  const isOwn = (/** @type {string} */ path) =>
    folders.some((folder) => /^(?!\.\.\/|.*node_modules\/)/.test(relative(folder, path)));
  return loadedFiles(...folders).filter(isOwn);
}

/** @param {Adapter} adapter @returns {Reply} */
function hello(adapter) {
  const { library, version, files, sets, can, cannot, slowness, parsing, variant, wraps } = adapter;
  return {
    ...{ protocol: 1, library, version, slowness, parsing, variant, wraps },
    sessions: adapter.newSession ? 1 : undefined,
    file: files,
    adapter: adapterFiles(),
    set: sets,
    can: Object.entries(can).flatMap(([family, features]) =>
      (features.match(/\S+/g) ?? []).map((feature) => `${family} ${feature}`),
    ),
    cannot: Object.entries(cannot ?? {}).map(([subject, why]) => `${subject}: ${why}`),
  };
}

/** @param {Adapter} adapter @param {Request} request @returns {Promise<Reply>} */
async function answer(adapter, request) {
  let reply;
  try {
    reply = await (request.text("op") === "end" ? endSession(request) : run(adapter, request));
  } catch (error) {
    reply = failure(adapter, error);
    if (error instanceof Refused && request.has("session")) reply.data = error.data;
  }
  if (request.route !== "api") reply.route = request.route;
  if (request.has("id")) reply.id = request.text("id");
  reply.changed = request.changed();
  return reply;
}

/** @type {Map<string, any>} */
const sessions = new Map();

/** @param {Adapter} adapter @param {Request} request @returns {Promise<Reply>} */
async function run(adapter, request) {
  const handler = adapter.handlers[request.text("op")];
  if (!handler || request.text("op") in Object.prototype) {
    throw new Unsupported(`the adapter has no ${request.text("op")}`);
  }
  const measure = request.text("measure");
  if (measure === "leak") throw new Unsupported("JavaScript has a garbage collector");
  if (!["", "time", "laps", "memory"].includes(measure)) {
    throw new Unsupported(`no such measure: ${measure}`);
  }
  const session = request.text("session");
  if (session && !sessions.has(session)) {
    if (!adapter.newSession) throw new Unsupported("the adapter has no sessions");
    sessions.set(session, await adapter.newSession());
  }
  request.session = sessions.get(session);
  return repeated(request, await handler(request));
}

/** @param {Request} request @returns {Promise<Reply>} */
async function endSession(request) {
  const state = sessions.get(request.text("session"));
  sessions.delete(request.text("session"));
  await state?.close?.();
  return { status: "ok" };
}

const schedstat = Buffer.alloc(80);

/**
 * What Linux's scheduler says of a thread, in ns: its time on a CPU, and its time queued for one.
 * Undefined if the kernel keeps no count, or the thread has ended.
 */
function threadTimes(task = "/proc/thread-self") {
  let file;
  try {
    file = openSync(`${task}/schedstat`, "r");
    // readFileSync would take far longer, and leave garbage for the timed calls to collect.
    const text = schedstat.toString("latin1", 0, readSync(file, schedstat));
    const [cpu, queued, turns] = text.split(" ").map(Number);
    return turns > 0 ? { cpu, queued } : undefined;
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

const ownQueued = () => threadTimes()?.queued ?? 0;

/** The kernel may switch threads in here, so read `ownQueued` nearer to the timed calls. */
function ownCpu() {
  // The file's figure for a running thread is a tick old, until getrusage brings it up to date.
  process.cpuUsage();
  return threadTimes()?.cpu ?? 0;
}

/** The sum over the other threads, which include the collector's. */
function helperTimes() {
  const own = readlinkSync("/proc/thread-self");
  const sum = { cpu: 0, queued: 0 };
  for (const task of readdirSync("/proc/self/task")) {
    const times = own.endsWith(`/${task}`) ? undefined : threadTimes(`/proc/self/task/${task}`);
    sum.cpu += times?.cpu ?? 0;
    sum.queued += times?.queued ?? 0;
  }
  return sum;
}

/** Returns a function that gives the fields which keep other processes out of a timing. */
function watchScheduling() {
  if (!threadTimes()) return undefined;
  const [helpers, cpu, queued] = [helperTimes(), ownCpu(), ownQueued()];
  return () => {
    const own = { "queued-ns": ownQueued() - queued, "cpu-ns": ownCpu() - cpu };
    const after = helperTimes();
    // A thread that ends takes its count with it.
    return {
      ...own,
      "helpers-cpu-ns": Math.max(0, after.cpu - helpers.cpu),
      "helpers-queued-ns": Math.max(0, after.queued - helpers.queued),
    };
  };
}

/** @param {Request} request @param {Call} call @returns {Promise<Reply>} */
async function repeated(request, call) {
  const count = Number(request.text("repeat") || 1);
  if (!(count >= 1)) throw new RangeError("repeat must be 1 or more");
  const first = request.has("vary") ? BigInt(request.text("vary")) : undefined;
  const measure = request.text("measure");
  const laps = measure === "laps" ? Buffer.alloc(8 * count) : undefined;
  const queuedLaps = laps && threadTimes() ? Buffer.alloc(laps.length) : undefined;
  const now = process.hrtime.bigint;
  /** @type {ReturnType<Call>} */
  let result = true;
  let queued = queuedLaps ? ownQueued() : 0;
  const scheduling = measure === "time" ? watchScheduling() : undefined;
  const started = now();
  for (let i = 0; i < count && result !== false; i++) {
    if (first !== undefined) request.vary(first + BigInt(i));
    const before = laps ? now() : 0n;
    result = call();
    if (result instanceof Promise) result = await result;
    laps?.writeBigUInt64LE(now() - before, 8 * i);
    if (queuedLaps) {
      const earlier = queued;
      queued = ownQueued();
      queuedLaps.writeBigUInt64LE(BigInt(queued - earlier), 8 * i);
    }
  }
  const elapsed = now() - started;
  const counters = scheduling?.();
  if (result === false) throw new Refused("the library returned false");
  return {
    status: "ok",
    ...outputs(result),
    ...counters,
    laps,
    "queued-laps": queuedLaps,
    ns: measure === "time" ? elapsed : undefined,
    heap: measure === "memory" ? await allocated(call, count) : undefined,
  };
}

/** @param {Result} result */
function outputs(result) {
  if (result === true) return {};
  const values = result && typeof result === "object" ? Object.values(result) : [];
  if (values.length === 0 || !values.every((value) => value instanceof Uint8Array)) {
    throw new TypeError("a call must return a boolean, or an object of Uint8Arrays");
  }
  return result;
}

/** @param {Adapter} adapter @param {unknown} error @returns {Reply} */
function failure(adapter, error) {
  if (error instanceof Unsupported) return { status: "unsupported", reason: error.message };
  if (error instanceof Refused) return { status: "refused", reason: error.message };
  if (thrownByLibrary(adapter, error)) return { status: "refused", reason: String(error) };
  console.error(error);
  return { status: "error", reason: String(error) };
}

/** @param {Adapter} adapter @param {unknown} error */
function thrownByLibrary({ files = [] }, error) {
  // These two mean that the adapter called the library wrongly, wherever they are thrown.
  if (error instanceof TypeError || error instanceof ReferenceError) return false;
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  const origin = stack.match(/^ +at (?!.*\bnode:).*:\d+:\d+\)?$/m)?.[0] ?? "";
  return files.some((file) => origin.includes(file) || origin.includes(pathToFileURL(file).href));
}
