"""CMS in the adapters and in the formats suite."""

import base64
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from conftest import BUILD, ROOT
from key_files import REFERENCE, Key, ask, careless, flipped
from native.wire import talk
from test_formats import formats, rules
from test_report import validator
from test_x_wing import findings

STREAMED = ROOT / "tests/data/cms"
LIBRARIES = ["reference", "openssl", "bouncycastle", "bouncycastle@1.83"]


def command(peers: Any, spec: str) -> list[Any]:
    if spec == "reference":
        return [REFERENCE]
    path = peers(spec)
    if spec.startswith("openssl"):
        return [BUILD / "libexec/pqtrial/pqtrial-native", "openssl", path]
    classes = f"{path}:{path.parent}/lib/*:{path.parent}/classes"
    return ["java", f"@{ROOT}/adapters/java/jvm.options", "-cp", classes, "libraries.BouncyCastle"]


def der(path: Path) -> bytes:
    return base64.b64decode(path.read_text().split("-----")[2])


def first_certificate(message: bytes) -> bytes:
    """Found by the version field near its start."""
    start = message.index(bytes.fromhex("a003020102")) - 8
    return message[start : start + 4 + int.from_bytes(message[start + 2 : start + 4], "big")]


def public_signatures(vectors: Path) -> Iterator[dict[str, Any]]:
    for level in (44, 65, 87):
        message = der(vectors / f"cms/ml-dsa/mldsa{level}-signed-attrs.pem")
        yield {"set": f"ML-DSA-{level}", "cms": message, "cert": der(vectors / f"lamps-ml-dsa/ML-DSA-{level}.crt")}
    with zipfile.ZipFile(vectors / "cms/ossl35-artifacts_cms_v3.zip") as archive:
        for name in (name for name in archive.namelist() if name.endswith("_signed_attrs.der")):
            words, message = name.split("-2.16.")[0], archive.read(name)
            yield {"set": words[:-1].upper() + words[-1], "cms": message, "cert": first_certificate(message)}


def statuses(worker: list[Any], op: str, requests: list[dict[str, Any]]) -> list[bytes]:
    return [reply["status"] for reply in talk(worker, *({"op": op, **request} for request in requests))[2]]


@pytest.mark.parametrize("spec", [*LIBRARIES, "bouncycastle@1.79"])
def test_every_public_signature_verifies_and_no_changed_one(peers, vectors, spec):
    valid = list(public_signatures(vectors))
    changed = [{**request, "cms": flipped(request["cms"])} for request in valid]
    assert statuses(command(peers, spec), "verify-cms", valid + changed) == [b"ok"] * 18 + [b"refused"] * 18


@pytest.mark.parametrize("spec", LIBRARIES)
def test_the_public_envelope_opens_with_its_key_and_no_other(peers, vectors, spec):
    folder = vectors / "cms/ml-kem"
    request = {"op": "decrypt-cms", "set": "ML-KEM-512", "cms": der(folder / "ML-KEM-512.cms"), "encoding": "der"}
    own = {**request, "pkcs8": der(folder / "ML-KEM-512-seed.priv")}
    *opened, other = talk(
        command(peers, spec),
        own,
        {**own, "cert": der(folder / "ML-KEM-512.pem")},
        {**own, "encoding": "pem", "pkcs8": (folder / "ML-KEM-512-seed.priv").read_bytes()},
        {**request, "pkcs8": Key("ML-KEM-512").der()},
    )[2]
    assert [reply.get("data") for reply in opened] == [(folder / "plaintext.txt").read_bytes()] * 3
    assert other["status"] == b"refused"


@pytest.mark.parametrize("spec", LIBRARIES)
def test_only_the_signer_that_the_certificate_names_counts(peers, spec):
    message = (STREAMED / "two-signers.ber").read_bytes()
    # The certificate has expired and its issuer is missing, and the other signer has none.
    signed = {"set": "ML-DSA-44", "cms": message, "cert": first_certificate(message)}
    stranger = {**signed, "cert": Key("ML-DSA-44").certificate()}
    # This has the signer's issuer and serial number, but another key than the certificate in the message.
    key = Key("ML-DSA-44", "signer")
    own = ask(op="sign-cms", set=key.set, seed=key.seed, cert=key.certificate(), msg=b"", detached=1)["cms"]
    empty = {"set": key.set, "cms": own, "cert": key.certificate(), "msg": b""}
    twin = {**empty, "cert": stranger["cert"]}
    requests = [signed, empty, stranger, twin, {**signed, "cms": message[:-9]}, {**signed, "cms": b""}]
    assert statuses(command(peers, spec), "verify-cms", requests) == [b"ok"] * 2 + [b"refused"] * 4


@pytest.mark.parametrize("spec", [*LIBRARIES[2:], "bouncycastle@1.79"])
def test_bouncy_castle_opens_streamed_envelopes_and_says_what_a_release_lacks(peers, spec):
    messages = [(STREAMED / f"{name}.ber").read_bytes() for name in ("kdf2-gcm-appended", "kdf3-gcm-attributes")]
    requests = [{"set": "ML-KEM-512", "seed": b"\7" * 64, "cms": cms} for cms in (*messages, b"", messages[0][:99])]
    attributes = b"unsupported" if "@" in spec else b"ok"
    assert statuses(command(peers, spec), "decrypt-cms", requests) == [b"ok", attributes, b"refused", b"refused"]


def test_two_sound_libraries_exchange_each_kind_of_message(pqtrial):
    result = formats(pqtrial, "a=reference", "b=reference")
    passed = {record["id"] for record in result.having(outcome="PASS")}
    layouts = [f"{place}{kind}" for place in ("attached", "detached") for kind in ("", "-no-attributes")]
    assert {"formats/ML-KEM-512/b>a/cms-envelope", *(f"formats/ML-DSA-44/a>b/cms-{name}" for name in layouts)} <= passed
    assert len(result.having(rule="tampered-cms", outcome="EXPECTED_REJECT")) == 2 * (8 + 3)
    for record in result.having(rule="cms-no-attributes"):
        validator("record").validate(record)
    assert pqtrial("verify", result.out, "--reference").code == 0


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ("trusts-cms", {"ML-DSA/tampered-cms"}),
        ("needs-attributes", {"ML-DSA/cms-no-attributes"}),
        ("skips-tag", {"ML-KEM/tampered-cms"}),
        ("edits-content", {"ML-DSA/cms-signature", "ML-DSA/cms-no-attributes", "ML-KEM/cms-envelope"}),
    ],
)
def test_each_fault_is_laid_at_the_right_door(pqtrial, fault, expected):
    result = formats(pqtrial, careless(fault), "sound=reference")
    assert result.code == 1
    assert set(findings(pqtrial, result)) == {f"careless/{name}" for name in expected}
    assert pqtrial("verify", result.out, "--reference").code == 0


def test_replay_of_a_bundle_gives_each_stored_message_to_the_consumer(pqtrial):
    def messages(result: Any) -> list[str]:
        return sorted(r["outcome"] for r in result.records if any("cms" in step.get("in", {}) for step in r["steps"]))

    stored = formats(pqtrial, "reference").out
    sound = pqtrial.bundled("replay", stored, "--impl", "reference")
    assert sound.code == 0 and messages(sound) == ["PASS"] * 5, sound
    assert pqtrial("verify", sound.out).code == 0
    picky = pqtrial.bundled("replay", stored, "--impl", careless("needs-attributes"))
    assert picky.code == 1 and messages(picky) == ["FAIL"] * 2 + ["PASS"] * 3, picky
    # Its detached signatures and its envelope are not of the content that it was given.
    unsound = pqtrial.bundled("replay", formats(pqtrial, careless("edits-content")).out, "--impl", "reference")
    assert rules(unsound, outcome="FAIL") == {"invalid-stored-signature", "invalid-stored-ciphertext"}


def test_a_declared_operation_that_is_never_answered_is_no_pass(pqtrial):
    result = formats(pqtrial, careless("opens-nothing"))
    assert result.code == 3 and "CMS decryption" in result.stdout, result


def test_openssl_and_bouncy_castle_read_each_others_messages(pqtrial, peers):
    peers("openssl", "bouncycastle")
    result = formats(pqtrial, "openssl", "bouncycastle")
    exchanges = [r for r in result.records if len(r["impls"]) == 2 and "/cms-" in r["id"]]
    assert len(exchanges) == 10
    assert [r["id"] for r in exchanges if r["outcome"] != "PASS"] == [
        "formats/ML-DSA-44/bouncycastle>openssl/cms-attached-no-attributes"
    ]
    assert {name for name in findings(pqtrial, result) if "cms" in name} == {"openssl/ML-DSA/cms-no-attributes"}


def test_openssl_3_5_is_not_blamed_for_what_came_later(pqtrial, peers):
    peers("openssl@3.5.9", "openssl@3.6.5")
    result = formats(pqtrial, "openssl@3.5.9")
    assert result.code == 0, result
    assert {"cms-signature"} == {rule for rule in rules(result, outcome="PASS") if "cms" in rule}
    back = pqtrial.bundled("compare", "openssl@3.6.5", "openssl@3.5.9", "--profile", "quick", "--set", "ML-KEM-512")
    assert back.code == 1 and "cannot use CMS envelopes" in back.stdout, back


def test_bouncy_castle_1_79_fails_as_its_reproducer_does(pqtrial, peers):
    def printed(spec: str) -> list[str]:
        jar, source = peers(spec), ROOT / "examples/reproducers/BouncyCastleCms.java"
        done = subprocess.run(["java", "-cp", f"{jar}:{jar.parent}/lib/*", source], capture_output=True, check=False)
        assert not done.stderr
        return done.stdout.decode().splitlines()

    assert len(printed("bouncycastle@1.79")) == 2 and printed("bouncycastle") == []
    result = formats(pqtrial, "old=bouncycastle@1.79", "bouncycastle")
    assert {name for name in findings(pqtrial, result) if "cms" in name} == {
        "old/ML-KEM/cms-envelope",
        "old/ML-DSA/cms-no-attributes",
    }
