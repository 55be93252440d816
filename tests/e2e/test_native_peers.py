"""OpenSSL, AWS-LC, wolfSSL and Libgcrypt behind the native worker."""

import subprocess
import sys

import pytest
from compiled.checks import failures, try_peer
from conftest import BUILD, ROOT
from native.wire import talk


def native(name, library):
    """Gives a function that puts one request to the library."""
    command = [BUILD / "libexec/pqtrial/pqtrial-native", name, library]
    return lambda **request: talk(command, request)[2][0]


def reproduced(pqtrial, name, library):
    command = [sys.executable, ROOT / f"examples/reproducers/{name}.py", library]
    return subprocess.run(command, capture_output=True, text=True, cwd=pqtrial.folder, check=False).stdout


def flipped(value):
    return value[:-1] + bytes([value[-1] ^ 1])


@pytest.mark.parametrize("name", ["aws-lc", "wolfssl"])
def test_the_pinned_release(pqtrial, peers, vectors, name):
    peers(name)
    assert failures(try_peer(pqtrial, vectors, name)) == set()


def test_openssl_fails_as_its_reproducer_does(pqtrial, peers, vectors):
    assert len(reproduced(pqtrial, "openssl_cms", peers("openssl")).splitlines()) == 2
    assert failures(try_peer(pqtrial, vectors, "openssl")) == {
        ("ML-DSA", verdict, "cms-no-attributes") for verdict in ("REJECTED_VALID", "INTEROP_FAILURE")
    }


def test_the_evidence_names_where_wolfssl_came_from(pqtrial, peers):
    peers("wolfssl")
    result = pqtrial.run("--impl", "wolfssl", "--suite", "edge", "--profile", "quick", "--set", "ML-KEM-512")
    [wolfssl] = result.plan["implementations"]
    assert (wolfssl["version"], wolfssl["build"]["purl"]) == ("5.9.4", "pkg:cargo/wolfssl-sys@5.3.0")
    assert "ExpressVPN" in wolfssl["build"]["origin"]


def test_gcrypt_fails_as_its_reproducer_does(pqtrial, peers, vectors):
    assert len(reproduced(pqtrial, "gcrypt", peers("gcrypt")).splitlines()) == 6
    result = try_peer(pqtrial, vectors, "gcrypt")
    assert ("ML-KEM", "ACCEPTED_INVALID", "ciphertext-length") in failures(result)
    assert not result.having(cls="VECTOR_MISMATCH") + result.having(cls="ADAPTER_ERROR")


def test_gcrypt_1_11_has_only_ml_kem_and_fails_only_on_lengths(pqtrial, peers):
    assert len(reproduced(pqtrial, "gcrypt", peers("gcrypt@1.11.1")).splitlines()) == 2
    result = pqtrial.run("--impl", "gcrypt@1.11.1", "--profile", "quick", "--set", "ML-KEM-768,ML-DSA-44")
    assert {rule for *_, rule in failures(result)} == {"ciphertext-length", "public-key-length", "private-key-length"}
    gcrypt = result.plan["implementations"][0]
    assert {"ML-DSA-44", "ML-KEM keygen-seed", "ML-KEM encaps-given"} <= set(gcrypt["cannot"])


def test_aws_lc_1_59_passes_without_the_features_that_came_later(pqtrial, peers):
    peers("aws-lc@1.59.0")
    assert pqtrial("doctor", "--impl", "aws-lc@1.59.0").code == 0
    result = pqtrial.run("--impl", "aws-lc@1.59.0", "--profile", "quick", "--set", "ML-KEM-768,ML-DSA-44")
    assert result.code == 0, result
    aws_lc = result.plan["implementations"][0]
    assert {"ML-DSA context", "ML-KEM spki", "ML-KEM check-pk", "ML-KEM key-seed"} <= set(aws_lc["cannot"])


def test_a_short_mu_goes_to_aws_lcs_public_signer(pqtrial, peers):
    """The internal one of some releases reads past it, where no user of theirs can get."""
    library = peers("aws-lc")
    request = {"op": "sign", "set": "ML-DSA-44", "seed": bytes(32), "interface": "mu", "deterministic": 1}
    replies = [native("aws-lc", library)(mu=bytes(size), **request) for size in (64, 63)]
    assert [(reply["status"], reply.get("route")) for reply in replies] == [(b"ok", b"internal"), (b"refused", None)]
    assert reproduced(pqtrial, "aws_lc", library) == "\n"


def test_wolfssl_numbers_its_sets_as_the_adapter_does(peers):
    wolfssl, openssl = native("wolfssl", peers("wolfssl")), native("openssl", peers("openssl"))
    sets = {"ML-DSA-44": 32, "ML-DSA-87": 32, "SLH-DSA-SHA2-192f": 72, "SLH-DSA-SHAKE-128f": 48}
    for name, size in sets.items():
        cert = wolfssl(op="issue", set=name, seed=bytes(size))["cert"]
        assert openssl(op="export", set=name, seed=bytes(size), form="spki", encoding="der")["data"] in cert
        assert openssl(op="verify-cert", set=name, cert=cert, issuer=cert)["status"] == b"ok"


@pytest.mark.parametrize("name", ["X25519", "ECDH-P256", "RSA-2048-OAEP"])
def test_a_classical_kem_agrees_with_itself(peers, name):
    openssl = native("openssl", peers("openssl"))
    key = openssl(op="keygen", set=name)
    first, second = (openssl(op="encaps", set=name, pk=key["pk"]) for _ in range(2))
    assert openssl(op="decaps", set=name, sk=key["sk"], ct=first["ct"])["ss"] == first["ss"] != second["ss"]


@pytest.mark.parametrize("name", ["ECDSA-P256", "Ed25519", "RSA-2048-PSS"])
def test_a_classical_scheme_signs_and_issues(peers, name):
    openssl = native("openssl", peers("openssl"))
    key, message = openssl(op="keygen", set=name), {"set": name, "interface": "pure", "msg": b"hello"}
    sig = openssl(op="sign", sk=key["sk"], **message)["sig"]
    cert = openssl(op="issue", set=name, sk=key["sk"])["cert"]
    assert key["pk"] in cert
    for edit, status in (bytes, b"ok"), (flipped, b"refused"):
        assert openssl(op="verify", pk=key["pk"], sig=edit(sig), **message)["status"] == status
        assert openssl(op="verify-cert", set=name, cert=edit(cert), issuer=cert)["status"] == status


@pytest.mark.parametrize(
    ("name", "cause"), [("aws-lc", "awslc_version_string"), ("wolfssl", "no symbol wolfCrypt_Init")]
)
def test_another_library_under_a_peers_name_is_explained(pqtrial, peers, name, cause):
    result = pqtrial.run("--impl", f"{name}:{peers('openssl')}")
    assert result.code == 3
    assert cause in result.stderr


def test_pqmagics_defects_reproduce_without_pqtrial(pqtrial, peers):
    assert reproduced(pqtrial, "pqmagic", peers("pqmagic")).splitlines() == [
        "ML-DSA leaks a copy of each message",
        "SLH-DSA signs the bare message",
    ]
