"""The answers of `run`, `compare`, `replay` and `diff` where counts of FAIL would give another."""

import base64
import json
import os
import shlex
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from answers import CANNOT_SAY, NO, YES, answer, diff_answer, planted
from conftest import ROOT
from key_files import REFERENCE, Key, careless, flipped, pem, write
from vector_files import cases, kem_keygen, projection, save, signatures
from vector_files import flipped as flipped_hex

KEM = ("--profile", "quick", "--set", "ML-KEM-512")
DSA = ("--profile", "quick", "--set", "ML-DSA-44")
BOTH = ("--profile", "quick", "--set", "ML-KEM-512,ML-DSA-44")

REDUCED = """
import subprocess, sys
sys.path.insert(0, {tests!r})
from native.wire import frame, read_frame
inner = subprocess.Popen([{reference!r}], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
read_frame(inner.stdout)
body = b"".join(frame({{name: value}})[4:] for name, value in [("protocol", 1), ("library", "reduced"), *{hello!r}])
sys.stdout.buffer.write(len(body).to_bytes(4, "little") + body)
sys.stdout.flush()
while request := read_frame(sys.stdin.buffer):
    inner.stdin.write(frame(request))
    inner.stdin.flush()
    reply = read_frame(inner.stdout)
    if request["op"].decode() in {spoils!r} and "ss" in reply:
        reply["ss"] = bytes(32)
    sys.stdout.buffer.write(frame(reply))
    sys.stdout.flush()
"""


def reduced(folder, name, *features, cannot=(), spoils=()):
    """The reference, with a hello that offers only this set and these features."""
    hello = [("set", name), *(("can", f"{name[:6]} {feature}") for feature in features)]
    hello += [("cannot", subject) for subject in cannot]
    script = folder / "reduced.py"
    script.write_text(
        REDUCED.format(tests=str(ROOT / "tests/e2e"), reference=str(REFERENCE), hello=hello, spoils=spoils)
    )
    return f"small=exec:{shlex.join([sys.executable, '-S', str(script)])}"


def test_a_library_to_which_no_case_applies_has_not_passed_beside_another(pqtrial, tmp_path):
    result = pqtrial.run("--impl", reduced(tmp_path, "ML-DSA-44", "pure"), "--impl", "reference", *KEM)
    assert "no case applied to small" in answer(pqtrial, result, CANNOT_SAY)["answer"]


@pytest.mark.parametrize("keep", ["all", "findings"])
@pytest.mark.parametrize("behaviour", ["unsupported", "unsupported-if-valid"])
def test_an_operation_that_is_declared_must_be_answered(pqtrial, behaviour, keep):
    result = pqtrial.run("--impl", planted("decaps", behaviour), "--impl", "reference", *BOTH, "--keep", keep)
    assert "mine was never tested in decapsulation for ML-KEM-512" in answer(pqtrial, result, CANNOT_SAY)["answer"]


@pytest.mark.parametrize(
    ("op", "behaviour", "name", "status"),
    [
        ("verify", "unsupported-if-invalid", "ML-DSA-44", CANNOT_SAY),
        ("check", "unsupported-if-invalid", "ML-KEM-512", CANNOT_SAY),
        ("sign", "unsupported-if-pure", "ML-DSA-44", CANNOT_SAY),
        ("verify", "accepts-with-prehash", "SLH-DSA-SHA2-128f", NO),
        ("verify", "accepts-with-spki", "ML-DSA-44", NO),
        ("decaps", "ignores-z", "ML-KEM-512", NO),
    ],
)
def test_a_fault_in_one_way_of_calling_is_no_yes(pqtrial, op, behaviour, name, status):
    options = ("--profile", "quick", "--set", name)
    answer(pqtrial, pqtrial.run("--impl", planted(op, behaviour), *options), status)
    answer(pqtrial, pqtrial.bundled("compare", "reference", planted(op, behaviour), *options), status)


def test_only_the_merge_of_shards_knows_what_was_tested(pqtrial):
    impl = planted("decaps", "unsupported")
    shards = [pqtrial.run("--impl", impl, *KEM, "--keep", "findings", "--shard", f"{i}/2") for i in (1, 2)]
    assert "for shard 1 of 2 only" in answer(pqtrial, shards[0], YES)["answer"]
    answer(pqtrial, pqtrial.bundled("merge", *(shard.out for shard in shards)), CANNOT_SAY)


def test_a_yes_states_its_scope(pqtrial, tmp_path):
    verifier = reduced(tmp_path, "ML-DSA-44", "pure", "context")
    alone = answer(pqtrial, pqtrial.run("--impl", verifier, *BOTH), YES)
    assert alone["answer"].startswith("Passed, for ML-DSA-44 verification only, with no vectors: ")
    beside = answer(pqtrial, pqtrial.run("--impl", verifier, "--impl", "reference", *DSA), YES)
    assert "(small for ML-DSA-44 verification only)" in beside["answer"]
    narrowed = answer(pqtrial, pqtrial.run("--impl", "reference", *KEM, "--suite", "mutation"), YES)
    assert narrowed["answer"].startswith("Passed, for ML-KEM-512 decapsulation only: ")


def test_a_hello_may_rule_out_an_operation(pqtrial, tmp_path):
    impl = reduced(tmp_path, "ML-DSA-44", "keygen-seed", "key-expanded", "pure", cannot=["ML-DSA sign: not built"])
    summary = answer(pqtrial, pqtrial.run("--impl", impl, *DSA), YES)
    assert "key generation and verification only" in summary["answer"]
    assert "not built" in {gap["reason"] for gap in summary["not_applicable"]}


def test_the_selected_profile_needs_its_vectors(pqtrial, tmp_path):
    selected = ("--impl", "reference", "--profile", "selected", "--set", "ML-KEM-512")
    empty = {"PQTRIAL_CACHE": tmp_path / "cache"}
    assert "vectors fetch" in answer(pqtrial, pqtrial.run(*selected, env=empty), CANNOT_SAY)["answer"]
    answer(pqtrial, pqtrial.run(*selected, "--suite", "mutation", env=empty), YES)
    other_family = save(tmp_path / "dsa.json", list(signatures(pqtrial)))
    answer(pqtrial, pqtrial.run(*selected, "--vectors", other_family), CANNOT_SAY)


def test_wrong_expected_results_are_the_files_finding(pqtrial, tmp_path):
    keygen, (signing, verifying) = projection(pqtrial, kem_keygen(40)), signatures(pqtrial)
    cases(keygen)[1]["ek"] = flipped_hex(cases(keygen)[1]["ek"])
    cases(signing)[1]["signature"] = flipped_hex(cases(signing)[1]["signature"])
    for test in cases(verifying):
        test["testPassed"] = not test["testPassed"]
    vectors = ("--suite", "vectors", "--vectors", save(tmp_path / "wrong.json", [keygen, signing, verifying]))

    result = pqtrial.run("--impl", planted("none", "wrong"), *vectors)
    findings = answer(pqtrial, result, CANNOT_SAY)["findings"]
    assert {f["id"]: f["cases"] for f in findings} == {
        "file/ML-KEM/wrong-expected-results": 1,
        "file/ML-DSA/wrong-expected-results": 3,
    }
    assert all("wrong.json" in f["title"] and "impl" not in f for f in findings)
    assert "expected result is wrong" in pqtrial("explain", result.out, findings[0]["id"]).stdout

    # A wrong result of the file's does not excuse one of the library's, nor the other way round.
    result = pqtrial.run("--impl", planted("keygen", "rarely-wrong"), *vectors)
    counts = {finding["id"]: finding["cases"] for finding in answer(pqtrial, result, NO)["findings"]}
    assert counts["file/ML-KEM/wrong-expected-results"] == 1
    assert counts["mine/ML-KEM/keygen"] == len(result.having(set="ML-KEM-512", outcome="FAIL")) - 1


@pytest.mark.parametrize(
    ("op", "behaviour", "options", "words"),
    [
        ("decaps", "wrong-3-percent", ("--set", "ML-KEM-512"), "gives wrong results in ML-KEM decapsulation"),
        ("sign", "crashes-on-long", DSA, "mine crashes"),
        ("verify", "hangs-on-long", (*DSA, "--timeout", 3), "mine hangs"),
        ("verify", "unsupported-on-long", DSA, "some valid inputs"),
        ("verify", "refuses-contexts", DSA, "use some prehash signatures, signatures with a context"),
    ],
)
def test_compare_says_no_to_a_rare_fault_and_names_it(pqtrial, op, behaviour, options, words):
    result = pqtrial.bundled("compare", "reference", planted(op, behaviour), *options)
    assert words in answer(pqtrial, result, NO)["answer"]


@pytest.mark.parametrize(
    ("op", "behaviour", "sets"), [("decaps", "wrong", KEM), ("verify", "refuses", DSA), ("verify", "accepts-all", DSA)]
)
def test_a_sound_library_can_replace_one_that_only_reads_wrongly(pqtrial, op, behaviour, sets):
    summary = answer(pqtrial, pqtrial.bundled("compare", planted(op, behaviour), "reference", *sets), YES)
    assert summary["counts"]["FAIL"] > 0
    assert ("Rollback breaks" in summary["answer"]) == (behaviour != "accepts-all")


def test_a_shared_defect_is_no_break_but_a_worse_one_is(pqtrial):
    old = planted("verify", "accepts-a-few-samples", label="old")
    one_worker = (*DSA, "--jobs", 1)
    same = pqtrial.bundled("compare", old, planted("verify", "accepts-a-few-samples"), *one_worker)
    assert "1 finding where old does not pass either" in answer(pqtrial, same, YES)["answer"]
    answer(pqtrial, pqtrial.bundled("compare", old, planted("verify", "accepts-all-samples"), *one_worker), NO)


def test_a_case_that_a_slow_library_did_not_get_is_not_one_that_it_passes(pqtrial):
    both = [planted("verify", "accepts-a-few-samples", label=label) for label in ("old", "new")]
    result = pqtrial.bundled("compare", *both, *DSA, "--jobs", 1, "--slowness", "old=1000")
    assert result.code != NO, result
    answer(pqtrial, result, CANNOT_SAY if not result.having(impls=["old"], outcome="FAIL") else YES)


def test_layout_alone_is_shown_and_does_not_change_the_answer(pqtrial):
    result = pqtrial.bundled("compare", "reference", planted("export", "wide-pem"), *KEM)
    assert "1 new finding about layout" in answer(pqtrial, result, YES)["answer"]
    assert json.loads((result.out / "comparison.json").read_text())["layout"] == ["mine/ML-KEM/pem-layout"]


@pytest.fixture(scope="module")
def dsa():
    return Key("ML-DSA-44")


def replay(pqtrial, files, impl="reference"):
    return pqtrial.bundled("replay", write(pqtrial.folder / f"in-{next(pqtrial.numbers)}", files), "--impl", impl)


def test_a_file_that_a_library_cannot_use_is_a_no_whoever_is_at_fault(pqtrial, tmp_path, dsa):
    bare = bytes.fromhex("3032020100300b06096086480165030403110420") + dsa.seed
    for name, content, impl, words in [
        ("bare.der", bare, "reference", "standard form"),
        ("torn.der", flipped(dsa.der("both")), "reference", "inconsistent key"),
        ("torn.der", flipped(dsa.der("both")), careless("lenient"), "inconsistent key"),
        (
            "slh.der",
            Key("SLH-DSA-SHA2-128f").der(),
            reduced(tmp_path, "ML-DSA-44", "pure", "key-seed"),
            "does not offer",
        ),
    ]:
        summary = answer(pqtrial, replay(pqtrial, {"good.der": dsa.der(), name: content}, impl), NO)
        assert f"cannot use 1 of 2 files ({name})" in summary["answer"]
        assert words in summary["reasons"][0]["text"]


UNOPENED = {
    "encrypted.pem": lambda key: pem(
        "ENCRYPTED PRIVATE KEY", bytes.fromhex("3015300d06092a864886f70d01050d3000040401020304")
    ),
    "utf-16.txt": lambda key: pem("PRIVATE KEY", key.der()).decode().encode("utf-16"),
    "utf-16-be.txt": lambda key: pem("PRIVATE KEY", key.der()).decode().encode("utf-16-be"),
    "cut.txt": lambda key: pem("PRIVATE KEY", key.der("both"))[:900],
    "cut": lambda key: key.der("both")[:900],
    "raw": lambda key: flipped(key.sk, 70),
    "hex.txt": lambda key: key.seed[::-1].hex() + "\n",
    "secret.yaml": lambda key: b"data:\n  tls: " + base64.b64encode(pem("PRIVATE KEY", key.der())),
    "settings.json": lambda key: b'{"key": "' + base64.b64encode(key.der()) + b'"}',
    "web.json": lambda key: '{"kty": "AKP", "alg": "ML-DSA-44"}',
    "app.conf": lambda key: pem("CERTIFICATE", key.certificate()) + b"key=" + base64.b64encode(key.der()),
    "key.h": lambda key: "unsigned char key[] = {" + ", ".join(f"0x{byte:02x}" for byte in key.sk) + "};",
    "dump.txt": lambda key: "ML-DSA-44 Private-Key:\nseed:\n    " + key.seed.hex(":"),
    "uber": lambda key: bytes.fromhex("0000000100000014") + key.sk,
    "bcfks": lambda key: bytes.fromhex("300f300d300b06092a864886f70d01050d"),
    "lone.der": lambda key: Key("ML-DSA-44", "another").der("spki"),
}


@pytest.mark.parametrize("name", UNOPENED)
def test_a_file_that_may_hold_a_key_and_was_not_examined_is_no_yes(pqtrial, dsa, name):
    result = replay(pqtrial, {"good.der": dsa.der(), name: UNOPENED[name](dsa)})
    assert f"1 file could not be examined ({name})" in answer(pqtrial, result, CANNOT_SAY)["answer"]
    assert replay(pqtrial, {name: UNOPENED[name](dsa)}).code == CANNOT_SAY


def test_hidden_keys_are_replayed(pqtrial, dsa):
    torn = flipped(dsa.der("both"))
    files = {"good.der": dsa.der(), ".signing.key": torn, ".secrets/old": torn, ".git/x.key": torn, "._good.der": "x"}
    assert "2 of 3 files (.secrets/old and .signing.key)" in answer(pqtrial, replay(pqtrial, files), NO)["answer"]


def bind_socket(path):
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(path))


@pytest.mark.parametrize(
    ("name", "kind", "make"),
    [
        ("incoming", "a pipe", os.mkfifo),
        ("old/.queue", "a pipe", os.mkfifo),
        ("s", "a socket", bind_socket),
        (".current", "a link", lambda path: path.symlink_to("../elsewhere/torn.der")),
        ("old/.all", "a link", lambda path: path.symlink_to("../../elsewhere")),
        (".unmounted", "a link", lambda path: path.symlink_to("../nowhere")),
    ],
)
def test_an_entry_that_is_not_opened_is_listed_and_is_no_yes(pqtrial, dsa, monkeypatch, name, kind, make):
    """Nothing writes to the pipes, so to open one would block."""
    monkeypatch.chdir(pqtrial.folder)
    for file, content in {"keys/old/good.der": dsa.der(), "elsewhere/torn.der": flipped(dsa.der("both"))}.items():
        Path(file).parent.mkdir(parents=True)
        Path(file).write_bytes(content)
    assert pqtrial.bundled("replay", "keys", "--impl", "reference").code == YES
    make(Path("keys", name))
    result = pqtrial.bundled("replay", "keys", "--impl", "reference")
    assert f"1 file could not be examined ({name})" in answer(pqtrial, result, CANNOT_SAY)["answer"]
    assert f"{name}: it is {kind}" in result.stdout
    assert {file["file"] for file in json.loads((result.out / "files.json").read_text())} == {"old/good.der", name}


def test_a_key_that_is_not_its_certificates_is_no_yes(pqtrial, dsa):
    result = replay(pqtrial, {"server.crt": dsa.certificate(), "server.key": Key("ML-DSA-44", "another").der()})
    assert "server.key is not the key of the certificate" in answer(pqtrial, result, CANNOT_SAY)["answer"]


def test_unrelated_files_do_not_change_the_answer(pqtrial, dsa):
    ec = subprocess.run(["openssl", "ecparam", "-name", "prime256v1", "-genkey"], capture_output=True, check=True)
    files = {
        "good.der": dsa.der(),
        "README.md": "Keys of the billing service.\n",
        "notes.txt": "Rotate them in May.".encode("utf-16"),
        "SHA256SUMS": f"{dsa.seed.hex()}  firmware.bin\n",
        "program": REFERENCE.read_bytes()[:2420],
        "empty": "",
        "reader.py": 'HEADER = "-----BEGIN PRIVATE KEY-----"\n',
        "words.txt": "apple\npear\n" * 200,
        "ec.key": ec.stdout,
    }
    assert "1 file of other algorithms" in answer(pqtrial, replay(pqtrial, files), YES)["answer"]


@pytest.mark.parametrize("spoils", [(), ("encaps",)])
def test_a_random_encapsulation_is_checked_with_the_private_key(pqtrial, tmp_path, spoils):
    key = Key("ML-KEM-512")
    impl = reduced(tmp_path, "ML-KEM-512", "key-expanded", "encaps-random", spoils=spoils)
    answer(pqtrial, replay(pqtrial, {"a.key": key.der(), "a.pub": key.der("spki")}, impl), NO if spoils else YES)


def test_keys_of_bouncy_castle_1_79_do_not_work_in_openssl(pqtrial, vectors, peers):
    peers("openssl")
    result = pqtrial.bundled("replay", vectors.parent / "inputs" / "bc-1.79-store", "--impl", "openssl")
    reasons = " ".join(reason["text"] for reason in answer(pqtrial, result, NO)["reasons"])
    assert all(f"cannot use {name}:" in reasons for name in ("ca.key", "fw.key", "kem.key", "svc.key.der"))
    assert all(f"{name} was not examined" in reasons for name in ("keystore.p12", "backup-enc.key"))


def listed(pqtrial, result):
    path = result.out.with_suffix(".toml")
    path.write_text(pqtrial("report", result.out, "--format", "expect").stdout)
    return path


@pytest.mark.parametrize(
    ("op", "known", "worse", "sets"),
    [
        ("verify", "accepts-a-few-samples", "accepts-all", DSA),
        ("verify", "accepts-a-few-samples", "accepts-all-samples", DSA),
        ("decaps", "rarely-wrong", "wrong", KEM),
    ],
)
def test_a_known_finding_does_not_cover_a_total_break(pqtrial, op, known, worse, sets):
    sets = (*sets, "--jobs", 1)
    first = pqtrial.run("--impl", planted(op, known), *sets)
    whole = listed(pqtrial, first)
    plain = whole.with_name("plain.toml")
    plain.write_text("".join(f'{line.partition(" = ")[0]} = "known"\n' for line in whole.read_text().splitlines()[1:]))
    answer(pqtrial, pqtrial.run("--impl", planted(op, known), *sets, "--expect", whole), YES, "--expect", whole)
    for path in (whole, plain):
        result = pqtrial.run("--impl", planted(op, worse), *sets, "--expect", path)
        assert ", 0 new" not in answer(pqtrial, result, NO, "--expect", path)["answer"]
    diff_answer(pqtrial, first, pqtrial.run("--impl", planted(op, worse), *sets, "--seed", "another"), NO)


@pytest.mark.parametrize("narrower", [KEM, (*DSA, "--suite", "formats"), ("--profile", "quick", "--set", "ML-DSA-65")])
def test_a_finding_that_a_run_leaves_out_has_not_gone(pqtrial, narrower):
    whole = listed(pqtrial, pqtrial.run("--impl", planted("verify", "accepts-a-few-samples"), *DSA, "--jobs", 1))
    plain = whole.with_name("plain.toml")
    plain.write_text('"mine/ML-DSA/forgery" = "known"')
    for path in (whole, plain):
        result = pqtrial.run("--impl", "mine=reference", *narrower, "--expect", path)
        assert answer(pqtrial, result, YES, "--expect", path)["not_tried"] == ["mine/ML-DSA/forgery"]


def test_a_finding_has_not_gone_where_the_library_stops_answering(pqtrial):
    whole = listed(pqtrial, pqtrial.run("--impl", planted("verify", "accepts-all"), *DSA))
    result = pqtrial.run("--impl", planted("verify", "unsupported-if-invalid"), *DSA, "--expect", whole)
    assert answer(pqtrial, result, CANNOT_SAY, "--expect", whole)["gone"] == []


def test_a_plain_line_has_gone_after_a_whole_run(pqtrial, tmp_path):
    (tmp_path / "plain.toml").write_text('"mine/ML-DSA/forgery" = "known"')
    result = pqtrial.run("--impl", "mine=reference", "--profile", "quick", "--set", "ML-DSA", "--expect", "plain.toml")
    assert answer(pqtrial, result, NO, "--expect", "plain.toml")["gone"] == ["mine/ML-DSA/forgery"]


@pytest.mark.parametrize("suite", ["interop", "mutation", "edge"])
def test_a_known_finding_is_known_under_the_id_that_one_suite_gives_it(pqtrial, suite):
    impl = planted("verify", "accepts-all")
    whole = listed(pqtrial, pqtrial.run("--impl", impl, *DSA))
    answer(pqtrial, pqtrial.run("--impl", impl, *DSA, "--suite", suite, "--expect", whole), YES, "--expect", whole)


@pytest.mark.parametrize("keep", ["all", "findings"])
def test_another_seed_loses_nothing_but_another_library_may(pqtrial, keep):
    slow = ("--slowness", "mine=300", "--keep", keep, "--set", "ML-KEM-512,ML-DSA-44")
    runs = [pqtrial.run("--impl", "mine=reference", *slow, "--seed", seed) for seed in range(3)]
    for before, after in zip(runs, [*runs[1:], runs[0]], strict=True):
        diff_answer(pqtrial, before, after, YES)
    # Without the records, only a rule that is lost whole can be seen.
    behaviour = "unsupported-on-long" if keep == "all" else "unsupported-if-valid"
    diff_answer(pqtrial, runs[0], pqtrial.run("--impl", planted("verify", behaviour), *slow), NO)


def test_runs_with_nothing_in_common_have_no_answer(pqtrial):
    before = pqtrial.run("--impl", "a=reference", *KEM)
    diff_answer(pqtrial, before, pqtrial.run("--impl", "b=reference", *KEM), CANNOT_SAY)
    diff_answer(pqtrial, before, pqtrial.run("--impl", "a=reference", *DSA), CANNOT_SAY)
