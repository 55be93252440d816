"""The vectors suite on ACVP files: verdicts, spellings, faults and containers."""

import bz2
import copy
import gzip
import hashlib
import io
import json
import lzma
import re
import tarfile
import zipfile
from collections import Counter

import pytest
from vector_files import VECTORS_ONLY, answers, cases, flipped, kem_keygen, noise, projection, prompt, save, signatures


def run(pqtrial, *paths, options=(), **more):
    return pqtrial.run(*VECTORS_ONLY, *(word for path in paths for word in ("--vectors", path)), *options, **more)


def verdicts(result):
    return [record.get("class", record["outcome"]) for record in result.records]


def assert_refused(result, *words):
    assert result.code == 2, result
    assert len(result.stderr.splitlines()) == 1
    for word in words:
        assert word in result.stderr
    assert not result.out.exists()


@pytest.fixture(scope="module")
def files(module_pqtrial):
    signing, verifying = signatures(module_pqtrial)
    return {"keygen": projection(module_pqtrial, kem_keygen()), "sign": signing, "verify": verifying}


@pytest.fixture(scope="module")
def results(module_pqtrial):
    return answers(module_pqtrial, kem_keygen())


def test_the_reference_passes_all_of_nists_files(pqtrial, vectors):
    names = ("2024-schema", "v1.1.0.40", "v1.1.0.43", "wire")
    result = run(pqtrial, *(vectors / f"acvp-{name}" for name in names), options=("--profile", "full"))
    assert result.code == 0, result
    records = result.records
    assert Counter(record["outcome"] for record in records) == {"PASS": 210 + 855 + 1890 + 67}
    assert len({record["id"] for record in records}) == len(records)
    assert str(vectors) not in (result.out / "records.jsonl").read_text()


def test_the_selection_is_the_papers(pqtrial, vectors):
    result = run(pqtrial, vectors / "acvp-v1.1.0.40", options=("--profile", "selected"))
    kinds = Counter((record["set"][:6], record["steps"][-1]["op"]) for record in result.having(outcome="PASS"))
    kem = {("ML-KEM", "keygen"): 75, ("ML-KEM", "encaps"): 75, ("ML-KEM", "decaps"): 30}
    assert kinds == kem | {("ML-DSA", "keygen"): 75, ("ML-DSA", "sign"): 45, ("ML-DSA", "verify"): 45}
    assert "leaves out 510 vectors" in result.text


def test_each_wrong_answer_gets_its_class(pqtrial, tmp_path, files):
    keygen, signing, verifying = copy.deepcopy(list(files.values()))
    assert verdicts(run(pqtrial, save(tmp_path / "right.json", [keygen, signing, verifying]))) == ["PASS"] * 9
    cases(keygen)[0]["ek"] = flipped(cases(keygen)[0]["ek"])
    cases(keygen)[4]["dk"] = flipped(cases(keygen)[4]["dk"], -1)
    cases(signing)[1]["signature"] = flipped(cases(signing)[1]["signature"])
    for test in cases(verifying):
        test["testPassed"] = not test["testPassed"]
    result = run(pqtrial, save(tmp_path / "wrong.json", [keygen, signing, verifying]))
    assert result.code == 3
    wrong = "VECTOR_MISMATCH"
    assert verdicts(result) == [wrong, *["PASS"] * 3, wrong, "PASS", wrong, "ACCEPTED_INVALID", "REJECTED_VALID"]


def test_key_checks_can_fail_both_ways(pqtrial, tmp_path, files):
    keys = cases(files["keygen"])[0]
    public = [{"ek": key, "testPassed": passed} for key in (keys["ek"], "FF" * 800) for passed in (True, False)]
    private = [{"dk": key, "testPassed": passed} for key in (keys["dk"], "FF" * 1632) for passed in (True, False)]
    groups = ({"function": "encapsulationKeyCheck"}, public), ({"function": "decapsulationKeyCheck"}, private)
    result = run(pqtrial, save(tmp_path / "checks.json", prompt("ML-KEM-512", "encapDecap", *groups)))
    assert verdicts(result) == ["PASS", "ACCEPTED_INVALID", "REJECTED_VALID", "PASS"] * 2


def packed(kind, members):
    buffer = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return buffer.getvalue()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            if content is None:
                info.type, info.linkname = tarfile.SYMTYPE, "v.json"
            else:
                info.size = len(content)
            archive.addfile(info, io.BytesIO(content or b""))
    return buffer.getvalue()


def zstd(data):
    """A frame of uncompressed blocks (RFC 8878, section 3.1.1)."""
    blocks = [data[at : at + 1024] for at in range(0, len(data), 1024)]
    heads = [
        (len(block) << 3 | (number == len(blocks))).to_bytes(3, "little") for number, block in enumerate(blocks, 1)
    ]
    return bytes.fromhex("28b52ffd0000") + b"".join(head + block for head, block in zip(heads, blocks, strict=True))


def test_nothing_in_a_folder_is_passed_over_in_silence(pqtrial, tmp_path, files):
    text = json.dumps(files["keygen"]).encode()
    folder = save(tmp_path / "in/a.json", files["keygen"]).parent
    (folder / "b.json.zst").write_bytes(zstd(text))
    others = {".c.json": text, "d.jsonl": text, "e.req": b"count = 0", "f.json": b'{"set": %b}' % text}
    for name, content in others.items():
        (folder / name).write_bytes(content)
    result = run(pqtrial, folder)
    assert {record["source"]["file"] for record in result.records} == {"a.json", "b.json"}
    assert any(sentence.endswith(", ".join(others) + ".") for sentence in result.plan["omissions"])
    for name, content in [("g.json.7z", b"7z"), ("g.JSON.GZ", b"a pointer"), ("g.json.zst", zstd(text)[:-9])]:
        (folder / name).write_bytes(content)
        result = run(pqtrial, folder)
        assert (result.code, name in result.stderr) == (2, True), result
        (folder / name).unlink()


def test_every_spelling_and_container_gives_the_same_records(pqtrial, tmp_path, files):
    sets = list(files.values())
    text = json.dumps(sets, indent=2).encode()
    spellings = [
        ("v.json", text),
        ("v.json", b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n")),
        ("v.json", re.sub(rb'"[0-9A-F]+"', lambda digits: digits[0].lower(), text)),
        ("v.json", json.dumps(sets, sort_keys=True, separators=(",", ":")).encode()),
        ("v.json", json.dumps([{"jwt": "x", "more": [1, {}]}, *sets]).encode()),
        ("v.json.gz", gzip.compress(text[:100]) + gzip.compress(text[100:])),
        ("v.json.bz2", bz2.compress(text)),
        ("v.json.xz", lzma.compress(text)),
        ("v.json.zst", zstd(text)),
        ("any.zip", packed("zip", {"v.json": text, "__MACOSX/._v.json": b"\0", "LICENSE": b"[a](b)"})),
        ("any.zip", packed("zip", {"v.json.gz": gzip.compress(text)})),
        ("any.tgz", packed("tar", {"./v.json": text})),
    ]
    seen = set()
    for number, (name, content) in enumerate(spellings):
        path = tmp_path / str(number) / name
        path.parent.mkdir()
        path.write_bytes(content)
        result = run(pqtrial, path)
        assert result.code == 0, (name, result)
        assert hashlib.sha256(content).hexdigest() in (result.out / "plan.json").read_text()
        seen.add((result.out / "records.jsonl").read_bytes())
    seen.add((run(pqtrial, tmp_path / "5").out / "records.jsonl").read_bytes())
    assert len(seen) == 1
    assert json.loads(seen.pop().splitlines()[6])["source"] == {"file": "v.json", "tgId": 1, "tcId": 2}


@pytest.mark.parametrize("unzip", [bytes, gzip.decompress])
def test_two_tars_that_were_joined_are_both_read(pqtrial, files, tmp_path, unzip):
    text = json.dumps(files["keygen"]).encode()
    parts = [packed("tar", {"LICENSE": b"none"}), packed("tar", {"v.json": text})]
    (tmp_path / "both.tar").write_bytes(b"".join(map(unzip, parts)))
    assert verdicts(run(pqtrial, tmp_path / "both.tar")) == ["PASS"] * 5


def test_a_pipe_is_read(pqtrial, files):
    assert verdicts(run(pqtrial, "/dev/stdin", input=json.dumps(files["keygen"]))) == ["PASS"] * 5


GONE = object()


@pytest.mark.parametrize(
    ("kind", "level", "field", "value", "words"),
    [
        ("keygen", "case", "d", "ABC", '"d" has an odd number'),
        ("keygen", "case", "z", "0x" + "00" * 31, '"z" is not hex, at character 2'),
        ("keygen", "case", "z", GONE, '"z" is missing'),
        ("keygen", "case", "dk", GONE, '"dk" is missing'),
        ("keygen", "case", "d", 5, '"d" is not text'),
        ("keygen", "case", "salt", "00", 'does not know the field "salt"'),
        ("sign", "case", "rnd", "00" * 31, '"rnd" has 31 bytes, but ML-DSA-44 needs 32'),
        ("sign", "case", "context", GONE, '"context" is missing'),
        ("sign", "case", "context", "00" * 256, "at most 255"),
        ("sign", "case", "hashAlg", "SHA2-256", '"hashAlg": "SHA2-256"'),
        ("sign", "case", "messageLength", 157, "whole bytes"),
        ("verify", "case", "testPassed", GONE, '"testPassed" is missing'),
        ("verify", "case", "testPassed", "false", "true or false"),
        ("keygen", "group", "parameterSet", "ML-KEM-513", "ML-KEM-513"),
        ("keygen", "group", "parameterSet", "ML-DSA-44", "no parameter set of ML-KEM"),
        ("keygen", "group", "parameterSet", GONE, '"parameterSet" is missing'),
        ("keygen", "group", "testType", "MCT", "MCT"),
        ("keygen", "group", "iterations", 1000, "iterations"),
        ("sign", "group", "deterministic", GONE, '"deterministic" is missing'),
        ("sign", "group", "deterministic", True, "is deterministic"),
        ("sign", "group", "signatureInterface", GONE, '"signatureInterface" is missing'),
        ("sign", "group", "signatureInterface", "streaming", "streaming"),
        ("sign", "group", "externalMu", True, "externalMu"),
        ("sign", "group", "keyFormat", "wrapped", "wrapped"),
        ("keygen", "set", "mode", "keyVer", "keyVer"),
        ("keygen", "set", "revision", "FIPS203-ipd", "FIPS203-ipd"),
        ("keygen", "set", "testGroups", GONE, '"testGroups" is missing'),
    ],
)
def test_a_fault_is_named_with_its_place(pqtrial, tmp_path, files, kind, level, field, value, words):
    document = copy.deepcopy(files[kind])
    target = {"set": document, "group": document["testGroups"][0], "case": cases(document)[1]}[level]
    target.pop(field) if value is GONE else target.update({field: value})
    place = {"set": "", "group": "test group 1", "case": "test group 1, case 2"}[level]
    assert_refused(run(pqtrial, save(tmp_path / "bad.json", document)), f"bad.json: {place}", words)


def test_repeats_are_ambiguous(pqtrial, tmp_path, files):
    text = json.dumps(files["keygen"])
    for old, new, words in (('"tcId": 2', '"tcId": 1', "two cases"), ('"d":', '"d": "00", "d":', "given twice")):
        (tmp_path / "bad.json").write_text(text.replace(old, new, 1))
        assert_refused(run(pqtrial, "bad.json"), "test group 1, case 1", words)


def test_prompts_find_their_results(pqtrial, tmp_path, files, results):
    question = save(tmp_path / "nist/prompt.json", kem_keygen())
    save(tmp_path / "nist/expectedResults.json", results)
    other = save(tmp_path / "elsewhere/reply", results)
    save(tmp_path / "lab/vectors/a", [{"acvVersion": "1.0"}, kem_keygen()])
    save(tmp_path / "lab/expected/a", [{}, {"vsId": 7, "testGroups": results["testGroups"]}])
    for paths in (["nist"], [question], [other, question], ["lab"], ["lab/vectors/a"]):
        assert verdicts(run(pqtrial, *paths)) == ["PASS"] * 5
    save(tmp_path / "nist/internalProjection.json", files["keygen"])
    assert verdicts(run(pqtrial, "nist")) == ["PASS"] * 5
    assert_refused(run(pqtrial, other), "reply: test group 1, case 1", "prompt is not among")
    assert_refused(run(pqtrial, save(tmp_path / "lone.json", kem_keygen())), "case 1", "no expected result")


@pytest.mark.parametrize(
    ("question", "words"),
    [
        (kem_keygen() | {"vsId": 8}, "case 1: the prompt has vsId 8"),
        (kem_keygen(6), "case 6: it has no expected result"),
        (kem_keygen(4), "case 5: it has an expected result, but is not in the prompt"),
        (kem_keygen(label="another release"), "case 1: the ids match, but the reference disagrees"),
    ],
)
def test_the_results_of_another_prompt_are_not_blamed_on_the_library(pqtrial, tmp_path, results, question, words):
    save(tmp_path / "set/prompt.json", question)
    save(tmp_path / "set/expectedResults.json", results)
    assert_refused(run(pqtrial, "set"), "set/prompt.json with set/expectedResults.json: test group 1, " + words)


def test_a_folder_may_hold_other_files_but_no_broken_vectors(pqtrial, tmp_path, files):
    folder = tmp_path / "folder"
    save(folder / "registration.json", {"vsId": 7, "algorithm": "ML-KEM", "mode": "keyGen", "parameterSets": []})
    save(folder / "aes.json", {"vsId": 1, "algorithm": "ACVP-AES-GCM", "testGroups": []})
    (folder / "README.md").write_text("[![badge](x)](y)")
    (folder / "records.jsonl").write_text("{}\n{}\n")
    assert_refused(run(pqtrial, folder), "holds no ACVP, Wycheproof or .rsp vectors")
    save(folder / "a/v.json", files["keygen"])
    result = run(pqtrial, folder)
    assert verdicts(result) == ["PASS"] * 5
    assert "other algorithms in 1 file, such as aes.json" in result.text
    (folder / "b").write_text(json.dumps([files["sign"]])[:-50])
    assert_refused(run(pqtrial, folder), "folder/b: it is cut short")


def test_files_of_one_name_stay_apart(pqtrial, tmp_path, files):
    records = run(pqtrial, *(save(tmp_path / folder / "v.json", files["keygen"]) for folder in "ab")).records
    assert len({record["id"] for record in records}) == 10
    assert {record["source"]["file"] for record in records} == {"a/v.json", "b/v.json"}


def with_wrong_checksum(data):
    return data[:-8] + bytes(4) + data[-4:]


BAD_CONTAINERS = {
    "leads out of the archive": lambda text: packed("zip", {"../v.json": text}),
    "/v.json leads out": lambda text: packed("tar", {"/v.json": text}),
    "is a link": lambda text: packed("tar", {"v.json": text, "link": None}),
    "two different files named v.json": lambda text: packed("zip", {"v.json": text, "./v.json": b"{}"}),
    "damaged: incorrect data check": lambda text: with_wrong_checksum(gzip.compress(text)),
    "cut short or damaged": lambda text: packed("zip", {"v.json": text, "w.json": text})[:-30],
    "is cut short": lambda text: lzma.compress(text)[:-100],
    "archives nest past 4 deep": lambda text: gzip.compress(
        gzip.compress(gzip.compress(gzip.compress(gzip.compress(text))))
    ),
    "unpacks to more than the limit": lambda _: gzip.compress(bytes(1 << 20)) * 513,
    "nests more than 64 deep": lambda _: b"[" * 100 + b"]" * 100,
    "limit of 1,000 vector sets": lambda _: json.dumps([kem_keygen(1)] * 1001).encode(),
    "limit of 500,000 cases": lambda _: b'{"testGroups":[{"tgId":1,"tests":[' + b"{}," * 500_000 + b"{}]}]}",
    "UTF-16": lambda text: text.decode().encode("utf-16"),
}


@pytest.mark.parametrize("words", BAD_CONTAINERS)
def test_a_bad_container_is_refused(pqtrial, tmp_path, files, words):
    (tmp_path / "input").write_bytes(BAD_CONTAINERS[words](json.dumps(files["keygen"]).encode()))
    assert_refused(run(pqtrial, "input"), "input", words)


def test_sampling_says_what_it_left_out(pqtrial, tmp_path):
    lattice = projection(pqtrial, kem_keygen(20))
    seeds = [{part: noise((part, i), 16) for part in ("skSeed", "skPrf", "pkSeed")} for i in range(4)]
    hashes = projection(pqtrial, prompt("SLH-DSA-SHA2-128f", "keyGen", ({}, seeds)))
    path = save(tmp_path / "v.json", [lattice, hashes])
    slow = ("--slowness", "reference=2000")
    for options, count, words in [
        ((), 24, None),
        (("--profile", "quick"), 12, "8 of 20 for ML-KEM keygen"),
        (slow, 21, "1 of 4 for SLH-DSA keygen"),
        ((*slow, "--profile", "full"), 24, None),
    ]:
        result = run(pqtrial, path, options=options)
        assert verdicts(result) == ["PASS"] * count
        assert words in result.text if words else "sample" not in result.text


def test_without_files_a_run_says_how_to_get_them(pqtrial, tmp_path):
    options = ("--suite", "vectors,mutation", "--profile", "quick", "--set", "ML-KEM-512", "--impl", "reference")
    result = pqtrial.run(*options, env={"PQTRIAL_CACHE": tmp_path / "cache"})
    assert result.code == 0
    assert "pqtrial vectors fetch" in result.text
