"""RustCrypto and libcrux."""

import shutil
import subprocess

import pytest
from compiled.checks import failures, try_peer
from conftest import ROOT


@pytest.mark.parametrize("name", ["rustcrypto", "libcrux"])
def test_the_pinned_release(pqtrial, peers, vectors, name):
    peers(name)
    result = try_peer(pqtrial, vectors, name)
    assert failures(result) == set()
    # An array type refuses nothing at run time, so the library gets no credit for these.
    lengths = [record for record in result.having(rule="ciphertext-length") if record["impls"] == [name]]
    assert {record["outcome"] for record in lengths} == {"NOT_APPLICABLE"}


def small_run(pqtrial, spec, name):
    assert pqtrial("doctor", "--impl", spec).code == 0
    return pqtrial.run("--impl", spec, "--impl", "reference", "--profile", "quick", "--set", name)


def test_ml_dsa_0_0_4_fails_as_its_reproducer_does(pqtrial, peers, tmp_path):
    peers("rustcrypto@0.0.4")
    folder = shutil.copytree(ROOT / "examples/reproducers/rust", tmp_path / "rust", ignore=lambda *_: ["target"])
    command = ["cargo", "run", "--quiet", "--features", "ml-dsa", "--bin", "ml_dsa"]
    shown = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    rules = {
        "repeats a hint index": ("ML-DSA", "ACCEPTED_INVALID", "hint-repeated"),
        "a low part of 0": ("ML-DSA", "REJECTED_VALID", "use-hint-zero"),
        "panics on a private key": ("ML-DSA", "CRASH", "secret-range"),
        "bare seed": ("ML-DSA", "VECTOR_MISMATCH", "pkcs8-encoding"),
    }
    assert len(shown.stdout.splitlines()) == len(rules) and all(words in shown.stdout for words in rules), shown
    assert failures(small_run(pqtrial, "rustcrypto@0.0.4", "ML-DSA-44")) == set(rules.values())


def test_a_release_candidate_builds_with_the_dependencies_of_its_day(pqtrial, peers):
    peers("rustcrypto@0.1.0-rc.4")
    result = small_run(pqtrial, "rustcrypto@0.1.0-rc.4", "ML-DSA-44")
    assert result.plan["implementations"][0]["version"] == "ml-dsa 0.1.0-rc.4"
    assert failures(result) == {("ML-DSA", "REJECTED_VALID", "use-hint-zero")}


def test_ml_kem_0_2_is_right_but_checks_no_key(pqtrial, peers):
    peers("rustcrypto@ml-kem-0.2.1")
    result = small_run(pqtrial, "rustcrypto@ml-kem-0.2.1", "ML-KEM-512")
    assert failures(result) == set()
    assert {record["rule"] for record in result.having(outcome="LENIENT")} == {"modulus-check", "hash-check"}


def test_libcrux_0_0_7_takes_malformed_signatures(pqtrial, peers):
    peers("libcrux@0.0.7")
    assert failures(small_run(pqtrial, "libcrux@0.0.7", "ML-DSA-44")) >= {
        ("ML-DSA", "ACCEPTED_INVALID", "z-bound"),
        ("ML-DSA", "ACCEPTED_INVALID", "hint-counter-past-omega"),
        ("ML-DSA", "CRASH", "hint-counter-past-omega"),
    }


def test_a_wrong_folder_is_explained(pqtrial, tmp_path):
    result = pqtrial.run("--impl", f"libcrux:{tmp_path}")
    assert result.code == 3
    assert "libcrux-ml-dsa libcrux-ml-kem" in result.stderr
