"""Replay finds which files belong together, takes folders as they are, and names causes."""

import base64
import csv
import hashlib
import io
import json
import zipfile
from xml.etree import ElementTree

import pytest
from answers import CANNOT_SAY, NO, YES, answer
from key_files import Key, ask, flipped, pem, write
from user_files import der, pkcs8, replay, states, table

DSA, OTHER, KEM = Key("ML-DSA-44"), Key("ML-DSA-44", "other"), Key("ML-KEM-768")
TEXT = b"release 1.2\n"

SAVED = {
    "raw": lambda value: value,
    "hex": lambda value: value.hex() + "\n",
    "colons": lambda value: "\ufeff" + value.hex(":").upper() + "\r\n",
    "array": lambda value: ", ".join(f"0x{byte:02x}" for byte in value),
    "base64": base64.encodebytes,
    "base64url": lambda value: base64.urlsafe_b64encode(value).rstrip(b"="),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_raw_values_need_neither_names_nor_a_description(pqtrial, saved):
    ct, ss = KEM.encapsulate()
    values = [DSA.pk, DSA.sign(TEXT), OTHER.sk, OTHER.pk, KEM.seed, ct, ss, Key("ML-KEM-1024").pk]
    files = {**{f"f{number}": saved(value) for number, value in enumerate(values)}, "text": TEXT}
    result = replay(pqtrial, files)
    assert result.code == YES, result
    kinds = ["public key", "signature", "private key", "public key", "private key", "ciphertext", "shared secret"]
    rows = table(pqtrial, result)
    assert [rows[name]["holds"].split(" ", 1)[-1] for name in files] == [*kinds, "public key", "message"]


def zipped():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr(zipfile.ZipInfo("program"), "code")
    return archive.getvalue()


def test_a_signature_goes_with_its_file_and_whichever_key_verifies_it(pqtrial):
    files = {
        "keys/a.crt": OTHER.certificate(),
        "keys/b.pub": pem("PUBLIC KEY", DSA.der("spki")),
        "dist/app.zip": zipped(),
        "dist/app.zip.sig": DSA.sign(zipped()),
        "dist/a.txt": TEXT,
        "dist/a.sig": ask(
            op="sign", set=DSA.set, sk=OTHER.sk, interface="prehash", hash="SHA2-512", msg=TEXT, ctx=b"",
            digest=hashlib.sha512(TEXT).digest(),
        )["sig"],
    }  # fmt: skip
    result = replay(pqtrial, files)
    assert result.code == YES and set(states(pqtrial, result)) == set(files), result
    changed = replay(pqtrial, {**files, "dist/a.txt": b"release 1.3\n"})
    assert changed.code == CANNOT_SAY and "one was changed" in table(pqtrial, changed)["dist/a.sig"]["remedy"]


def test_names_only_flag_a_likely_mismatch(pqtrial):
    chain = pem("CERTIFICATE", OTHER.certificate()) + pem("CERTIFICATE", DSA.certificate())
    assert replay(pqtrial, {"tls.crt": chain, "tls.key": DSA.der(), "old.key": OTHER.der()}).code == YES
    result = replay(pqtrial, {"web-cert.pem": DSA.certificate(), "web-key.pem": OTHER.der()})
    assert result.code == CANNOT_SAY and "not the key of web-cert.pem" in result.stdout


def test_a_half_finished_migration_is_a_likely_mismatch(pqtrial):
    classical = pem("RSA PRIVATE KEY", der(0x30, der(2, b"\0")))
    certificate = pem("CERTIFICATE", DSA.certificate())
    for files in (
        {"tls.key": classical, "tls.crt": certificate},
        {"privkey.pem": OTHER.der(), "fullchain.pem": certificate},
        {"both.pem": certificate + pem("PRIVATE KEY", OTHER.der())},
    ):
        assert "is not the key of" in answer(pqtrial, replay(pqtrial, files), CANNOT_SAY)["answer"]


def test_a_signature_is_not_paired_with_a_backup_of_its_changed_file(pqtrial):
    files = {"a.crt": DSA.certificate(), "notes": b"changed", "notes.orig": TEXT, "notes.sig": DSA.sign(TEXT)}
    assert states(pqtrial, replay(pqtrial, files))["notes.sig"] == "not examined"


def round3_signature(message):
    mu = hashlib.shake_256(hashlib.shake_256(DSA.pk).digest(32) + message).digest(64)
    return ask(op="sign", set=DSA.set, sk=DSA.sk, interface="mu", mu=mu)["sig"]


@pytest.mark.parametrize(
    ("signature", "words"),
    [
        (lambda: ask(op="sign", set=DSA.set, sk=DSA.sk, interface="internal", msg=TEXT)["sig"], "the bare message"),
        (lambda: DSA.sign(hashlib.sha3_512(TEXT).digest()), "over SHA3-512 of the message"),
        (lambda: DSA.sign(hashlib.sha256(TEXT).hexdigest().encode()), "over SHA-256 of the message in hex"),
        (lambda: DSA.sign(TEXT.strip()), "without its last line end"),
        (lambda: round3_signature(TEXT), "round-3 Dilithium"),
        (lambda: hashlib.shake_128(b"").digest(3293), "3,293 bytes is the size of a round-3 Dilithium3 signature"),
    ],
    ids=range(6),
)
@pytest.mark.parametrize("described", [False, True])
def test_the_cause_of_a_bad_signature_is_named(pqtrial, signature, words, described):
    files = {"key": DSA.pk, "notes": TEXT, "notes.sig": signature()}
    if described:
        files["artifacts.toml"] = '[[artifact]]\nset = "ML-DSA-44"\npk = "key"\nmsg = "notes"\nsig = "notes.sig"'
    row = table(pqtrial, replay(pqtrial, files))["notes.sig"]
    assert row["result"] == "fails" and words in row["reason"] and row["remedy"]


def test_a_secret_of_round_3_kyber_is_known_by_its_bytes(pqtrial):
    ct, ss = KEM.encapsulate()
    kyber = hashlib.shake_256(ss + hashlib.sha3_256(ct).digest()).digest(32)
    result = replay(pqtrial, {"a": KEM.sk, "b": ct, "c": kyber})
    assert "round-3 Kyber" in answer(pqtrial, result, NO)["findings"][0]["detail"]


@pytest.mark.parametrize(
    ("oid", "status", "words"),
    [
        ("2b0601040102820b070404", NO, "1.3.6.1.4.1.2.267.7.4.4 is the identifier of round-3 Dilithium2"),
        ("608648016503040371", NO, "is a mistyped 2.16.840.1.101.3.4.3.17"),
        ("6086480165030411", NO, "is a mistyped 2.16.840.1.101.3.4.3.17"),
        ("608648016503040312", NO, "that is the size for ML-DSA-44"),
        ("2b06010401ce0f01", CANNOT_SAY, "is unknown"),
    ],
)
def test_an_identifier_that_is_not_the_standards(pqtrial, oid, status, words):
    spki = der(0x30, der(0x30, der(6, bytes.fromhex(oid))), der(3, b"\0", DSA.pk))
    assert words in answer(pqtrial, replay(pqtrial, {"key.der": spki}), status)["reasons"][0]["text"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (der(0x30, der(4, DSA.seed)), "a single key wrapped in a SEQUENCE"),
        (der(0xA0, der(4, DSA.seed)), "another tag"),
        (der(4, der(4, DSA.sk)), "a second OCTET STRING"),
        (der(4, DSA.sk + DSA.pk), "the public key appended"),
        (DSA.seed + DSA.sk, "joined with no tags"),
    ],
    ids=range(5),
)
def test_an_older_wrapper_is_named_and_its_key_is_sound(pqtrial, content, words):
    row = table(pqtrial, replay(pqtrial, {"key.der": pkcs8(DSA, content)}))["key.der"]
    assert words in row["reason"] and "pqtrial convert" in row["remedy"]


def test_a_secret_mount_shows_each_file_once(pqtrial):
    folder = write(pqtrial.folder / "mount", {"..2027/tls.key": DSA.der(), "..2027/tls.crt": DSA.certificate()})
    (folder / "..data").symlink_to("..2027")
    for name in ("tls.key", "tls.crt"):
        (folder / name).symlink_to(f"..data/{name}")
    assert states(pqtrial, replay(pqtrial, folder)) == {"tls.key": "works", "tls.crt": "works"}


def test_a_huge_or_broken_file_does_not_end_the_run(pqtrial):
    folder = write(pqtrial.folder / "in", {"good.der": DSA.der(), "cut.zip": zipped()[:20], "huge": ""})
    with (folder / "huge").open("wb") as file:
        file.truncate(1 << 33)
    result = replay(pqtrial, folder)
    assert states(pqtrial, result) == {"good.der": "works", "cut.zip": "not examined", "huge": "not examined"}
    assert result.code == CANNOT_SAY


def test_the_classes_of_real_jars_are_counted_and_not_listed(pqtrial, peers):
    folder = peers("bouncycastle").parent
    jars = {path.name: path.read_bytes() for path in folder.rglob("bc*.jar")}
    result = replay(pqtrial, {**jars, "good.der": DSA.der()})
    assert len(jars) == 3 and result.code == YES and len(result.text.splitlines()) < 20, result


def test_the_table_is_in_every_format(pqtrial):
    name = "=<b>|torn.der"
    result = replay(pqtrial, {"good.der": DSA.der(), name: flipped(DSA.der("both")), "lone.pub": OTHER.der("spki")})
    expected = {"good.der": "works", name: "fails", "lone.pub": "not examined"}
    assert states(pqtrial, result) == expected
    answer(pqtrial, result, NO)

    def report(form):
        return pqtrial("report", result.out, "--format", form).stdout

    rows = [row for row in csv.DictReader(io.StringIO(report("csv"))) if row["result"]]
    assert {row["file"].removeprefix("'"): row["result"] for row in rows} == expected and rows[0]["file"][0] == "'"
    tests = ElementTree.fromstring(report("junit")).findall(".//testcase[@classname='files.reference']")
    assert {test.get("name"): test.find("system-out").text.split(":")[0] for test in tests} == expected
    files = [one for one in json.loads(report("cyclonedx"))["components"] if one["type"] == "file"]
    assert {one["name"]: one["properties"][0]["value"].split(":")[0] for one in files} == expected
    assert "| =&lt;b&gt;\\|torn.der | ML-DSA-44 private key | fails: " in report("markdown")
    assert "<th>=&lt;b&gt;|torn.der<br>" in report("html")
    for text in (result.stdout, report("text"), report("markdown"), report("html")):
        assert "Restore it from a backup" in " ".join(text.split())


@pytest.mark.parametrize(
    ("folder", "impl", "status", "words"),
    [
        ("classical-issuer", "openssl", YES, "of 1 certificate, only the key was tried"),
        ("cms", "openssl", YES, "ML-DSA-44 CMS signature"),
        ("csr", "openssl", YES, "ML-DSA-44 certificate request"),
        ("draft-oid", "openssl", NO, "1.3.6.1.4.1.2.267.12.4.4 is the identifier of draft ML-DSA-44"),
        ("expanded-key-refused", "go", NO, "the key is in the expanded form, and go reads only seeds"),
        ("hex-kem", "openssl", YES, "uses the 3 files"),
        ("jwk", "openssl", YES, "ML-DSA-44 private key"),
        ("kem-round3", "openssl", NO, "KDF(K, H(c)), as in round-3 Kyber"),
        ("key-nested-wrapper", "openssl", NO, "FILE expanded.pem: non-standard encoding: a key wrapped in"),
        ("p12-plain", "openssl", YES, "ML-DSA-44 certificate, ML-DSA-44 private key"),
        ("sig-internal", "openssl", NO, "it verifies over the bare message"),
        ("sig-over-digest", "openssl", NO, "a pure signature over SHA-256 of the message"),
        ("sig-round3", "openssl", NO, "4,595 bytes is the size of a round-3 Dilithium5 signature"),
    ],
)
def test_the_files_that_users_brought(pqtrial, vectors, peers, folder, impl, status, words):
    peers(impl)
    result = replay(pqtrial, (vectors / "../inputs" / folder).resolve(), impl=impl)
    answer(pqtrial, result, status)
    assert words in " ".join(result.stdout.split())
