"""Every check can fail: each broken worker gives the right class on the right case, and the run finishes."""

import json
import os
import signal

import pytest
from conftest import broken

EXCHANGES = ("--profile", "selected", "--suite", "interop", "--set", "ML-DSA-44", "--cases", 5)
GUILTY = "interop/ML-DSA-44/broken>reference/2"


def failures(result):
    return {record["id"]: record["class"] for record in result.having(outcome="FAIL")}


@pytest.mark.parametrize(
    ("fault", "expected", "words", "options"),
    [
        ("crash", "CRASH", "SIGSEGV; it wrote: last words", ()),
        ("exit", "CRASH", "exited with status 0", ()),
        ("exit-143", "CRASH", "exited with status 143", ()),
        ("hang", "TIMEOUT", "no answer", ("--timeout", 1.5)),
        ("garbage", "ADAPTER_ERROR", "other than a frame", ()),
        ("short-garbage", "ADAPTER_ERROR", "other than a frame", ()),
        ("huge-reply", "ADAPTER_ERROR", "128 MiB", ()),
        ("flood", "ADAPTER_ERROR", "no status", ()),
        ("error-flood", "ADAPTER_ERROR", "64 MiB of errors", ()),
        ("memory", "CRASH", "memory limit of 100 MiB", ("--memory", 100)),
        ("no-output", "ADAPTER_ERROR", "sent no sig", ()),
        ("changed-input", "MISBEHAVED", "changed its input msg", ()),
    ],
)
def test_only_the_guilty_case_fails(pqtrial, fault, expected, words, options):
    result = pqtrial.run("--impl", broken(fault), *EXCHANGES, *options)
    assert result.code == 1
    assert failures(result) == {GUILTY: expected}
    assert words in result.having(id=GUILTY)[0]["reason"]
    assert len(result.having(outcome="PASS")) == 9
    assert pqtrial("verify", result.out).code == 0


WITH_AND_WITHOUT_IDS = pytest.mark.parametrize("kind", ["", "no-id+"])


@WITH_AND_WITHOUT_IDS
@pytest.mark.parametrize(("fault", "words"), [("extra", "more replies than"), ("dropped", "without a reply")])
def test_a_reply_too_many_or_too_few_fails_only_its_own_case(pqtrial, kind, fault, words):
    result = pqtrial.run("--impl", broken(kind + fault), *EXCHANGES, "--timeout", 2)
    assert failures(result) == {GUILTY: "ADAPTER_ERROR"}
    assert words in result.having(id=GUILTY)[0]["reason"]
    assert len(result.having(outcome="PASS")) == 9
    assert pqtrial("verify", result.out).code == 0


@WITH_AND_WITHOUT_IDS
@pytest.mark.parametrize("fault", ["extra-once", "dropped-once"])
def test_one_that_no_request_reproduces_is_the_adapters_error(pqtrial, tmp_path, kind, fault):
    result = pqtrial.run("--impl", broken(kind + fault, tmp_path / "state"), *EXCHANGES, "--timeout", 2)
    assert [(r["class"], r["impls"]) for r in result.having(outcome="FAIL")] == [("ADAPTER_ERROR", ["broken"])]
    assert len(result.having(outcome="PASS")) == 10


@WITH_AND_WITHOUT_IDS
def test_a_crash_does_not_hide_an_extra_reply(pqtrial, kind):
    result = pqtrial.run("--impl", broken(kind + "extra-and-crash"), *EXCHANGES)
    assert failures(result) == {GUILTY: "ADAPTER_ERROR", GUILTY[:-1] + "3": "CRASH"}


@WITH_AND_WITHOUT_IDS
def test_an_adapter_that_keeps_losing_step_ends_the_run(pqtrial, kind):
    result = pqtrial.run("--impl", broken(kind + "extra-always"), *EXCHANGES[:-1], 20)
    assert (result.code, "one reply to each request" in result.stderr) == (3, True)
    assert set(failures(result).values()) <= {"ADAPTER_ERROR"}


@pytest.mark.parametrize("fault", ["always-true", "stays", "fails-at-exit", "prints-at-exit"])
def test_counting_replies_changes_no_record_of_an_adapter_without_ids(pqtrial, fault):
    options = ("--profile", "selected", "--set", "ML-DSA-44", "--cases", 2, "--timeout", 1)
    counted, plain = (pqtrial.run("--impl", broken(each), *options) for each in ("no-id+" + fault, "always-true"))
    assert (counted.code, counted.records) == (1, plain.records)


@pytest.mark.parametrize(("fault", "expected"), [("crash", "CRASH"), ("exit", "CRASH"), ("hang", "TIMEOUT")])
def test_a_library_is_still_blamed_behind_an_adapter_without_ids(pqtrial, fault, expected):
    result = pqtrial.run("--impl", broken("no-id+" + fault), *EXCHANGES, "--timeout", 1.5)
    assert failures(result) == {GUILTY: expected}


def test_a_wrong_byte_is_a_vector_mismatch(pqtrial, tmp_path):
    prompt = {"vsId": 1, "algorithm": "ML-KEM", "mode": "keyGen", "revision": "FIPS203"}
    test = {"tcId": 7, "d": "11" * 32, "z": "22" * 32}
    prompt["testGroups"] = [{"tgId": 3, "testType": "AFT", "parameterSet": "ML-KEM-512", "tests": [test]}]
    (tmp_path / "prompt.json").write_text(json.dumps(prompt))
    assert pqtrial("acvp", "answer", "prompt.json", "--impl", "reference", "--out", "answer.json").code == 0
    test.update(json.loads((tmp_path / "answer.json").read_text())["testGroups"][0]["tests"][0])
    (tmp_path / "projection.json").write_text(json.dumps(prompt))

    options = ("--suite", "vectors", "--vectors", "projection.json")
    result = pqtrial.run("--impl", broken("wrong-byte"), "--impl", "reference", *options)
    assert [(r["impls"], r.get("class")) for r in result.records] == [
        (["broken"], "VECTOR_MISMATCH"),
        (["reference"], None),
    ]


def test_an_always_true_verifier_fails_every_mutation(pqtrial):
    result = pqtrial.run("--impl", broken("always-true"), "--profile", "selected", "--set", "ML-DSA-44", "--cases", 2)
    assert [record["class"] for record in result.having(suite="mutation")] == ["ACCEPTED_INVALID"] * 12
    assert len(result.having(suite="interop", outcome="PASS")) == 4


def test_an_always_false_verifier_gets_no_credit_for_refusing(pqtrial):
    result = pqtrial.run(
        "--impl", broken("always-false"), "--profile", "quick", "--suite", "mutation", "--set", "ML-DSA-44"
    )
    assert failures(result) == {"mutation/ML-DSA-44/broken/sig/unchanged": "REJECTED_VALID"}
    assert result.having(id="mutation/ML-DSA-44/broken/sig/first")[0]["outcome"] == "NOT_APPLICABLE"


@pytest.mark.parametrize(
    ("fault", "expected"), [("unstable-secret", "MISBEHAVED"), ("real-secret", "ACCEPTED_INVALID")]
)
def test_a_changed_ciphertext_must_give_another_stable_secret(pqtrial, fault, expected):
    result = pqtrial.run("--impl", broken(fault), "--profile", "selected", "--suite", "mutation", "--set", "ML-KEM-512")
    assert [record["class"] for record in result.records] == [expected] * 3


def test_an_encoding_that_only_agrees_with_itself(pqtrial):
    twins = ("--impl", broken("own-encoding", label="a"), "--impl", broken("own-encoding", label="b"))
    result = pqtrial.run(*twins, "--impl", "reference", *EXCHANGES)
    assert len(result.records) == 30
    for record in result.records:
        assert record.get("class") == ("INTEROP_FAILURE" if "reference" in record["impls"] else None)


def test_a_crash_that_no_request_reproduces_is_still_a_failure(pqtrial, tmp_path):
    result = pqtrial.run("--impl", broken("crash-once", tmp_path / "state"), *EXCHANGES)
    (failure,) = result.having(outcome="FAIL")
    assert (failure["class"], failure["impls"]) == ("CRASH", ["broken"])
    assert "SIGABRT" in failure["reason"]
    assert len(result.having(outcome="PASS")) == 10
    assert pqtrial("verify", result.out).code == 0


def test_a_kill_from_outside_is_noted_and_changes_no_record(pqtrial, tmp_path):
    killed, calm = (pqtrial.run("--impl", broken("killed-once", tmp_path / "state"), *EXCHANGES) for _ in range(2))
    assert (killed.code, calm.code) == (0, 0)
    assert killed.records == calm.records
    assert json.loads((killed.out / "measurements.jsonl").read_text())["kind"] == "interruption"
    assert "SIGKILL" in killed.stderr


@pytest.mark.parametrize(("status", "code"), [(129, 0), (130, 0), (137, 0), (143, 0), (1, 1), (134, 1), (139, 1)])
def test_a_status_that_stands_for_a_signal_from_outside_is_no_crash(pqtrial, tmp_path, status, code):
    result = pqtrial.run("--impl", broken(f"exit-once-{status}", tmp_path / "state"), *EXCHANGES)
    assert (result.code, list(failures(result).values())) == (code, ["CRASH"] * code)
    assert ("from outside" in result.stderr) == (code == 0)
    assert len(result.having(outcome="PASS")) == 10


@pytest.mark.parametrize("streams", [(0,), (1,), (2,), (0, 1, 2)])
def test_closed_standard_streams_change_nothing(pqtrial, streams):
    def close():
        for stream in streams:
            os.close(stream)

    closed, usual = (pqtrial.run("--impl", broken("none"), *EXCHANGES, preexec_fn=first) for first in (close, None))
    assert (closed.code, closed.records) == (0, usual.records)
    assert pqtrial("verify", closed.out).code == 0


def test_a_kill_is_known_for_one_under_a_parent_that_ignores_its_children(pqtrial, tmp_path):
    options = ("--impl", broken("killed-once", tmp_path / "state"), *EXCHANGES)
    result = pqtrial.run(*options, preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert (result.code, "SIGKILL" in result.stderr) == (0, True)


@pytest.mark.parametrize(("fault", "expected"), [("always-crash", "CRASH"), ("always-hang", "TIMEOUT")])
def test_a_worker_that_never_answers_is_given_up(pqtrial, fault, expected):
    options = ("--profile", "selected", "--suite", "interop", "--set", "ML-KEM", "--timeout", 1)
    result = pqtrial.run("--impl", broken(fault), *options)
    assert [record["class"] for record in result.records] == [expected] * 600
    assert sum(record["reason"].startswith("not sent") for record in result.records) > 500


def test_a_run_in_which_no_case_applied_does_not_pass(pqtrial):
    result = pqtrial.run("--impl", broken("unsupported"), *EXCHANGES)
    assert result.code == 3
    assert "no case applied" in result.stderr
    assert {record["reason"] for record in result.records} == {"not today"}


def test_doctor_names_what_is_wrong(pqtrial):
    assert pqtrial("doctor", "--impl", broken("none")).code == 0
    result = pqtrial("doctor", "--impl", broken("always-true"))
    assert result.code == 1
    assert "ML-DSA refusal: verify accepted the input" in result.stdout
    assert "ML-KEM" not in result.stdout


def test_unknown_names_in_a_hello_or_a_reply_are_passed_over(pqtrial):
    result = pqtrial("doctor", "--impl", broken("unknown-names"))
    assert result.code == 0
    assert "this pqtrial does not know them: HQC-1, ML-KEM teleport" in result.stdout


def test_a_breach_that_no_request_reproduces_does_not_quote_a_users_key(pqtrial, tmp_path):
    seed = bytes(range(100, 132))
    (tmp_path / "key.der").write_bytes(bytes.fromhex("3034020100300b060960864801650304031104228020") + seed)
    result = pqtrial.bundled("replay", "key.der", "--impl", broken("quotes-key-once", tmp_path / "state"))
    assert [record["class"] for record in result.having(outcome="FAIL")] == ["ADAPTER_ERROR"]
    written = result.text.encode() + b"".join(file.read_bytes() for file in result.out.iterdir())
    assert seed[:16].hex().encode() not in written
