"""Replay of keys and signatures in the containers that users store."""

import base64
import json
import os
import pty
import subprocess
import termios
import time

import pytest
from answers import CANNOT_SAY, NO, YES, answer
from conftest import PROGRAM
from key_files import Key, careless, flipped, pem, write
from user_files import PASSWORD, OpenSsl, contents, leaks, replay, states, table, traces_of, url64

SIGNER, RECIPIENT = Key("ML-DSA-44", "signer"), Key("ML-KEM-512", "recipient")
LETTER = b"The merger is signed on Friday; tell nobody before then.\n"
LOCKED = {"PQTRIAL_PASSWORD": PASSWORD}


@pytest.fixture(scope="module")
def made(peers, tmp_path_factory):
    """What OpenSSL's program writes, by name."""
    openssl = OpenSsl(peers("openssl"), tmp_path_factory.mktemp("made"))
    given = {"ca.key": pem("PRIVATE KEY", SIGNER.der()), "kem.key": pem("PRIVATE KEY", RECIPIENT.der())}
    config = "[req]\ndistinguished_name=n\n[n]\n[ca]\ndefault_ca=c\n[c]\ndatabase=index\ndefault_md=default\n"
    write(openssl.folder, {**given, "kem.pub": RECIPIENT.der("spki"), "letter": LETTER, "cnf": config, "index": ""})
    signs = "cms -sign -binary -md sha512 -in letter -signer ca.crt -inkey ca.key -outform DER"
    stores = "pkcs12 -export -in ca.crt -inkey ca.key"
    for line in (
        "req -config cnf -x509 -key ca.key -subj /CN=ca -out ca.crt",
        "req -config cnf -new -key ca.key -subj /CN=ca -outform DER -out request.der",
        "x509 -new -subj /CN=kem -force_pubkey kem.pub -CA ca.crt -CAkey ca.key -out kem.crt",
        "ca -config cnf -gencrl -crldays 1 -cert ca.crt -keyfile ca.key -out list.crl",
        "crl2pkcs7 -in list.crl -certfile ca.crt -certfile kem.crt -out bundle.p7b",
        "x509 -in ca.crt -addtrust serverAuth -out trusted.pem",
        "pkcs8 -topk8 -in ca.key -passout PASSWORD -out aes.pem",
        "pkcs8 -topk8 -in ca.key -passout PASSWORD -scrypt -outform DER -out scrypt.der",
        "pkcs8 -topk8 -in ca.key -passout pass:other -v1 PBE-SHA1-3DES -out other.pem",
        f"{stores} -passout PASSWORD -out store.p12",
        f"{stores} -passout PASSWORD -legacy -out legacy.pfx",
        f"{stores} -passout pass: -out empty.p12",
        f"{signs} -nodetach -out attached.p7m",
        f"{signs} -nodetach -stream -out streamed.p7m",
        f"{signs} -out letter.p7s",
        "cms -sign -md sha512 -in letter -signer ca.crt -inkey ca.key -out signed.eml",
        "cms -encrypt -aes256 -in letter -out sealed.eml -recip kem.crt",
        f"{signs.replace('-binary', '')} -out text.p7s",
        "req -config cnf -x509 -newkey ML-DSA-65 -noenc -keyout new.key -subj /CN=ca -out strong.crt",
        "cms -sign -md sha256 -nodetach -in letter -signer strong.crt -inkey new.key -outform DER -out weak.p7m",
        f"{signs} -nodetach -nocerts -out anonymous.p7m",
        "cms -encrypt -binary -aes-256-gcm -in letter -outform PEM -out sealed.cms -recip kem.crt",
    ):
        openssl(line)
    return contents(openssl.folder)


def some(made, *names):
    return {name: made[name] for name in names}


@pytest.mark.parametrize(
    "names",
    [
        "aes.pem", "scrypt.der", "store.p12", "legacy.pfx", "empty.p12", "request.der", "bundle.p7b", "trusted.pem",
        "list.crl ca.crt", "attached.p7m", "streamed.p7m", "letter.p7s letter", "anonymous.p7m ca.crt",
        "text.p7s letter", "weak.p7m", "signed.eml", "sealed.eml kem.key",
        "sealed.cms kem.key", "sealed.cms kem.key kem.crt ca.crt",
    ],
)  # fmt: skip
@pytest.mark.parametrize("impl", ["openssl", "liboqs"])
def test_each_container_works(pqtrial, made, peers, names, impl):
    peers(impl)
    result = replay(pqtrial, some(made, *names.split()), impl=impl, env=LOCKED)
    assert result.code == YES, result
    assert states(pqtrial, result) == dict.fromkeys(names.split(), "works")


@pytest.mark.parametrize("impl", ["openssl", "bouncycastle"])
def test_a_library_with_a_cms_parser_gets_each_public_message_whole(pqtrial, vectors, peers, impl):
    peers(impl)
    signers = {path.name: path.read_bytes() for path in (vectors / "lamps-ml-dsa").glob("*.crt")}
    result = replay(pqtrial, {**contents(vectors / "cms"), **signers}, impl=impl)
    assert result.code == YES, result
    messages = {name for name, row in table(pqtrial, result).items() if "CMS" in row["holds"]}
    whole = [r for r in result.having(outcome="PASS") if r["steps"][0]["op"] in ("verify-cms", "decrypt-cms")]
    assert len(messages) == len(whole) == 19


@pytest.mark.parametrize(
    ("names", "at", "status", "words"),
    [
        ("request.der", -9, NO, "its own key does not verify"),
        ("attached.p7m", -9, NO, "does not verify"),
        ("attached.p7m", b"Friday", NO, "digest that was signed"),
        ("letter letter.p7s", 0, CANNOT_SAY, "missing or was changed"),
        ("signed.eml", b"Friday", CANNOT_SAY, "its text is not what it signs"),
        ("store.p12", 900, CANNOT_SAY, "the password is wrong or the file is damaged"),
    ],
)
def test_a_changed_container_is_no_yes(pqtrial, made, names, at, status, words):
    files = some(made, *names.split())
    first = names.split()[0]
    at = at if isinstance(at, int) else files[first].index(at)
    result = replay(pqtrial, {**files, first: flipped(files[first], at)}, env=LOCKED)
    assert words in answer(pqtrial, result, status)["reasons"][0]["text"]


@pytest.mark.parametrize(
    ("name", "remedy"),
    [
        ("list.crl", "issuer's certificate"),
        ("anonymous.p7m", "that certificate"),
        ("letter.p7s", "signed file"),
        ("sealed.cms", "private key"),
        ("store.p12", "PQTRIAL_PASSWORD"),
    ],
)
def test_what_is_missing_is_named(pqtrial, made, name, remedy):
    result = replay(pqtrial, some(made, name))
    assert result.code == CANNOT_SAY and remedy in table(pqtrial, result)[name]["remedy"]


def test_a_library_may_refuse_a_digest_that_is_weaker_than_the_key(pqtrial, made, peers):
    peers("bouncycastle")
    result = replay(pqtrial, some(made, "weak.p7m"), impl="bouncycastle")
    assert not answer(pqtrial, result, NO)["findings"] and "SHA-512" in table(pqtrial, result)["weak.p7m"]["remedy"]


def test_an_issuers_name_alone_does_not_make_a_list_invalid(pqtrial, made):
    changed = flipped(base64.b64decode(b"".join(made["list.crl"].splitlines()[1:-1])), -9)
    result = replay(pqtrial, {"list.crl": changed, "ca.crt": made["ca.crt"]})
    assert result.code == CANNOT_SAY and "has a new key" in table(pqtrial, result)["list.crl"]["reason"]


def test_a_library_that_checks_no_cms_signature_does_not_use_one(pqtrial, made):
    result = replay(pqtrial, some(made, "attached.p7m"), impl=careless("trusts-cms"))
    assert result.code == NO and result.having(cls="ACCEPTED_INVALID")


def test_each_password_is_tried_however_its_file_was_saved(pqtrial, made):
    write(pqtrial.folder, {"a": f"\ufeff{PASSWORD}\r\nmore", "b": "other", "wide": "other".encode("utf-16")})
    files = some(made, "aes.pem", "other.pem")
    one = replay(pqtrial, files, "--password-file", "a")
    assert states(pqtrial, one) == {"aes.pem": "works", "other.pem": "not examined"} and one.code == CANNOT_SAY
    assert replay(pqtrial, files, "--password-file", "a", "--password-file", "b").code == YES
    assert "UTF-16" in replay(pqtrial, files, "--password-file", "wide").stderr
    typed = replay(pqtrial, files, "--password-file", PASSWORD)
    assert typed.code == 2 and "battery" not in typed.text


def test_a_terminal_is_asked_once_and_shows_no_password(pqtrial, made):
    write(pqtrial.folder / "in", some(made, "aes.pem", "store.p12"))
    ours, theirs = pty.openpty()
    command = [PROGRAM, "replay", "in", "--impl", "reference", "--out", "out"]
    with subprocess.Popen(
        command, cwd=pqtrial.folder, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, start_new_session=True
    ) as process:
        shown = b""
        while not shown.endswith(b": "):
            shown += os.read(ours, 1000)
        # libcrypto turns the echo off only after the prompt.
        while termios.tcgetattr(theirs)[3] & termios.ECHO and process.poll() is None:
            time.sleep(0.01)
        os.write(ours, PASSWORD.encode() + b"\n")
        assert process.wait(timeout=120) == YES
    assert b"Password for aes.pem" in shown and b"battery" not in os.read(ours, 1000)


def test_a_costly_password_hash_is_refused_at_once(pqtrial):
    key = bytes.fromhex("302a301e060a2a864886f70d010c010330100408010203040506070802047fffffff04080102030405060708")
    result = replay(pqtrial, {"slow.der": key}, env=LOCKED, timeout=60)
    assert "limit of 20,000,000" in table(pqtrial, result)["slow.der"]["reason"]


def jwk(key, **more):
    return {"kty": "AKP", "alg": key.set, "pub": url64(key.pk), **more}


def jws(key, payload, **header):
    start = f"{url64(json.dumps({'alg': key.set, **header}).encode())}.{url64(payload)}"
    return f"{start}.{url64(key.sign(start.encode()))}"


def test_web_keys_and_signatures(pqtrial):
    header, payload, signature = jws(SIGNER, LETTER).split(".")
    other = Key("ML-DSA-65")
    files = {
        "jwks.json": json.dumps({"keys": [{"kty": "RSA", "n": "AQAB", "e": "AQAB"}, jwk(SIGNER, kid="1")]}),
        "private.jwk": "\ufeff" + json.dumps(jwk(RECIPIENT, priv=url64(RECIPIENT.seed)), indent=2),
        "token.jwt": jws(SIGNER, b"{}") + "\r\n",
        "own-key.jws": jws(other, b"{}", jwk=jwk(other)),
        "general.json": json.dumps({"payload": payload, "signatures": [{"protected": header, "signature": signature}]}),
        "letter.jws": f"{header}..{signature}",
        "letter": LETTER,
    }
    result = replay(pqtrial, files)
    assert result.code == YES and set(states(pqtrial, result)) == set(files), result


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        (json.dumps(jwk(SIGNER, priv=url64(bytes(32)))), NO, "is not its own"),
        (json.dumps(jwk(SIGNER, priv=url64(SIGNER.sk))), CANNOT_SAY, "like an expanded key"),
        (json.dumps(jwk(SIGNER, alg="CRYDI2")), CANNOT_SAY, "no name of RFC 9964"),
        (jws(SIGNER, b"{}", jwk=jwk(SIGNER)).replace(".e30.", ".W10."), NO, "does not verify"),
        (jws(SIGNER, b"{}"), CANNOT_SAY, "no key here verifies it"),
    ],
    ids=range(5),
)
def test_a_bad_web_key_or_signature(pqtrial, content, status, words):
    assert words in answer(pqtrial, replay(pqtrial, {"file": content}), status)["reasons"][0]["text"]


@pytest.mark.parametrize("fault", ["none", "crash", "quotes", "returns", "tells-all"])
def test_no_password_key_or_content_reaches_any_output(pqtrial, made, fault):
    ct, ss = RECIPIENT.encapsulate()
    files = {
        **some(made, "aes.pem", "scrypt.der", "store.p12", "legacy.pfx", "attached.p7m", "letter.p7s", "letter"),
        **some(made, "sealed.cms", "kem.key"),
        "web.json": json.dumps(jwk(SIGNER, priv=url64(SIGNER.seed))),
        "cut.json": json.dumps(jwk(SIGNER, priv=url64(SIGNER.seed)))[:-3],
        "token": jws(SIGNER, LETTER),
        "letter.sig": SIGNER.sign(LETTER),
        "seed.hex": SIGNER.seed.hex(),
        "sk.b64": base64.b64encode(RECIPIENT.sk),
        "ct": ct,
        "ss": ss,
    }
    traces = traces_of(
        [PASSWORD.encode(), SIGNER.seed, SIGNER.sk[128:], RECIPIENT.seed, RECIPIENT.sk[:768], ss, LETTER]
    )
    traces |= {url64(SIGNER.seed)[:16].encode(), files["token"][-16:].encode()}
    result = replay(pqtrial, files, impl=careless(fault), env=LOCKED)
    assert set(states(pqtrial, result)) == set(files), result
    assert not leaks(result, traces)
    for form in ("text", "json", "csv", "junit", "markdown", "cyclonedx"):
        result.text += pqtrial("report", result.out, "--format", form).text
    result.text += pqtrial.bundled("convert", "in-1", "--for", careless(fault), env=LOCKED).text
    assert not leaks(result, traces)
    if fault == "tells-all":
        kept = replay(pqtrial, files, "--keep-secrets", impl=careless(fault), env={**LOCKED, "PQTRIAL_OTHER": "x" * 16})
        assert leaks(kept, {b"x" * 16}) and leaks(kept, traces) and not leaks(kept, traces_of([PASSWORD.encode()]))


@pytest.mark.parametrize("words", [("--key", pem("PRIVATE KEY", SIGNER.der()).decode()), ("--password", PASSWORD)])
def test_a_secret_that_is_given_as_an_argument_is_not_repeated(pqtrial, words):
    for arguments in (words, " ".join(words).split()):
        result = pqtrial("verify", "bundle", *arguments)
        assert result.code == 2 and max(words[1].split(), key=len) not in result.text, result
