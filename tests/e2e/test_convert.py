"""`convert` writes keys in a form that a library reads."""

import json
import stat

import pytest
from answers import CANNOT_SAY, NO, YES
from key_files import Key, careless, flipped, pem, write
from user_files import OpenSsl, contents, der, pkcs8, replay, states

DSA = Key("ML-DSA-44")
OLD = pkcs8(DSA, der(4, DSA.seed))
STORE = {"PQTRIAL_PASSWORD": "changeit"}


def convert(pqtrial, files, impl="reference"):
    return pqtrial.bundled("convert", write(pqtrial.folder / "in", files), "--for", impl)


@pytest.mark.parametrize(("impl", "lacking"), [("openssl", set()), ("jdk", {"fw.key", "fw.pub"})])
def test_the_store_of_bouncy_castle_1_79(pqtrial, vectors, peers, impl, lacking):
    peers(impl)
    source = (vectors / "../inputs/bc-1.79-store").resolve()
    original = contents(source)
    keys = {"backup-enc.key", "ca.key", "fw.key", "kem.key", "keystore.p12", "svc.key.der"}
    before = replay(pqtrial, source, impl=impl, env=STORE)
    assert before.code == NO
    assert {name for name, state in states(pqtrial, before).items() if state != "works"} == keys | lacking

    result = pqtrial.bundled("convert", source, "--for", impl, env=STORE)
    written = contents(result.out)
    assert result.code == (NO if lacking else YES) and set(written) == keys - lacking, result
    assert contents(source) == original
    assert {stat.S_IMODE((result.out / name).stat().st_mode) for name in written} == {0o600}
    assert replay(pqtrial, result.out, impl=impl, env=STORE).code == YES
    merged = {name: content for name, content in {**original, **written}.items() if name not in lacking}
    assert replay(pqtrial, merged, impl=impl, env=STORE).code == YES
    locked = {name for name, state in states(pqtrial, replay(pqtrial, result.out)).items() if state == "not examined"}
    assert locked == {"backup-enc.key", "keystore.p12"}

    # OpenSSL's own parser reads both containers, with the key's name in the store.
    openssl = OpenSsl(peers("openssl"), result.out)
    assert b"PUBLIC KEY" in openssl("pkey -in backup-enc.key -passin pass:changeit -pubout")
    store = openssl("pkcs12 -legacy -in keystore.p12 -passin pass:changeit -noenc")
    assert store.count(b"BEGIN CERTIFICATE") == 2 and b"friendlyName: tls" in store.split(b"BEGIN PRIVATE KEY")[0]


def test_all_else_in_a_file_stays(pqtrial):
    def around(key):
        return b"# billing\n" + pem("CERTIFICATE", DSA.certificate()) + key + b"the end"

    files = {"a/b.pem": around(pem("PRIVATE KEY", OLD)), "c.txt": OLD.hex(), "good.der": DSA.der("both")}
    result = convert(pqtrial, files)
    assert result.code == YES, result
    written = contents(result.out)
    assert written["a/b.pem"].replace(b"\n", b"") == around(pem("PRIVATE KEY", DSA.der("seed"))).replace(b"\n", b"")
    assert written == {"a/b.pem": written["a/b.pem"], "c.txt.der": DSA.der("seed")}


def test_a_public_key_is_converted_too(pqtrial):
    key = Key("ML-KEM-512")
    wrapped = der(0x30, key.der("spki")[4:17], der(3, b"\0", der(4, key.pk)))
    assert contents(convert(pqtrial, {"a.pub": wrapped}).out) == {"a.pub": key.der("spki")}


@pytest.mark.parametrize(
    ("content", "fault", "status", "words"),
    [
        (DSA.der("expanded"), "seed-only", NO, "a seed cannot be recovered"),
        (flipped(DSA.der("both")), "none", NO, "inconsistent key"),
        (DSA.sk[:2528], "none", CANNOT_SAY, "round-3 Dilithium2 private key"),
        (OLD, "returns", NO, "none of the standard forms"),
        (pem("PRIVATE KEY", OLD)[:60], "none", CANNOT_SAY, "its PEM is damaged"),
        (json.dumps({"kty": "RSA"}), "none", CANNOT_SAY, "holds no ML-KEM"),
        (DSA.der("seed"), "none", YES, "without a change"),
    ],
    ids=range(7),
)
def test_nothing_is_written_unless_it_was_needed_and_proved(pqtrial, content, fault, status, words):
    result = convert(pqtrial, {"key": content}, careless(fault))
    assert (result.code, result.out.exists()) == (status, False) and words in result.text, result


def test_a_form_that_the_library_misreads_is_passed_over(pqtrial):
    assert contents(convert(pqtrial, {"key": OLD}, careless("misreads")).out) == {"key": DSA.der("both")}


@pytest.mark.parametrize("out", ["in", "in/new", "link/new", "taken"])
def test_neither_the_source_nor_a_taken_folder_is_written_to(pqtrial, out):
    write(pqtrial.folder, {"in/key": OLD, "taken/key": "mine"})
    (pqtrial.folder / "link").symlink_to("in")
    before = contents(pqtrial.folder)
    assert pqtrial("convert", "in", "--for", "reference", out=out).code == 2
    assert contents(pqtrial.folder) == before
