"""Every SDK against docs/protocol.md, through one fake adapter in each language.

A fake's signature is its message. The request's `act` makes it do something else:

    print, sleep, die, allocate, recurse   prints, sleeps 25 ms, exits with 9, takes 1 MB of heap, 100 kB of stack
    refuse, refuse-second, bad-key         refuses in each call, in the second, in preparing
    unsupported, own-error, wipe           answers so, breaks, alters `sk`
    leak, leak-and-refuse                  loses 1,000 bytes
    count, append, ended                   gives the number of the call, its session's messages, the sessions ended
    alert                                  refuses, with the message as `data`

With the argument `no-sessions` it declares none. With any other, it cannot start.
"""

import functools
import os
import struct
import subprocess
import sys
from pathlib import Path

import pytest
from compiled.checks import build_go
from conftest import BUILD, ROOT
from native.wire import frame, read_frame

FAKES = Path(__file__).parent / "sdk_fakes"
MESSAGE = b"0123456789"
LANGUAGES = ("c", "cpp", "go", "rust", "java", "javascript", "python")
WITHOUT_COLLECTOR = ("c", "cpp", "rust")
WITH_EXCEPTIONS = ("java", "javascript", "python")


def only(*languages):
    return pytest.mark.parametrize("language", languages, indirect=True)


def signing(**fields):
    return frame({"op": "sign", "set": "ML-DSA-44", "msg": MESSAGE, **fields})


class Worker(subprocess.Popen):
    def __init__(self, command, **options):
        environment = {**os.environ, "PYTHONPATH": str(ROOT / "adapters/python")}
        super().__init__(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, **options)
        self.hello = read_frame(self.stdout)

    def send(self, *frames):
        self.stdin.write(b"".join(frames))
        self.stdin.flush()

    def __call__(self, **fields):
        self.send(signing(**fields))
        return read_frame(self.stdout)

    def end(self, session):
        self.send(frame({"op": "end", "id": 5, "session": session}))
        return read_frame(self.stdout)


@pytest.fixture(scope="session")
def command_of(tmp_path_factory):
    @functools.cache
    def build(language):
        folder = tmp_path_factory.mktemp(language)
        run = functools.partial(subprocess.run, cwd=folder, check=True)
        match language:
            case "c" | "cpp":
                return [BUILD / f"sdk_fake_{language}"]
            case "go":
                return [build_go(folder, (FAKES / "go/fake.go").read_text())]
            case "rust":
                rustc = ["rustc", "--edition=2024", "-Copt-level=1", "-Dwarnings"]
                run([*rustc, "--crate-type=lib", "--crate-name=pqtrial", ROOT / "adapters/rust/pqtrial/src/lib.rs"])
                run([*rustc, "--extern", "pqtrial=libpqtrial.rlib", FAKES / "rust/fake.rs"])
                return [folder / "fake"]
            case "java":
                run(["javac", "-d", ".", "-sourcepath", f"{ROOT}/adapters/java:{FAKES}/java", FAKES / "java/Fake.java"])
                return ["java", f"@{ROOT}/adapters/java/jvm.options", "-cp", folder, "Fake"]
            case "javascript":
                return ["node", FAKES / "javascript/fake.mjs"]
        return [sys.executable, "-B", FAKES / "python/fake.py"]

    return build


@pytest.fixture(params=LANGUAGES)
def language(request):
    return request.param


@pytest.fixture
def command(language, command_of):
    return command_of(language)


@pytest.fixture
def worker(command):
    with Worker(command) as running:
        yield running


def test_the_hello_states_the_identity_and_names_the_code(worker, language, command):
    assert worker.hello.items() >= {("protocol", b"1"), ("library", b"fake"), ("version", b"1"), ("set", b"ML-DSA-44")}
    assert worker.hello.items() >= {("can", b"ML-DSA pure\nML-DSA context"), ("cannot", b"ML-KEM: it only signs")}
    file = Path(worker.hello["file"].decode())
    assert file.is_absolute() and file.is_file()
    assert "fakelib" in str(file) if language in WITH_EXCEPTIONS else file == command[0].resolve()
    named = {Path(path).name for path in worker.hello.get("adapter", b"").decode().splitlines()}
    match language:
        case "python":
            assert named == {"fake.py", "fakelib.py", "pqtrial.py"}
        case "javascript":
            assert named == {"fake.mjs", "index.mjs", "pqtrial.mjs", "wire.mjs", "memory.mjs"}
        case "java":
            assert named == {command[-2].name}
        case "c" | "cpp":
            assert named == {file.name}


@only("c", "cpp", *WITH_EXCEPTIONS)
def test_an_adapter_that_cannot_start_says_why(command):
    with Worker([*command, "no such symbol"]) as worker:
        assert b"no such symbol" in worker.hello["error"]


def test_a_batch_is_answered_in_order_with_prints_on_standard_error(command):
    messages = [b"", *(bytes([n]) * n for n in range(1, 100))]
    with Worker(command, stderr=subprocess.PIPE) as worker:
        worker.send(*(signing(act="print", unknown="x", msg=message) for message in messages))
        worker.stdin.close()
        assert [read_frame(worker.stdout) for _ in messages] == [{"status": b"ok", "sig": m} for m in messages]
        assert worker.stdout.read() == b""
        assert worker.stderr.read().count(b"noise\n") == len(messages)
        assert worker.wait() == 0


def test_a_message_larger_than_any_buffer_arrives_whole(worker):
    message = bytes(range(251)) * 70_000
    assert worker(msg=message)["sig"] == message


def test_a_reply_is_sent_while_the_next_request_is_incomplete(worker):
    worker.send(signing(), signing()[:9])
    assert read_frame(worker.stdout)["status"] == b"ok"


def test_the_reply_to_a_slow_call_is_sent_before_the_next_call(worker):
    worker.send(signing(act="sleep"), signing(act="die"))
    assert read_frame(worker.stdout)["sig"] == MESSAGE
    assert worker.wait() == 9


@pytest.mark.parametrize(
    "sent",
    [signing()[:-1], struct.pack("<I", 2**31), struct.pack("<IBcI", 6, 1, b"a", 2**32 - 1), b"\2\0\0\0\7a"],
    ids=["cut-short", "huge", "long-value", "long-name"],
)
def test_a_broken_frame_ends_the_worker_with_a_message_and_no_reply(command, sent):
    with Worker(command, stderr=subprocess.PIPE) as worker:
        replies, errors = worker.communicate(sent)
        assert (worker.returncode, replies) == (1, b"")
        assert b"error" in errors.lower() or b"Exception" in errors


def test_each_result_has_its_status_and_its_requests_id(worker):
    statuses = {"none": b"ok", "refuse": b"refused", "bad-key": b"refused", "own-error": b"error"}
    for act, status in statuses.items():
        reply = worker(act=act, id=41)
        assert (reply["status"], reply["id"]) == (status, b"41")
        assert reply.keys() == {"status", "id", "sig" if status == b"ok" else "reason"}
    assert worker(act="unsupported") == {"status": b"unsupported", "reason": b"not here", "route": b"rng"}


@only(*WITH_EXCEPTIONS)
def test_a_wrong_use_of_the_library_is_no_refusal(worker):
    assert [worker(act=act)["status"] for act in ("misuse", "no-result")] == [b"error", b"error"]


@only("go", "rust")
def test_a_panic_is_a_crash_and_another_set_is_unsupported(worker):
    assert worker(set="ML-DSA-87")["status"] == b"unsupported"
    assert worker(act="panic") is None
    assert worker.wait() != 0


def test_an_unknown_operation_or_measure_is_unsupported(worker):
    for fields in (
        {"op": "handshake"},
        {"op": "version"},
        {"op": "__init__"},
        {"op": "constructor"},
        {"measure": "cycles"},
        {"measure": "cycles", "repeat": 2},
        {"measure": "cycles", "repeat": 2, "threads": 2},
        {"measure": "cycles", "repeat": 2, "act": "bad-key"},
    ):
        reply = worker(**fields)
        assert reply["status"] == b"unsupported", fields
        assert fields.get("op", "cycles").encode() in reply["reason"]


def test_a_changed_input_is_named(worker):
    assert worker(act="wipe", sk=b"key")["changed"] == b"sk"


def test_vary_counts_up_in_the_message_and_is_no_change(worker):
    first = 2**63 + 5
    assert worker(repeat=3, vary=first) == {"status": b"ok", "sig": struct.pack("<Q", first + 2) + b"89"}


def test_a_repeat_gives_the_last_result_or_the_first_refusal(worker):
    assert worker(act="count", repeat=7)["sig"] == b"7"
    assert worker(act="refuse-second", repeat=3)["status"] == b"refused"


def test_a_repeat_that_cannot_be_made_is_an_error(worker):
    for fields in {"repeat": 0}, {"repeat": "many"}, {"repeat": 3, "vary": 0, "msg": b"short"}:
        assert worker(**fields)["status"] == b"error", fields


def test_clocks_cover_the_calls(worker):
    timed = worker(act="sleep", repeat=2, measure="time")
    counters = {"cpu-ns", "queued-ns", "helpers-cpu-ns", "helpers-queued-ns"}
    assert timed.keys() == {"status", "sig", "ns", *counters} and int(timed["ns"]) > 40e6
    assert all(timed[name].isdigit() for name in counters) and 0 < int(timed["cpu-ns"]) < int(timed["ns"])
    lapped = worker(act="sleep", repeat=2, measure="laps")
    assert min(struct.unpack("<2Q", lapped["laps"])) > 20e6 and len(lapped["queued-laps"]) == 16


def test_heap_is_that_of_one_call(worker):
    assert 950_000 < int(worker(act="allocate", repeat=4, measure="memory")["heap"]) < 1_100_000
    assert int(worker(repeat=4, measure="memory")["heap"]) < 20_000


@only(*WITHOUT_COLLECTOR)
def test_the_stack_is_that_of_the_call(worker):
    assert 100_000 <= int(worker(act="recurse", repeat=2, measure="memory")["stack"]) < 110_000
    assert int(worker(repeat=2, measure="memory")["stack"]) < 10_000


def test_a_leak_is_counted_for_each_call_unless_there_is_a_collector(worker, language):
    leak = functools.partial(worker, repeat=9, measure="leak")
    if language not in WITHOUT_COLLECTOR:
        assert leak()["status"] == b"unsupported"
        return
    for act, status in ("leak", b"ok"), ("leak-and-refuse", b"refused"):
        reply = leak(act=act)
        assert reply["status"] == status and 1000 <= int(reply["leaked"]) <= 1024
    assert [leak(act=act)["leaked"] for act in ("allocate", "refuse", "bad-key")] == [b"0"] * 3


@only(*(language for language in LANGUAGES if language != "javascript"))
def test_threads_count_the_different_results(worker):
    assert worker(threads=3, repeat=2) == {"status": b"ok", "sig": MESSAGE, "distinct": b"1"}
    assert worker(act="count", threads=4, repeat=5)["distinct"] == b"20"
    mixed = worker(act="refuse-second", threads=3, repeat=2)
    assert (mixed["status"], mixed["distinct"]) == (b"refused", b"2")


def test_each_session_keeps_its_own_state_until_it_ends(worker):
    def append(session, msg):
        return worker(act="append", session=session, msg=msg)["sig"]

    assert worker.hello["sessions"] == b"1"
    assert [append(1, "a"), append(2, "b"), append(1, "c")] == [b"a", b"b", b"ac"]
    assert worker(act="refuse", session=1)["status"] == b"refused"
    assert (append(1, "d"), worker(act="ended")["sig"]) == (b"acd", b"0")
    # The third was never opened, and the first ends only once.
    assert [worker.end(session) for session in (1, 3, 1)] == [{"status": b"ok", "id": b"5"}] * 3
    assert worker(act="ended")["sig"] == b"1"
    assert [append(1, "e"), append(2, "f")] == [b"e", b"bf"]


def test_a_refusal_keeps_only_its_data_and_only_in_a_session(worker):
    reply = worker(act="alert", session=1)
    assert reply.keys() == {"status", "reason", "data"}
    assert (reply["status"], reply["data"]) == (b"refused", MESSAGE)
    assert worker(act="bad-key", session=1).keys() == worker(act="alert").keys() == {"status", "reason"}


def test_sessions_are_only_for_an_adapter_that_declares_them(command):
    with Worker([*command, "no-sessions"]) as worker:
        assert "sessions" not in worker.hello
        assert [worker(session=1)["status"], worker()["status"]] == [b"unsupported", b"ok"]
