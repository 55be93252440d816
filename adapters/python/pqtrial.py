"""Puts a Python library on trial: the worker's side of docs/protocol.md.

Subclass Adapter and pass the class to serve(). Importing this module points standard output at
standard error, so that nothing a library prints can reach the protocol. Import it first.
"""

import io
import os
import struct
import sys
import threading
import time
import traceback
import tracemalloc
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

Outputs = Mapping[str, bytes | bytearray]
Call = Callable[[], Outputs | bool]
"""One library call. It returns the reply's outputs, or the library's yes or no."""

_Reply = dict[str, bytes | bytearray | str | int]
_FLUSH_AFTER_NS = 20_000_000
# These mean that the adapter called the library wrongly, wherever they are raised.
_MISUSE = (TypeError, AttributeError, NameError, ImportError, MemoryError)

_wire = os.fdopen(os.dup(1), "wb", buffering=1 << 16)
os.dup2(2, 1)


class Refused(Exception):
    """The library said no. In a session, `data` is what it wrote as it did."""

    data: bytes | None = None

    def __init__(self, *reason: object, data: bytes | None = None) -> None:
        super().__init__(*reason)
        self.data = data


class Unsupported(Exception):
    """The library offers no way to make this call."""


class Request:
    """A request's fields. Set `route` when the call does not use the public API."""

    def __init__(self, fields: dict[str, bytes]) -> None:
        self._fields = fields
        self._lent: dict[str, bytearray] = {}
        self._read: set[str] = set()
        self.set = self.text("set")
        self.route = "api"
        self.session: Any = None
        """The state from the adapter's `session_state`; None outside a session."""

    def __contains__(self, name: str) -> bool:
        return name in self._fields

    def __getitem__(self, name: str) -> bytes:
        self._read.add(name)
        return self._fields[name]

    def get(self, name: str) -> bytes | None:
        return self[name] if name in self._fields else None

    def text(self, name: str) -> str:
        """The field as text; empty if it is absent."""
        return self._fields.get(name, b"").decode()

    def buffer(self, name: str) -> bytearray:
        """The field as a writable buffer. The reply tells if the library altered it."""
        self._read.add(name)
        if name not in self._lent:
            self._lent[name] = bytearray(self._fields[name])
        return self._lent[name]

    def _vary(self, counter: int) -> None:
        if len(self._fields["msg"]) < 8:
            raise ValueError("vary needs a msg of 8 bytes or more")
        prefix = counter.to_bytes(8, "little")
        self._fields["msg"] = prefix + self._fields["msg"][8:]
        if "msg" in self._lent:
            self._lent["msg"][:8] = prefix


class Adapter:
    """The hello's fields, and one method for each `op` (`verify_cert` for `verify-cert`).

    A method takes a Request, does what should not be timed, and returns a Call.
    """

    library: str
    version: str
    sets: Sequence[str] = ()
    can: Mapping[str, str] = {}
    """The features of each family, with spaces between them."""
    cannot: Mapping[str, str] = {}
    files: Sequence[str] = ()
    refusals: tuple[type[Exception], ...] = ()
    """How a compiled library says no. An exception raised inside `files` needs no mention."""
    slowness = 1
    parsing = "inside"
    threads = False
    variant = ""
    wraps = ""
    session_state: Callable[[], Any] | None = None
    """Declares sessions, and makes the state of each. If that has a `close` method, it is called at the end."""


def _file_of(module: object) -> str | None:
    return getattr(module, "__file__", None)


def files_of(*packages: str) -> list[str]:
    """The files of these packages that have been imported so far."""
    modules = [m for name, m in sys.modules.items() if name.partition(".")[0] in packages]
    return sorted(path for m in modules if (path := _file_of(m)))


def serve(make_adapter: Callable[[], Adapter]) -> None:
    """Answers requests until the input ends. If the adapter cannot be made, the hello says why."""
    try:
        adapter = make_adapter()
        hello = list(_hello(adapter))
    except Exception as error:
        _write([("protocol", 1), ("error", _describe(error))])
        _wire.flush()
        raise SystemExit(1) from error
    _write(hello)
    pipe = _Input()
    reader = io.BufferedReader(pipe, 1 << 16)
    sessions: dict[str, Any] = {}
    while header := reader.read(4):
        size = int.from_bytes(header, "little")
        request = Request(_parse(reader.read(size), size))
        _write(_answer(adapter, request, sessions).items())
        if time.monotonic_ns() - pipe.flushed >= _FLUSH_AFTER_NS:
            pipe.flush_replies()


class _Input(io.RawIOBase):
    """Standard input, which sends the waiting replies before a read that could block."""

    flushed = 0

    def flush_replies(self) -> None:
        _wire.flush()
        self.flushed = time.monotonic_ns()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        self.flush_replies()
        return os.readv(0, [buffer])


def _parse(body: bytes, size: int) -> dict[str, bytes]:
    fields, at = {}, 0
    while at < len(body):
        name_end = at + 1 + body[at]
        end = name_end + 4 + struct.unpack_from("<I", body, name_end)[0]
        fields[body[at + 1 : name_end].decode()] = body[name_end + 4 : end]
        at = end
    if not at == len(body) == size:
        raise ValueError("a request is cut short, or a field runs past its end")
    return fields


def _write(fields: Iterable[tuple[str, bytes | bytearray | str | int]]) -> None:
    body = bytearray()
    for name, value in fields:
        raw = str(value).encode(errors="replace") if isinstance(value, str | int) else value
        body += bytes([len(name)]) + name.encode() + struct.pack("<I", len(raw)) + raw
    _wire.write(struct.pack("<I", len(body)) + body)


def _adapter_files(adapter: Adapter) -> list[str]:
    """The main script, the adapter's module, the SDK, and what has been imported from beside the first two."""
    files = {name: os.path.realpath(path) for name, m in list(sys.modules.items()) if (path := _file_of(m))}
    own = {files[name] for name in ("__main__", type(adapter).__module__) if name in files}
    folders = {os.path.dirname(path) for path in own if "-packages/" not in path}
    for name, path in files.items():
        if any(path.startswith(os.path.join(folder, name.partition(".")[0])) for folder in folders):
            own.add(path)
    return sorted(own | {os.path.realpath(__file__)})


def _hello(adapter: Adapter) -> Iterator[tuple[str, str | int]]:
    yield "protocol", 1
    yield "library", adapter.library
    yield "version", adapter.version
    for name in ("slowness", "parsing", "threads", "variant", "wraps"):
        if value := getattr(adapter, name):
            yield name, 1 if value is True else value
    if adapter.session_state:
        yield "sessions", 1
    yield from (("file", os.path.abspath(path)) for path in adapter.files)
    yield from (("adapter", path) for path in _adapter_files(adapter))
    yield from (("set", name) for name in adapter.sets)
    for family, features in adapter.can.items():
        yield from (("can", f"{family} {feature}") for feature in features.split())
    yield from (("cannot", f"{subject}: {why}") for subject, why in adapter.cannot.items())


def _describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def _failure(adapter: Adapter, error: Exception) -> _Reply:
    if isinstance(error, Refused | Unsupported):
        status = "refused" if isinstance(error, Refused) else "unsupported"
        return {"status": status, "reason": str(error)}
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    from_library = any(frame.f_code.co_filename in adapter.files for frame in frames)
    if isinstance(error, adapter.refusals) or (from_library and not isinstance(error, _MISUSE)):
        return {"status": "refused", "reason": _describe(error)}
    traceback.print_exception(error)
    return {"status": "error", "reason": _describe(error)}


def _outputs(result: Outputs | bool) -> _Reply:
    if result is False:
        raise Refused("the library returned False")
    reply: _Reply = {"status": "ok"}
    if result is not True:
        reply.update((name, bytes(memoryview(value))) for name, value in result.items())
    return reply


def _run(adapter: Adapter, request: Request, sessions: dict[str, Any]) -> _Reply:
    op, measure, session = request.text("op"), request.text("measure"), request.text("session")
    if op == "end":
        if close := getattr(sessions.pop(session, None), "close", None):
            close()
        return {"status": "ok"}
    handler = None if op.startswith("_") else getattr(adapter, op.replace("-", "_"), None)
    if not callable(handler):
        raise Unsupported(f"the adapter has no {op}")
    if measure not in ("", "time", "laps", "memory"):
        raise Unsupported("Python has a garbage collector" if measure == "leak" else f"no such measure: {measure}")
    if int(request.text("repeat") or 1) < 1:
        raise ValueError("repeat must be 1 or more")
    if session and session not in sessions:
        if not adapter.session_state:
            raise Unsupported("the adapter has no sessions")
        sessions[session] = adapter.session_state()
    request.session = sessions.get(session)
    call = handler(request)
    return _in_threads(adapter, request, call) if "threads" in request else _repeated(request, call)


def _answer(adapter: Adapter, request: Request, sessions: dict[str, Any]) -> _Reply:
    try:
        reply = _run(adapter, request, sessions)
    except Exception as error:
        reply = _failure(adapter, error)
        if isinstance(error, Refused) and error.data is not None and "session" in request:
            reply["data"] = error.data
    if "id" in request:
        reply["id"] = request["id"]
    if request.route != "api":
        reply["route"] = request.route
    for name, buffer in request._lent.items():
        if buffer != request._fields[name]:
            reply["changed"] = name
    return reply


def _thread_times(task: str = "/proc/thread-self") -> tuple[int, int] | None:
    """A thread's ns on a CPU, and queued for one. None if the kernel keeps no count, or the thread has ended."""
    try:
        with open(f"{task}/schedstat", "rb", buffering=0) as file:
            cpu, queued, turns = map(int, file.read(80).split()[:3])
    except (OSError, ValueError):
        return None
    return (cpu, queued) if turns else None


def _own_queued() -> int:
    return (_thread_times() or (0, 0))[1]


def _helper_times() -> tuple[int, int]:
    own = os.path.basename(os.readlink("/proc/thread-self"))
    tasks = [_thread_times(f"/proc/self/task/{task}") for task in os.listdir("/proc/self/task") if task != own]
    return sum(times[0] for times in tasks if times), sum(times[1] for times in tasks if times)


def _watch_scheduling() -> Callable[[], _Reply]:
    """Returns a function that gives the fields which keep other processes out of a timing."""
    # The kernel may switch threads as it reads the CPU clock, so the queue is read nearer to the timed calls.
    helpers, cpu, queued = _helper_times(), time.thread_time_ns(), _own_queued()

    def since() -> _Reply:
        fields: _Reply = {"queued-ns": _own_queued() - queued, "cpu-ns": time.thread_time_ns() - cpu}
        after = _helper_times()
        # A thread that ends takes its count with it.
        fields["helpers-cpu-ns"] = max(0, after[0] - helpers[0])
        fields["helpers-queued-ns"] = max(0, after[1] - helpers[1])
        return fields

    return since


def _repeated(request: Request, call: Call) -> _Reply:
    measure = request.text("measure")
    first = int(request.text("vary")) if "vary" in request else None
    laps: list[int] = []
    lapped = measure == "laps"
    result: Outputs | bool = True
    request._read.clear()
    is_watched = measure in ("time", "laps") and _thread_times() is not None
    queued = [_own_queued()] if is_watched and lapped else []
    scheduling = _watch_scheduling() if is_watched and not lapped else dict
    started = time.perf_counter_ns()
    for i in range(int(request.text("repeat") or 1)):
        if first is not None:
            request._vary(first + i)
        if lapped:
            before = time.perf_counter_ns()
            result = call()
            laps.append(time.perf_counter_ns() - before)
            if is_watched:
                queued.append(_own_queued())
        else:
            result = call()
        if result is False:
            break
    elapsed = time.perf_counter_ns() - started
    counters = scheduling()
    if first is not None and "msg" not in request._read | request._lent.keys():
        raise RuntimeError('read request["msg"] inside the call, so that it can vary')
    reply = _outputs(result)
    if measure == "time":
        reply.update(counters, ns=elapsed)
    elif lapped:
        reply["laps"] = struct.pack(f"<{len(laps)}Q", *laps)
        if is_watched:
            reply["queued-laps"] = struct.pack(f"<{len(laps)}Q", *(queued[i + 1] - queued[i] for i in range(len(laps))))
    elif measure == "memory":
        reply["heap"] = _peak_heap(call)
    return reply


def _peak_heap(call: Call) -> int:
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _in_threads(adapter: Adapter, request: Request, call: Call) -> _Reply:
    count = int(request.text("threads"))
    start = threading.Barrier(count)

    def attempt() -> _Reply:
        try:
            return _outputs(call())
        except Exception as error:
            return _failure(adapter, error)

    def work(_: int) -> list[_Reply]:
        start.wait()
        return [attempt() for _ in range(int(request.text("repeat") or 1))]

    with ThreadPoolExecutor(count) as pool:
        replies = [reply for batch in pool.map(work, range(count)) for reply in batch]
    shown = next((reply for reply in replies if reply["status"] != "ok"), replies[-1])
    return {**shown, "distinct": len({tuple(reply.items()) for reply in replies})}
