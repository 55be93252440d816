"""comparison.json and files.json fit their schemas. test_report.py checks the files that every bundle has."""

import json
import os
import subprocess

from answers import planted
from conftest import ROOT
from key_files import Key, flipped, write
from test_report import validator

SETS = ("--profile", "quick", "--set", "ML-KEM-512,ML-DSA-44")


def checked(result, name):
    document = json.loads((result.out / f"{name}.json").read_text())
    validator(name).validate(document)
    return document


def test_comparisons_of_real_libraries(pqtrial, peers):
    peers("openssl", "aws-lc")
    broken = checked(pqtrial.bundled("compare", "openssl", "aws-lc", *SETS), "comparison")
    upgrade = broken["sets"]["ML-DSA-44"]["upgrade"]
    assert broken["verdict"] == "no" and upgrade["broken"]
    assert broken["new"]["lacks"] and broken["new"]["alone_accepts"] and broken["new"]["forms"]["ML-DSA"]["writes"]
    upgrade["result"] = "ok"
    assert not validator("comparison").is_valid(broken)


def test_comparisons_with_the_other_two_verdicts(pqtrial):
    for new, verdict in (("twin=reference", "yes"), (planted("decaps", "unsupported"), "cannot say")):
        result = pqtrial.bundled("compare", "reference", new, "--profile", "quick", "--set", "ML-KEM-512")
        assert checked(result, "comparison")["verdict"] == verdict


def test_files_of_every_fate_and_with_every_field(pqtrial):
    key = Key("ML-DSA-44")
    encrypted_key = ["openssl", "genpkey", "-algorithm", "ed25519", "-aes256", "-pass", "pass:test"]
    files = {
        "server.key": key.der(),
        "server.crt": key.certificate(),
        "forged.crt": flipped(key.certificate()),
        "kem.der": Key("ML-KEM-512").der(),
        "p384.pub": (ROOT / "tests/data/signature-0.1.0/p384.pub").read_bytes(),
        "locked.pem": subprocess.check_output(encrypted_key),
        "lone.pub": Key("ML-DSA-65").der("spki"),
        "old.sig": "ab" * 4595,
        "notes.txt.sig": key.sign(b"Rotate them in May."),
        "web.json": json.dumps({"keys": [{"kty": "RSA"}, {"kty": "EC"}]}),
        "notes.txt": "Rotate them in May.",
    }
    os.mkfifo(write(pqtrial.folder / "keys", files) / "pipe")
    result = pqtrial.bundled("replay", "keys", "--impl", "reference", "--set", "ML-DSA-*")
    validator("report").validate(json.loads(pqtrial("report", result.out, "--format", "json").stdout))
    listed = checked(result, "files")
    properties = validator("files").schema["items"]["properties"]
    assert {file["fate"] for file in listed} == set(properties["fate"]["enum"])
    assert {field for file in listed for field in file} == set(properties)
    assert not validator("files").is_valid([{**listed[0], "fate": "lost"}])
