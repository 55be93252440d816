"""The keys that `sign` and `verify --key` take: post-quantum ones through a library, encrypted ones, certificates."""

import base64
import hashlib
import json
import shlex
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT
from key_files import REFERENCE, Key, ask, flipped, pem, write
from test_origin import ENVELOPE, curve, key_pair
from test_report import validator
from test_verify import recompute_hashes

PASSWORD = "correct horse"


def openssl(*words, **options):
    return subprocess.run(["openssl", *words], check=True, capture_output=True, **options).stdout


def encrypted(der):
    """PBES2 with AES-256-CBC. The system's openssl may not know the key, so it only does the cipher."""

    def element(tag, *parts):
        body = b"".join(parts)
        return bytes([tag]) + (bytes([len(body)]) if len(body) < 128 else b"\x82" + len(body).to_bytes(2, "big")) + body

    def algorithm(oid, *parameters):
        return element(0x30, element(6, bytes.fromhex(oid)), *parameters)

    salt = iv = bytes(range(16))
    key = hashlib.pbkdf2_hmac("sha1", PASSWORD.encode(), salt, 100, 32)
    derivation = algorithm("2a864886f70d01050c", element(0x30, element(4, salt), element(2, b"\x64")))
    scheme = algorithm("2a864886f70d01050d", element(0x30, derivation, algorithm("60864801650304012a", element(4, iv))))
    return element(0x30, scheme, element(4, openssl("enc", "-aes256", "-K", key.hex(), "-iv", iv.hex(), input=der)))


def faulty(fault):
    return shlex.join([sys.executable, "-S", str(ROOT / "tests/e2e/faulty_signer.py"), fault])


@pytest.fixture
def bundle(pqtrial):
    return shutil.copytree(ROOT / "tests/data/format-1", pqtrial.folder / "bundle")


@pytest.fixture
def key(pqtrial):
    """An ML-DSA key, which is also in the working folder in each form."""
    key = Key("ML-DSA-65")
    files = {form: pem("PRIVATE KEY", key.der(form)) for form in ("seed", "expanded", "both")}
    public = {"public": pem("PUBLIC KEY", key.der("spki")), "cert": pem("CERTIFICATE", key.certificate())}
    write(pqtrial.folder, {**files, **public, "other": Key("ML-DSA-65", "other").der("spki")})
    return key


def assert_unsigned(result, bundle, key, code, words):
    assert (result.code, words in result.stderr, (bundle / ENVELOPE).exists()) == (code, True, False), result
    assert not any(part.hex() in result.text.lower() for part in (key.seed[:8], key.sk[32:40], key.sk[-8:]))


@pytest.mark.parametrize(
    ("library", "form"),
    [
        ("openssl", "seed"),
        ("openssl", "both"),
        ("openssl", "expanded"),
        ("go", "seed"),
        ("go", "both"),
        ("liboqs", "seed"),
    ],
)
def test_a_library_signs_and_no_library_verifies(pqtrial, peers, bundle, key, library, form):
    peers(library)
    options = ("--public-key", "cert") if form == "expanded" else ()
    signed = pqtrial("sign", bundle, "--key", form, "--impl", library, *options)
    assert (signed.code, f"through {library}" in signed.stdout) == (0, True), signed
    no_peers = {"PQTRIAL_CACHE": pqtrial.folder / "empty"}
    assert [pqtrial("verify", bundle, "--key", name, env=no_peers).code for name in ("public", "cert", "other")] == [
        0,
        0,
        1,
    ]

    envelope = json.loads((bundle / ENVELOPE).read_text())
    validator("signature").validate(envelope)
    (signature,) = envelope["signatures"]
    assert signature["keyid"] == hashlib.sha256(key.der("spki")).hexdigest()
    payload = base64.b64decode(envelope["payload"])
    message = b"DSSEv1 28 application/vnd.in-toto+json %d %b" % (len(payload), payload)
    ask(
        op="verify",
        set=key.set,
        pk=key.pk,
        interface="pure",
        msg=message,
        ctx=b"",
        sig=base64.b64decode(signature["sig"]),
    )


def test_it_joins_a_classical_signature_and_covers_every_edit(pqtrial, peers, bundle, key):
    peers("openssl")
    private, public = key_pair(pqtrial.folder, "classical")
    assert pqtrial("sign", bundle, "--key", private).code == 0
    assert (
        pqtrial(
            "sign", bundle, "--key", "/dev/stdin", "--impl=openssl", input=pem("PRIVATE KEY", key.der()).decode()
        ).code
        == 0
    )
    assert [pqtrial("verify", bundle, "--key", name).code for name in (public, "public")] == [0, 0]
    assert pqtrial("report", bundle, "--key", "cert").code == 0

    good = (bundle / ENVELOPE).read_text()
    longest = max((one["sig"] for one in json.loads(good)["signatures"]), key=len)
    (bundle / ENVELOPE).write_text(good.replace(longest, base64.b64encode(flipped(base64.b64decode(longest))).decode()))
    assert "does not hold" in pqtrial("verify", bundle, "--key", "public").stdout
    (bundle / ENVELOPE).write_text(good)
    (bundle / "report.html").write_text("")
    recompute_hashes(bundle)
    assert "not the one that was signed" in pqtrial("verify", bundle, "--key", "public").stdout


def test_slh_dsa(pqtrial, peers, bundle):
    peers("openssl")
    key = Key("SLH-DSA-SHA2-128f")
    write(pqtrial.folder, {"key": key.der(), "public": key.der("spki")})
    assert pqtrial("sign", bundle, "--key=key", "--impl=openssl").code == 0
    assert pqtrial("verify", bundle, "--key=public").code == 0


def test_the_reference_is_refused_under_any_name(pqtrial, bundle, key):
    copy = shutil.copy(REFERENCE, pqtrial.folder / "mine")
    for options in (
        ["--impl=reference"],
        ["--impl=openssl=reference"],
        [f"--impl=exec:{copy}"],
        ["--impl=reference", "--launcher", faulty("renames")],
        [f"--impl=exec:{faulty('renames')} {copy}"],
    ):
        assert_unsigned(pqtrial("sign", bundle, "--key=seed", *options), bundle, key, 2, "is pqtrial's reference")


def test_only_the_command_line_names_the_library(pqtrial, bundle, key):
    write(pqtrial.folder, {"pqtrial.toml": 'impl = ["openssl"]\n'})
    assert_unsigned(pqtrial("sign", bundle, "--key=seed"), bundle, key, 2, "this is an ML-DSA-65 key. Name the library")
    private, _ = key_pair(pqtrial.folder, "classical")
    assert_unsigned(pqtrial("sign", bundle, "--key", private, "--impl=openssl"), bundle, key, 2, "leave them out")
    assert pqtrial("sign", bundle, "--key", private).code == 0


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        ("--key=expanded --impl=go --public-key=public", 2, "reads only seeds"),
        ("--key=expanded --impl=openssl", 2, "with --public-key"),
        ("--key=expanded --impl=openssl --public-key=other", 3, "--public-key is another key's"),
        ("--key=seed --impl=openssl --public-key=other", 2, "not the public half"),
        ("--key=inconsistent --impl=openssl", 2, "its seed does not give its expanded key"),
        ("--key=kem --impl=openssl", 2, "ML-KEM-512, which cannot sign"),
        ("--key=slh --impl=go", 2, "cannot sign with SLH-DSA-SHA2-128f"),
        ("--key=public --impl=openssl", 2, "holds no PEM private key"),
    ],
)
def test_a_key_that_the_library_cannot_use(pqtrial, peers, bundle, key, options, code, words):
    peers("openssl", "go")
    others = {"kem": Key("ML-KEM-512").der(), "slh": Key("SLH-DSA-SHA2-128f").der()}
    write(pqtrial.folder, {"inconsistent": flipped(key.der("both")), **others})
    assert_unsigned(pqtrial("sign", bundle, *options.split()), bundle, key, code, words)


@pytest.mark.parametrize(
    ("fault", "code", "words"),
    [
        ("misreads", 3, "does not verify, so nothing is signed"),
        ("draft", 3, "as FIPS 204 says"),
        ("crashes", 3, "SIGABRT"),
        ("error", 3, "withheld"),
        ("refused", 2, "refuses to sign with this key, which is a seed"),
    ],
)
def test_a_faulty_library_signs_nothing_and_tells_nothing(pqtrial, peers, bundle, key, fault, code, words):
    peers("openssl")
    result = pqtrial("sign", bundle, "--key=seed", "--impl=openssl", "--launcher", faulty(fault))
    assert_unsigned(result, bundle, key, code, words)


def test_a_key_in_place_of_its_path_is_not_repeated(pqtrial, bundle, key):
    text = base64.b64encode(key.der()).decode()
    result = pqtrial("sign", bundle, "--key", text, "--impl=openssl")
    assert (result.code, "must name a file" in result.stderr, text[-30:] in result.text) == (2, True, False)


def test_an_encrypted_post_quantum_key(pqtrial, peers, bundle, key):
    peers("openssl")
    write(pqtrial.folder, {"locked": pem("ENCRYPTED PRIVATE KEY", encrypted(key.der("both")))})
    command = ("sign", bundle, "--key=locked", "--impl=openssl", "--launcher", faulty("watches"))
    assert_unsigned(pqtrial(*command), bundle, key, 2, "no password was given")
    assert pqtrial(*command, env={"PQTRIAL_PASSWORD": PASSWORD}).code == 0
    assert pqtrial("verify", bundle, "--key=public").code == 0
    # The worker can dump no core, and does not see the password.
    assert (pqtrial.folder / "seen").read_text() in ("0 None", "1 None")


@pytest.mark.parametrize("writer", [["pkcs8", "-topk8"], ["pkcs8", "-topk8", "-outform", "DER"], ["ec", "-aes256"]])
def test_an_encrypted_classical_key_and_its_certificate(pqtrial, bundle, writer):
    private, public = key_pair(pqtrial.folder, "signer", *curve("P-256"))
    locked = openssl(*writer, "-in", private, "-passout", f"pass:{PASSWORD}")
    certificate = openssl("req", "-x509", "-key", private, "-subj", "/CN=signer")
    write(pqtrial.folder, {"locked": locked, "cert": certificate, "password": PASSWORD + "\r\n"})
    wrong = pqtrial("sign", bundle, "--key=locked", env={"PQTRIAL_PASSWORD": "battery staple"})
    assert (wrong.code, "password is wrong" in wrong.stderr, "staple" in wrong.text) == (2, True, False), wrong
    assert pqtrial("sign", bundle, "--key=locked", "--password-file=password").code == 0
    assert [pqtrial("verify", bundle, "--key", name).code for name in (public, "cert")] == [0, 0]
