"""What only the C and C++ SDK has; liboqs, PQMagic and ACVP module wrappers."""

import shlex
import signal
import struct
import subprocess
import sys

import pytest
from conftest import BUILD, ROOT
from native.wire import talk

WORKERS = BUILD / "libexec" / "pqtrial"
FAKE = BUILD / "sdk_fake_c"
LATTICE = "ML-KEM-*,ML-DSA-*"
MESSAGE = b"0123456789"


def probe(act, **fields):
    process, _, (reply,) = talk([FAKE], {"op": "sign", "act": act, "msg": MESSAGE, **fields})
    assert process.returncode == 0
    return reply


def test_a_c_adapter_that_prepares_parses_outside_and_may_print_as_it_starts():
    process, hello, _ = talk([FAKE])
    assert (hello["parsing"], process.stderr) == (b"outside", b"starting\n")


@pytest.mark.parametrize("act", ["overread", "overwrite"])
@pytest.mark.parametrize("size", [0, 33, 65536])
def test_one_byte_past_a_buffer_stops_the_worker(act, size):
    process, _, replies = talk([FAKE], {"op": "sign", "act": act, "msg": bytes(size)})
    assert process.returncode != 0
    assert not replies


def test_an_earlier_answer_does_not_stand_in_for_an_unwritten_one():
    _, _, replies = talk([FAKE], {"op": "sign", "msg": MESSAGE}, {"op": "sign", "act": "unwritten", "msg": MESSAGE})
    assert [reply["sig"] for reply in replies] == [MESSAGE, b"\xa5" * len(MESSAGE)]


def test_a_change_to_a_varied_message_is_named():
    assert probe("change", repeat=3, vary=1)["changed"] == b"msg"


def test_the_harness_s_own_checks_are_not_refusals():
    assert probe("exact")["status"] == b"unsupported"
    assert probe("exact", msg=b"1234")["status"] == b"ok"
    assert talk([FAKE], {"op": "sign"})[2] == [{"status": b"error", "reason": b"the request has no msg"}]


def test_m_prime():
    assert probe("frame", interface="pure", ctx=b"ab") == {
        "status": b"ok",
        "route": b"framed",
        "sig": b"\0\2ab" + MESSAGE,
    }
    assert probe("frame", interface="prehash", ctx=b"", oid=b"O", digest=b"D")["sig"] == b"\1\0OD"
    assert probe("frame", interface="internal") == {"status": b"ok", "route": b"internal", "sig": MESSAGE}
    assert probe("frame", interface="pure", ctx=bytes(256))["status"] == b"unsupported"


def test_given_randomness_comes_first_and_must_all_be_drawn():
    first, second = probe("draw")["sig"], probe("draw")["sig"]
    assert first[:10] == second[:10] == MESSAGE
    assert first != second
    assert probe("draw", msg=bytes(33))["status"] == b"unsupported"


def test_the_sdk_adds_no_heap_and_little_stack():
    idle = probe("none", repeat=2, measure="memory")
    assert idle["heap"] == b"0"
    assert int(idle["stack"]) < 2000


def test_the_c_example_agrees_with_the_reference(pqtrial, peers, tmp_path):
    library = peers("pqmagic")
    source = ROOT / "examples" / "c-adapter" / "adapter.c"
    strict = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    subprocess.run(["cc", *strict, "-c", f"-I{ROOT}/adapters/native/sdk", source], cwd=tmp_path, check=True)
    link = ["adapter.o", BUILD / "libpqtrial_adapter.a", library, f"-Wl,-rpath,{library.parent}"]
    subprocess.run(["c++", "-pthread", "-o", "adapter", *link], cwd=tmp_path, check=True)
    result = pqtrial.run("--impl", "mine=exec:./adapter", "--suite", "interop", "--profile", "quick")
    assert result.code == 0, result
    assert result.having(outcome="PASS", impls=["mine", "reference"])
    assert result.having(outcome="PASS", impls=["reference", "mine"])
    assert str(library.resolve()) in str(result.plan)


@pytest.mark.parametrize("peer", ["liboqs", "pqmagic"])
def test_a_peer_passes_every_vector_that_it_can_take(pqtrial, peers, vectors, peer):
    peers(peer)
    arguments = ["--suite", "vectors", "--set", LATTICE, "--vectors", vectors / "acvp-v1.1.0.40"]
    result = pqtrial.run("--impl", peer, *arguments)
    assert result.code == 0, result
    assert len(result.records) == 855
    # Those with a prehash or an external mu, and the encapsulation keys that are too long for a call with no length.
    assert len(result.having(outcome="NOT_APPLICABLE")) == 270 + 15


@pytest.mark.parametrize("peer", ["liboqs", "pqmagic", "pqmagic-sm3"])
def test_every_set_that_has_no_reference_makes_a_round_trip(peers, peer):
    worker = [WORKERS / "pqtrial-native", peer, peers(peer)]
    sets = [s for s in talk(worker)[1]["set"].split() if peer.endswith("sm3") or not s.startswith((b"ML-", b"SLH-"))]
    assert len(sets) == {"liboqs": 4, "pqmagic": 7, "pqmagic-sm3": 13}[peer]
    for name in sets:
        keys, other = talk(worker, *[{"op": "keygen", "set": name}] * 2)[2]
        assert keys["pk"] != other["pk"]
        if b"DSA" in name or b"Sig" in name or b"Falcon" in name:
            message = {"set": name, "interface": "pure", "msg": MESSAGE, "ctx": b""}
            (signed,) = talk(worker, {"op": "sign", "sk": keys["sk"], **message})[2]
            checks = [{"op": "verify", "pk": k["pk"], "sig": signed["sig"], **message} for k in (keys, other)]
            assert [reply["status"] for reply in talk(worker, *checks)[2]] == [b"ok", b"refused"]
        else:
            (sent,) = talk(worker, {"op": "encaps", "set": name, "pk": keys["pk"]})[2]
            (received,) = talk(worker, {"op": "decaps", "set": name, "sk": keys["sk"], "ct": sent["ct"]})[2]
            assert received["ss"] == sent["ss"]


def test_liboqs_is_seeded_only_when_asked(peers):
    worker = [WORKERS / "pqtrial-native", "liboqs", peers("liboqs")]
    seeded = {"op": "keygen", "set": "ML-DSA-44", "seed": bytes(32)}
    replies = talk(worker, seeded, {"op": "keygen", "set": "ML-DSA-44"}, seeded)[2]
    assert [reply.get("route") for reply in replies] == [b"rng", None, b"rng"]
    assert replies[0]["pk"] == replies[2]["pk"] != replies[1]["pk"]


def test_a_framed_message_is_varied_too(peers):
    worker = [WORKERS / "pqtrial-native", "pqmagic", peers("pqmagic")]
    (keys,) = talk(worker, {"op": "keygen", "set": "ML-DSA-44"})[2]
    sign = {"op": "sign", "set": "ML-DSA-44", "sk": keys["sk"], "interface": "pure", "ctx": b"c", "rnd": bytes(32)}
    last_message = struct.pack("<Q", 7) + MESSAGE[8:]
    varied, plain = talk(worker, {**sign, "msg": MESSAGE, "repeat": 3, "vary": 5}, {**sign, "msg": last_message})[2]
    assert varied == plain
    assert plain["route"] == b"framed"


def test_pqmagic_s_slh_dsa_is_the_internal_interface(peers):
    workers = [WORKERS / "pqtrial-native", "pqmagic", peers("pqmagic")], [WORKERS / "pqtrial-reference"]
    common = {"set": "SLH-DSA-SHA2-128f", "msg": MESSAGE, "ctx": b""}
    keys, expected = (talk(worker, {"op": "keygen", "seed": bytes(range(48)), **common})[2][0] for worker in workers)
    assert keys["sk"] == expected["sk"]
    for randomness in {"deterministic": 1}, {"rnd": bytes(range(16))}:
        requests = [
            {"op": "sign", "sk": keys["sk"], "interface": i, **common, **randomness} for i in ("pure", "internal")
        ]
        theirs, (pure, internal) = ([reply["sig"] for reply in talk(worker, *requests)[2]] for worker in workers)
        assert theirs == [internal, internal] != [pure, internal]


@pytest.mark.parametrize(
    ("name", "given", "complaint"),
    [
        ("pqmagic", "pqmagic-sm3", "built with SM3"),
        ("pqmagic-sm3", "pqmagic", "built with SHAKE"),
        ("liboqs", "pqmagic", "has no symbol OQS_init"),
        ("pqmagic", "liboqs", "has no symbol pqmagic_ml_kem_768_std_keypair"),
    ],
)
def test_the_wrong_library_is_named_as_such(pqtrial, peers, name, given, complaint):
    result = pqtrial.run("--impl", f"{name}:{peers(given)}", "--suite", "interop")
    assert result.code == 3
    assert complaint in result.stderr


def test_a_file_that_is_not_a_library(pqtrial):
    result = pqtrial.run("--impl", f"liboqs:{__file__}", "--suite", "interop")
    assert result.code == 3
    assert "as a shared library" in result.stderr


def script(folder, line):
    path = folder / "wrapper"
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)
    return path


def mock_wrapper(folder, dialect):
    words = [sys.executable, ROOT / "tests/e2e/native/mock_wrapper.py", dialect, WORKERS / "pqtrial-reference"]
    return script(folder, "exec " + shlex.join(map(str, words)))


@pytest.mark.parametrize(
    ("dialect", "interfaces"),
    [
        ("boringssl", "pure internal mu"),
        ("boringssl-2024", "pure internal"),
        ("go", "pure mu"),
        ("aws-lc", "pure internal mu"),
        ("aws-lc-2025", "pure internal mu"),
    ],
)
def test_each_dialect_gives_the_reference_s_answers(tmp_path, dialect, interfaces):
    reference = [WORKERS / "pqtrial-reference"]
    requests = []

    def add(**request):
        requests.append(request)
        return talk(reference, request)[2][0]

    kem = "ML-KEM-768"
    keys = add(op="keygen", set=kem, seed=bytes(range(64)))
    ct = add(op="encaps", set=kem, pk=keys["pk"], m=bytes(range(32)))["ct"]
    # This one ends the wrapper, with answers before it and requests behind it.
    assert add(op="decaps", set=kem, sk=keys["sk"], ct=ct[1:])["status"] == b"refused"
    add(op="decaps", set=kem, sk=keys["sk"], ct=ct)
    add(op="check", set=kem, sk=keys["sk"])
    add(op="check", set=kem, pk=b"\xff" * len(keys["pk"]))
    signers = [("ML-DSA-44", 32, 32, interfaces), ("SLH-DSA-SHA2-128f", 48, 16, "internal")]
    for name, seed_size, rnd_size, offered in signers[: 1 + dialect.startswith("boringssl")]:
        keys = add(op="keygen", set=name, seed=bytes(range(seed_size)))
        for interface in offered.split():
            message = {"pure": {"msg": MESSAGE, "ctx": b"c"}, "internal": {"msg": MESSAGE}, "mu": {"mu": bytes(64)}}
            common = {"set": name, "interface": interface, **message[interface]}
            add(op="sign", sk=keys["sk"], deterministic=1, **common)
            sig = add(op="sign", sk=keys["sk"], rnd=bytes(range(rnd_size)), **common)["sig"]
            add(op="verify", pk=keys["pk"], sig=sig, **common)
            add(op="verify", pk=keys["pk"], sig=sig[::-1], **common)

    def essence(replies):
        return [{name: value for name, value in r.items() if name not in ("route", "reason")} for r in replies]

    process, hello, replies = talk([WORKERS / "pqtrial-modulewrapper", mock_wrapper(tmp_path, dialect)], *requests)
    assert process.returncode == 0
    assert essence(replies) == essence(talk(reference, *requests)[2])
    declared = {i for i in ("pure", "internal", "mu", "prehash") if f"ML-DSA {i}".encode() in hello["can"]}
    assert declared == set(interfaces.split())


def test_a_long_pipeline_survives_restarts(tmp_path):
    seed = {"op": "keygen", "set": "ML-KEM-768", "seed": bytes(64)}
    (keys,) = talk([WORKERS / "pqtrial-reference"], seed)[2]
    good = {"op": "decaps", "set": "ML-KEM-768", "sk": keys["sk"], "ct": bytes(1088)}
    round_of_requests = [good] * 400 + [{**good, "ct": b""}, {**seed, "seed": b"short"}]
    replies = talk([WORKERS / "pqtrial-modulewrapper", mock_wrapper(tmp_path, "boringssl")], *round_of_requests * 3)[2]
    assert [reply["status"] for reply in replies] == ([b"ok"] * 400 + [b"refused", b"unsupported"]) * 3


@pytest.mark.parametrize(("message", "code"), [(b"segfault", -signal.SIGSEGV), (b"panic", 2)])
def test_a_wrapper_s_crash_is_not_a_refusal(tmp_path, message, code):
    verify = {"op": "verify", "set": "ML-DSA-44", "interface": "pure", "pk": bytes(1312), "ctx": b"", "sig": b""}
    worker = [WORKERS / "pqtrial-modulewrapper", mock_wrapper(tmp_path, "go")]
    process, _, replies = talk(worker, {**verify, "msg": MESSAGE}, {**verify, "msg": message})
    assert process.returncode == code
    assert replies == [{"status": b"refused"}]


def test_a_wrapper_stands_trial(pqtrial, tmp_path):
    wrapper = mock_wrapper(tmp_path, "aws-lc")
    result = pqtrial.run("--impl", f"modulewrapper:{wrapper}", "--suite", "interop", "--profile", "quick")
    assert result.code == 0, result
    assert {record["set"] for record in result.having(outcome="PASS")} == {"ML-KEM-768", "ML-DSA-44"}


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("exit 4", "exited with status 4 when asked for getConfig"),
        ("echo usage: wrapper FILE", "not a reply"),
        (r"printf '\1\0\0\0\2\0\0\0{['", "not a JSON array"),
        (r"printf '\1\0\0\0\2\0\0\0[]'", "lists no set"),
    ],
)
def test_a_program_that_is_not_a_wrapper(pqtrial, tmp_path, line, complaint):
    result = pqtrial.run("--impl", f"modulewrapper:{script(tmp_path, line)}", "--suite", "interop")
    assert result.code == 3
    assert complaint in result.stderr
