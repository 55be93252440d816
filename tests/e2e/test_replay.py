"""Replay of bundles, and of users' own files."""

import csv
import gzip
import hashlib
import json
import shutil
import zipfile

import pytest
from key_files import Key, careless, flipped, pem, write
from user_files import leaks, traces_of

SIX_SETS = "ML-KEM-*,ML-DSA-*"
DSA_OID, KEM_OID = "2.16.840.1.101.3.4.3.17", "2.16.840.1.101.3.4.4.1"
DSA, KEM = f"dsa-{DSA_OID}", f"kem-{KEM_OID}"


@pytest.fixture(scope="module")
def dsa():
    return Key("ML-DSA-44")


@pytest.fixture(scope="module")
def kem():
    return Key("ML-KEM-512")


@pytest.fixture(scope="module")
def hackathon(dsa, kem):
    ct, ss = kem.encapsulate()
    files = {f"{DSA}_ta.der": dsa.certificate(), f"{KEM}_ciphertext.bin": ct, f"{KEM}_ss.bin": ss}
    for stem, key in ((DSA, dsa), (KEM, kem)):
        for form, ending in (("seed", "seed"), ("expanded", "expandedkey"), ("both", "both")):
            files[f"{stem}_{ending}_priv.der"] = key.der(form)
    return files


def replay(pqtrial, source, *options):
    return pqtrial.bundled("replay", source, *(options or ("--impl", "reference")))


def replay_files(pqtrial, files, *options):
    return replay(pqtrial, write(pqtrial.folder / f"in-{next(pqtrial.numbers)}", files), *options)


def inventory(result):
    return {entry["file"]: entry for entry in json.loads((result.out / "files.json").read_text())}


def table(result, label="reference"):
    with (result.out / f"compatibility-{label}.csv").open() as file:
        return {(row["key_algorithm_oid"], row["type"]): row["test_result"] for row in csv.DictReader(file)}


def test_a_bundle_replays_under_another_seed_and_the_same_label(pqtrial):
    first = pqtrial.run("--impl", "x=reference", "--impl", "y=reference", "--seed", "one", "--profile", "quick",
                        "--set", "ML-KEM-512,ML-DSA-44", "--suite", "interop,mutation,formats")  # fmt: skip
    result = replay(pqtrial, first.out, "--impl", "x=reference", "--seed", "two")
    assert result.code == 0, result
    passed = result.having(outcome="PASS", impls=["stored-x", "x"])
    kinds = {"private-key", "public-key", "ciphertext", "signature", "certificate"}
    assert {record["rule"] for record in passed} == {f"stored-{kind}" for kind in kinds}
    assert {record["outcome"] for record in result.records} == {"PASS", "EXPECTED_REJECT"}
    binary = result.plan["implementations"][0]["files"][0]["sha256"]
    assert all(r["source"]["producer_sha256"] == r["source"]["consumer_sha256"] == binary for r in passed)
    assert pqtrial("verify", result.out).code == 0


def test_what_was_never_valid_does_not_replay_as_valid(pqtrial):
    first = pqtrial.run("--impl", careless("bad-signer"), "--set", "ML-DSA-44", "--suite", "interop", "--cases", "2")
    result = replay(pqtrial, first.out)
    signatures = [record for record in result.records if "/signature/" in record["id"]]
    assert result.code == 1 and signatures
    assert {(r["class"], r["rule"]) for r in signatures} == {("BUILD_REPLAY_FAILURE", "invalid-stored-signature")}


def test_a_changed_bundle_is_not_replayed(pqtrial):
    first = pqtrial.run("--impl", "reference", "--set", "ML-KEM-512", "--suite", "formats")
    with (first.out / "records.jsonl").open("a") as records:
        records.write("\n")
    result = replay(pqtrial, first.out)
    assert result.code == 2 and "does not verify" in result.stderr


@pytest.mark.peers
def test_two_pqmagic_builds_fill_the_twelve_cells(pqtrial, peers):
    library = peers("pqmagic")
    # Bytes after the last section make another binary at no cost. docs/paper.md has a real second build.
    other = pqtrial.folder / "libother.so"
    shutil.copy(library, other)
    with other.open("ab") as file:
        file.write(b"\0")
    builds = {"baseline": "pqmagic", "current": f"pqmagic:{other}"}
    cells = set()
    for producer, consumer in (("baseline", "current"), ("current", "baseline")):
        first = pqtrial.run(
            "--impl", f"{producer}={builds[producer]}", "--suite", "interop", "--set", SIX_SETS, "--cases", "1"
        )
        result = replay(pqtrial, first.out, "--impl", f"{consumer}={builds[consumer]}")
        assert result.code == 0, result
        for record in result.having(outcome="PASS"):
            assert record["source"]["producer_sha256"] != record["source"]["consumer_sha256"]
            cells.add((record["set"], *record["impls"]))
    assert len(cells) == 12


def test_the_hackathons_layout_gives_its_table(pqtrial, hackathon):
    result = replay_files(pqtrial, hackathon)
    assert result.code == 0, result
    forms = [(oid, form) for oid in (DSA_OID, KEM_OID) for form in ("seed", "expandedkey", "both", "consistent")]
    assert table(result) == dict.fromkeys([*forms, (DSA_OID, "cert")], "Y")
    assert inventory(result)[f"{DSA}_ta.der"]["not_after"] == "2045-01-01T00:00:00Z"


@pytest.mark.parametrize(
    ("name", "at", "row"), [(f"{DSA}_ta.der", -100, (DSA_OID, "cert")), (f"{KEM}_ss.bin", 0, (KEM_OID, "seed"))]
)
def test_an_invalid_file_fails_and_is_named(pqtrial, hackathon, name, at, row):
    result = replay_files(pqtrial, {**hackathon, name: flipped(hackathon[name], at)})
    assert result.code == 1 and "FILE  " in result.stdout and table(result)[row] == "N"
    assert {record["class"] for record in result.having(outcome="FAIL")} == {"BUILD_REPLAY_FAILURE"}


def test_a_library_that_accepts_an_invalid_certificate_fails(pqtrial, dsa):
    result = replay_files(pqtrial, {"a.der": flipped(dsa.certificate())}, "--impl", careless("trusts-certificates"))
    assert result.having(cls="ACCEPTED_INVALID") and not result.having(outcome="PASS")


def test_a_key_of_another_certificate_is_a_finding(pqtrial, hackathon):
    result = replay_files(pqtrial, {**hackathon, f"{DSA}_seed_priv.der": Key("ML-DSA-44", "other").der()})
    assert "not the key of" in inventory(result)[f"{DSA}_seed_priv.der"]["flaw"]
    assert table(result)[DSA_OID, "consistent"] == "N"


def test_a_bare_seed_is_the_files_fault_and_other_algorithms_are_counted(pqtrial, dsa):
    bare = bytes.fromhex("3032020100300b06096086480165030403110420") + dsa.seed
    ed25519 = bytes.fromhex("302e020100300506032b657004220420") + bytes(32)
    result = replay_files(pqtrial, {"bare.der": bare, f"composite_{DSA_OID}_priv.der": ed25519, "ok.der": dsa.der()})
    assert result.code == 1 and "a bare seed with no tag" in result.stdout and "ED25519" in result.stdout, result
    assert {r["outcome"] for r in result.records if r["source"]["file"] == "bare.der"} == {"NOT_APPLICABLE"}


def test_pem_reads_the_same_however_it_was_saved(pqtrial, dsa):
    clean = pem("PRIVATE KEY", dsa.der("both"))
    saved = {
        "clean.pem": clean,
        "crlf.pem": clean.replace(b"\n", b"\r\n"),
        "cr.pem": clean.replace(b"\n", b"\r"),
        "bom.pem": b"\xef\xbb\xbf" + clean,
        "text.pem": b"Bag Attributes\n    friendlyName: key\n" + clean + b"the end",
        "no-newline.pem": clean.rstrip(),
        "with-certificate.pem": pem("CERTIFICATE", dsa.certificate()) + clean,
    }
    result = replay_files(pqtrial, saved, "--impl", "reference", "--keep-secrets")
    keys = result.having(rule="stored-private-key", outcome="PASS")
    assert len(keys) == len(saved)
    assert {key["steps"][0]["in"]["pkcs8"]["sha256"] for key in keys} == {hashlib.sha256(dsa.der("both")).hexdigest()}


def test_an_encrypted_key_gets_a_clear_message(pqtrial):
    encrypted = bytes.fromhex("3015300d06092a864886f70d01050d3000040401020304")
    result = replay_files(pqtrial, {"key.pem": pem("ENCRYPTED PRIVATE KEY", encrypted)})
    assert result.code == 3 and "encrypted" in result.stderr and "key.pem" in result.stdout


@pytest.mark.parametrize(("name", "size", "words"), [("../key.der", 1, "leads out"), ("big", 257 << 20, "limit")])
def test_a_hostile_zip_is_not_examined(pqtrial, name, size, words):
    with zipfile.ZipFile(pqtrial.folder / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, bytes(size))
    result = replay(pqtrial, "a.zip")
    assert result.code == 3 and words in result.stderr


@pytest.fixture(scope="module")
def described(dsa, kem):
    ct, ss = kem.encapsulate()
    # A signed message is taken as it is, and not unpacked.
    message = gzip.compress(b"firmware", mtime=0)
    return {
        "artifacts.toml": '[[artifact]]\nset = "ML-DSA-44"\npk = "raw/pk"\nmsg = "raw/msg.gz"\nsig = "raw/sig"\n'
        'context = "release"\n[[artifact]]\nset = "ML-KEM-512"\nsk = "raw/dk"\nct = "raw/ct"\nss = "raw/ss"\n',
        "raw/pk": dsa.pk,
        "raw/msg.gz": message,
        "raw/sig": dsa.sign(message, b"release"),
        "raw/dk": kem.sk,
        "raw/ct": ct,
        "raw/ss": ss,
    }


def test_raw_files_are_described_in_toml(pqtrial, described):
    result = replay_files(pqtrial, described)
    assert [record["outcome"] for record in result.records] == ["PASS"] * 3, result
    assert {entry["fate"] for entry in inventory(result).values()} == {"replayed"}
    assert set(inventory(result)) == set(described)
    assert len(replay(pqtrial, "in-1/artifacts.toml").having(outcome="PASS")) == 3
    other = {**described, "artifacts.toml": described["artifacts.toml"].replace("release", "other")}
    assert replay_files(pqtrial, other).code == 1


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("raw/pk", "raw/ct", "has 768 bytes, but ML-DSA-44 needs 1,312"),
        ("raw/msg.gz", "../msg", "in the description's folder"),
        ("context", "contxt", '"contxt" is not one of'),
        ("ML-KEM-512", "Kyber512", "artifact 2"),
        ('sk = "raw/dk"', "", '"ct" needs "sk" or "seed"'),
        ("raw/dk", "00112233445566778899", "there is no such file"),
    ],
)
def test_a_wrong_description_says_what_and_where(pqtrial, described, old, new, words):
    result = replay_files(pqtrial, {**described, "artifacts.toml": described["artifacts.toml"].replace(old, new)})
    assert result.code == 2 and words in result.stderr and "0011223344" not in result.text, result


@pytest.mark.parametrize("fault", ["none", "crash", "quotes", "returns", "misreads"])
def test_no_secret_reaches_any_output(pqtrial, hackathon, described, dsa, kem, fault):
    slh = Key("SLH-DSA-SHA2-128f")
    files = {**hackathon, **described, "slh.pem": pem("PRIVATE KEY", slh.der())}
    secrets = [dsa.seed, dsa.sk[32:64], dsa.sk[128:], kem.seed, kem.sk[:768], slh.sk[:32], kem.encapsulate()[1]]
    traces = traces_of(secrets)
    for name, content in files.items():
        if "priv" in name or name in ("slh.pem", "raw/dk"):
            digest = hashlib.sha256(content)
            traces |= {digest.digest()[:16], digest.hexdigest().encode()[:16]}

    result = replay_files(pqtrial, files, "--impl", careless(fault))
    assert result.code == (0 if fault == "none" else 1), result
    assert bool(result.having(cls="CRASH")) == (fault == "crash")
    checked = pqtrial("verify", result.out)
    assert checked.code == 0 and ("could not be judged again" in checked.stdout) == (fault not in ("crash", "quotes"))
    assert not leaks(result, traces)
    assert not list(pqtrial.folder.glob("core*"))
    if fault == "returns":
        assert leaks(replay_files(pqtrial, files, "--impl", careless(fault), "--keep-secrets"), traces)


def test_the_reference_takes_the_good_lamps_examples_and_refuses_the_seven_bad_ones(pqtrial, vectors):
    folder = pqtrial.folder / "lamps"
    for family in ("ml-dsa", "ml-kem"):
        shutil.copytree(vectors / f"lamps-{family}", folder, dirs_exist_ok=True)
    result = replay(pqtrial, folder)
    assert result.code == 1 and "cannot use 7 of 37 files" in result.stdout, result
    outcomes = {}
    for record in result.having(impls=["files", "reference"]):
        if record["rule"] != "tampered-certificate":
            outcomes.setdefault(record["source"]["file"], set()).add(record["outcome"])
    names = [path.name for path in folder.iterdir()]
    assert outcomes == {name: {"EXPECTED_REJECT" if name.startswith("bad-") else "PASS"} for name in names}
    assert sum(name.startswith("bad-") for name in names) == 7
    assert len(result.having(rule="stored-certificate")) == 6


@pytest.mark.peers
def test_every_file_of_the_hackathons_zips_is_accounted_for(pqtrial, vectors, peers):
    peers("openssl", "bouncycastle")
    providers = vectors / "ietf-hackathon-r5" / "providers"
    impls = ("--impl", "openssl", "--impl", "bouncycastle", "--impl", "reference")
    result = replay(pqtrial, providers, *impls, "--set", "ML-KEM-*,ML-DSA-44,SLH-DSA-SHA2-128f", "--jobs", "1")
    assert result.code == 1 and not result.having(outcome="FAIL"), result
    assert "openssl cannot use" in result.stdout and "bouncycastle cannot use" not in result.stdout
    files = inventory(result)
    assert set(files) == {
        f"{path.relative_to(providers)}/{name}"
        for path in providers.glob("*/*.zip")
        for name in zipfile.ZipFile(path).namelist()
        if not name.endswith("/")
    }
    assert {entry["fate"] for entry in files.values()} == {"replayed", "other algorithm", "left out by --set"}
    assert [name.split("/")[0] for name, entry in files.items() if "flaw" in entry] == ["botan"]
    assert table(result, "openssl")[DSA_OID, "cert"] == "Y"
