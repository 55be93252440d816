"""`acvp check`, and `acvp answer` with folders and bundles."""

import copy
import hashlib
import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from answers import CANNOT_SAY, NO, YES, answer
from conftest import Program, Result, broken
from key_files import write
from test_report import validator
from vector_files import (
    PURE,
    REFERENCE,
    answers,
    cases,
    flipped,
    kem_keygen,
    noise,
    projection,
    prompt,
    save,
    signatures,
)
from vector_worker import impl

Document = dict[str, Any]
Pair = tuple[Document, Document]


def check(pqtrial: Program, questions: Any, response: Any) -> Result:
    files = save(pqtrial.folder / "prompt.json", questions), save(pqtrial.folder / "response.json", response)
    return pqtrial.bundled("acvp", "check", *files)


def reasons(pqtrial: Program, result: Result, status: int) -> str:
    """Checks that every view gives this answer, and that the bundle is sound."""
    report = answer(pqtrial, result, status)
    validator("report").validate(report)
    validator("plan").validate(result.plan)
    for record in result.records:
        validator("record").validate(record)
    assert pqtrial("verify", result.out).code == 0
    return json.dumps(report["reasons"], ensure_ascii=False).replace('\\"', '"')


def without(document: Document, *fields: str) -> Document:
    document = copy.deepcopy(document)
    for test in cases(document):
        for field in fields:
            del test[field]
    return document


@pytest.fixture(scope="module")
def pairs(module_pqtrial: Program) -> dict[str, Pair]:
    signing, verifying = signatures(module_pqtrial)
    (keys,) = cases(answers(module_pqtrial, kem_keygen(1)))
    tests = [{"ek": keys["ek"], "dk": keys["dk"], "m": noise(i, 32)} for i in range(2)]
    prompts = {
        "keygen": kem_keygen(),
        "encaps": prompt("ML-KEM-512", "encapDecap", ({"function": "encapsulation"}, tests)),
        "sign": without(signing, "signature"),
        "verify": without(verifying, "testPassed"),
    }
    return {name: (questions, answers(module_pqtrial, questions)) for name, questions in prompts.items()}


@pytest.fixture
def pair(pairs: dict[str, Pair]) -> Callable[[str], Pair]:
    return lambda name: copy.deepcopy(pairs[name])


@pytest.mark.parametrize("name", ["keygen", "encaps", "sign", "verify"])
def test_a_right_response_passes(pqtrial: Program, pair: Callable[[str], Pair], name: str) -> None:
    result = check(pqtrial, *pair(name))
    assert reasons(pqtrial, result, YES) == "[]"
    assert len(result.having(outcome="PASS")) == len(cases(pair(name)[0]))
    assert pqtrial("verify", result.out, "--reference", "--binary", "response.json").code == 0


def test_the_responses_that_labs_sent_pass(pqtrial: Program, vectors: Path) -> None:
    folder = vectors / "acvp-wire/boringssl"
    result = pqtrial.bundled("acvp", "check", folder / "vectors", folder / "expected")
    assert (result.code, len(result.having(outcome="PASS"))) == (YES, 55), result
    assert pqtrial.bundled("acvp", "check", folder, folder).code == 2


def test_each_wrong_and_missing_answer_is_named(pqtrial: Program, pair: Callable[[str], Pair]) -> None:
    questions, response = pair("keygen")
    tests = response["testGroups"][0]["tests"]
    tests[0]["dk"] = flipped(tests[0]["dk"], -1)
    tests[2]["ek"] = tests[2]["ek"][:-2]
    del tests[3:]
    result = check(pqtrial, questions, response)
    text = reasons(pqtrial, result, NO)
    assert "case 1 (ML-KEM-512): gives a wrong z" in text and "pk has 799 bytes, not 800" in text
    assert "cases 4 to 5 (ML-KEM-512): the response has no answer" in text and "case 2 " not in text
    assert result.stdout.endswith("Failed: 2 wrong answers and 2 missing answers in 5 cases.\n")
    explained = pqtrial("explain", result.out, result.having(outcome="FAIL")[0]["id"])
    assert "repeat the `acvp check` command" in explained.stdout


@pytest.mark.parametrize(
    ("name", "spoil", "words"),
    [
        ("keygen", lambda tests: tests.append(tests[0]), "the response has 2 answers to it"),
        ("keygen", lambda tests: tests[0].pop("dk"), '"dk" is missing'),
        ("keygen", lambda tests: tests[0].update(dk=None), '"dk" is missing'),
        ("keygen", lambda tests: tests[0].update(ek=7), '"ek" is not'),
        ("keygen", lambda tests: tests[0].update(ek="0x00"), '"ek" is not hex'),
        ("keygen", lambda tests: tests[0].update(ek=""), "pk has 0 bytes"),
        ("keygen", lambda tests: tests[0].update(tcId="1"), '"tcId" is not'),
        ("keygen", lambda tests: tests[0].update(testPassed=False), '"testPassed" is false'),
        ("verify", lambda tests: tests[0].update(testPassed="true"), '"testPassed" is not'),
        ("verify", lambda tests: tests[0].update(testPassed=False), "refuses valid ML-DSA signatures"),
        ("verify", lambda tests: tests[1].update(testPassed=True), "accepts invalid ML-DSA signatures"),
    ],
)
def test_a_bad_answer_costs_only_its_case(
    pqtrial: Program, pair: Callable[[str], Pair], name: str, spoil: Callable[[list[Document]], None], words: str
) -> None:
    questions, response = pair(name)
    spoil(response["testGroups"][0]["tests"])
    result = check(pqtrial, questions, response)
    assert words in reasons(pqtrial, result, NO)
    assert len(result.having(outcome="PASS")) == len(cases(questions)) - 1


def test_known_deviations_are_named(pqtrial: Program, pair: Callable[[str], Pair]) -> None:
    questions, response = pair("encaps")
    for test in cases(response):
        hashed = hashlib.sha3_256(bytes.fromhex(test["c"])).digest()
        test["k"] = hashlib.shake_256(bytes.fromhex(test["k"]) + hashed).hexdigest(32)
    assert "as in round-3 Kyber" in reasons(pqtrial, check(pqtrial, questions, response), NO)

    questions, _ = pair("sign")
    other = copy.deepcopy(questions)
    for test in cases(other):
        test["context"] = ""
    assert "ignores ML-DSA's context" in reasons(pqtrial, check(pqtrial, questions, answers(pqtrial, other)), NO)


def test_a_key_of_round_3_is_known_by_its_size(pqtrial: Program) -> None:
    questions = prompt("ML-DSA-44", "keyGen", ({}, [{"seed": noise("dsa", 32)}]))
    response = answers(pqtrial, questions)
    cases(response)[0]["sk"] = "00" * 2528
    assert "round-3 Dilithium2 private key" in reasons(pqtrial, check(pqtrial, questions, response), NO)


def test_what_a_library_may_decline_a_module_must_answer(pqtrial: Program) -> None:
    (keys,) = cases(projection(pqtrial, prompt("ML-DSA-87", "keyGen", ({}, [{"seed": noise("dsa", 32)}]))))
    group = {"signatureInterface": "external", "preHash": "preHash"}
    message = {"message": "01", "context": "", "hashAlg": "SHA2-224"}
    signing = prompt("ML-DSA-87", "sigGen", ({**group, "deterministic": True}, [{"sk": keys["sk"], **message}]))
    (signed,) = cases(answers(pqtrial, signing))
    weak = prompt("ML-DSA-87", "sigVer", (group, [{"pk": keys["pk"], "signature": signed["signature"], **message}]))
    bad_key = prompt("ML-KEM-512", "encapDecap", ({"function": "decapsulationKeyCheck"}, [{"dk": "00" * 1632}]))
    for questions in (weak, bad_key):
        response = answers(pqtrial, questions)
        cases(response)[0]["testPassed"] ^= True
        result = check(pqtrial, questions, response)
        assert result.code == NO and len(result.having(outcome="FAIL")) == 1, result


def test_randomised_signatures_are_verified(pqtrial: Program, pair: Callable[[str], Pair]) -> None:
    fixed, response = pair("sign")
    result = check(pqtrial, without(fixed, "rnd"), response)
    reasons(pqtrial, result, YES)
    assert "2 checked by verifying" in result.stdout
    assert pqtrial("verify", result.out, "--reference").code == 0

    cases(fixed)[0]["rnd"] = noise("other", 32)
    assert "valid, but not made with the randomness" in reasons(pqtrial, check(pqtrial, fixed, response), NO)
    cases(response)[1]["signature"] = flipped(cases(response)[1]["signature"])
    assert "case 2 " in reasons(pqtrial, check(pqtrial, without(fixed, "rnd"), response), NO)


def test_a_module_may_sign_under_its_own_key(pqtrial: Program, pair: Callable[[str], Pair]) -> None:
    questions, response = pair("sign")
    questions = without(questions, "rnd", "sk")
    questions["testGroups"][0]["testType"] = "GDT"
    assert '"pk" is missing' in reasons(pqtrial, check(pqtrial, questions, response), NO)
    pk = cases(pair("verify")[0])[0]["pk"]
    for key, status in ((pk, YES), (flipped(pk), NO), (pk[:-2], NO)):
        response["testGroups"][0]["pk"] = key
        result = check(pqtrial, questions, response)
        report = answer(pqtrial, result, status)
        assert all(finding["id"].startswith("response/") for finding in report["findings"])


def test_a_randomised_encapsulation_needs_the_private_key(pqtrial: Program, pair: Callable[[str], Pair]) -> None:
    questions, response = pair("encaps")
    reasons(pqtrial, check(pqtrial, without(questions, "m"), response), YES)
    assert "no sound private key" in reasons(
        pqtrial, check(pqtrial, without(questions, "m", "dk"), response), CANNOT_SAY
    )
    cases(response)[0]["k"] = flipped(cases(response)[0]["k"])
    result = check(pqtrial, without(questions, "m"), response)
    assert [finding["id"] for finding in answer(pqtrial, result, NO)["findings"]] == ["response/ML-KEM/encaps"]


def test_a_slow_signature_must_be_the_exact_one(pqtrial: Program) -> None:
    seeds = {name: noise(name, 16) for name in ("skSeed", "skPrf", "pkSeed")}
    (keys,) = cases(answers(pqtrial, prompt("SLH-DSA-SHA2-128f", "keyGen", ({}, [seeds]))))
    test = {"sk": keys["sk"], "message": "01", "context": "", "additionalRandomness": noise("rnd", 16)}
    questions = prompt("SLH-DSA-SHA2-128f", "sigGen", ({**PURE, "deterministic": False}, [test]))
    response = answers(pqtrial, questions)
    assert check(pqtrial, questions, response).code == YES
    spoilt = copy.deepcopy(response)
    cases(spoilt)[0]["signature"] = flipped(cases(spoilt)[0]["signature"], -1)
    assert check(pqtrial, questions, spoilt).code == NO
    cases(questions)[0]["additionalRandomness"] = noise("other", 16)
    assert check(pqtrial, questions, response).code == NO


def test_what_cannot_be_graded_is_no_yes_and_hides_no_fault(pqtrial: Program, pair: Callable[[str], Pair]) -> None:
    questions, response = pair("keygen")
    odd = {**questions["testGroups"][0], "tgId": 2, "iterations": 9}
    aes = {
        "vsId": 8,
        "algorithm": "ACVP-AES-ECB",
        "testGroups": [{"tgId": 1, "testType": "AFT", "tests": [{"tcId": 1}]}],
    }
    stray = {"tgId": 9, "tests": [{"tcId": 99}]}
    for asked, given, words in (
        ({**questions, "testGroups": [*questions["testGroups"], odd]}, response, '"iterations"'),
        ([{"acvVersion": "1.0"}, aes, questions], response, "does not test that algorithm"),
        (questions, {**response, "testGroups": [*response["testGroups"], stray]}, "test group 9, case 99"),
        (questions, [response, response], "another response answers that"),
    ):
        assert words in reasons(pqtrial, check(pqtrial, asked, given), CANNOT_SAY)
    cases(response)[0]["ek"] = "00"
    assert check(pqtrial, [aes, questions], response).code == NO
    later = {"revision": "FIPS203-tr9"}
    assert "FIPS203-tr9" in reasons(pqtrial, check(pqtrial, questions | later, response | later), CANNOT_SAY)


def test_sets_are_paired_by_their_ids(pqtrial: Program, pair: Callable[[str], Pair]) -> None:
    (first, one), (second, two) = pair("keygen"), pair("verify")
    second["vsId"] = 8
    header, two = {"acvVersion": "1.0"}, {"vsId": 8, "testGroups": two["testGroups"]}
    assert check(pqtrial, [header, first, second], [header, two, one]).code == YES
    text = reasons(pqtrial, check(pqtrial, [header, first, second], [header, one]), NO)
    assert "vsId 8, test group 1, cases 1 to 2 (ML-DSA-44): there is no response" in text


def test_the_response_to_another_prompt(pqtrial: Program, pair: Callable[[str], Pair]) -> None:
    questions, response = pair("keygen")
    assert "another prompt with these ids" in reasons(pqtrial, check(pqtrial, kem_keygen(label="x"), response), NO)
    for asked, given, words in (
        (questions, response | {"vsId": 8}, "response to another prompt"),
        (response, questions, "results, not a prompt"),
        (questions, {}, "no ACVP response"),
    ):
        result = check(pqtrial, asked, given)
        assert (result.code, result.out.exists()) == (2, False) and words in result.stderr
    assert "a prompt, not a response" in pqtrial("acvp", "check", "prompt.json", "prompt.json").stderr


def proxy_folder(root: Path, pair: Callable[[str], Pair]) -> list[Path]:
    """ACVP Proxy's layout, with expected results and no responses yet."""
    folders = []
    for vs_id, name in ((101, "keygen"), (102, "sign")):
        folder = root / "vendor/module/1.0/77" / str(vs_id)
        for kind, document in zip(("request", "expected"), pair(name), strict=True):
            save(folder / f"testvector-{kind}.json", [{"acvVersion": "1.0"}, document | {"vsId": vs_id}])
        save(folder / "verdict.json", [{"acvVersion": "1.0"}, {"vsId": vs_id, "disposition": "passed", "tests": []}])
        (folder / "acvp_server.txt").write_text("demo")
        folders.append(folder)
    return folders


def test_a_labs_folder_is_answered_and_graded_in_place(pqtrial: Program, pair: Callable[[str], Pair]) -> None:
    root = pqtrial.folder / "testvectors"
    first, second = (folder / "testvector-response.json" for folder in proxy_folder(root, pair))
    unanswered = pqtrial.bundled("acvp", "check", root, root)
    assert unanswered.code == 2 and "taken for NIST's own" in unanswered.stderr
    assert pqtrial("acvp", "answer", root, *REFERENCE, out=root).code == 0
    assert len(pqtrial.bundled("acvp", "check", root, root).having(outcome="PASS")) == 7

    first.unlink()
    assert "5 missing answers" in pqtrial.bundled("acvp", "check", root, root).stdout
    second.write_text("mine")
    again = pqtrial("acvp", "answer", root, *REFERENCE, out=root)
    assert (again.code, first.exists(), second.read_text()) == (2, False, "mine")


def test_prompts_with_one_id_are_told_apart_by_their_folders(pqtrial: Program) -> None:
    for name in "ab":
        save(pqtrial.folder / "in" / name / "prompt.json", kem_keygen(2, name))
        save(pqtrial.folder / "in" / name / "internalProjection.json", projection(pqtrial, kem_keygen(2, name)))
    assert "4 of 4 cases" in pqtrial("acvp", "answer", "in", *REFERENCE, out="sent").stdout
    shutil.make_archive(str(pqtrial.folder / "sent"), "zip", pqtrial.folder / "sent")
    assert pqtrial.bundled("acvp", "check", "in", "sent.zip").code == YES
    shutil.rmtree(pqtrial.folder / "sent/a")
    result = pqtrial.bundled("acvp", "check", "in", "sent")
    assert [record["outcome"] for record in result.records] == ["NOT_APPLICABLE"] * 2 + ["PASS"] * 2


def test_two_prompts_never_share_a_response(pqtrial: Program) -> None:
    for name in ("prompt.json", "request.json"):
        save(pqtrial.folder / "in" / name, kem_keygen(1))
    result = pqtrial.bundled("acvp", "answer", "in", *REFERENCE)
    assert (result.code, result.out.exists()) == (2, False) and "would both be answered" in result.stderr


@pytest.mark.parametrize(
    ("module", "status"), [("reference", YES), (broken("wrong-byte"), NO), (impl("patchy"), CANNOT_SAY)]
)
def test_answering_leaves_a_bundle(pqtrial: Program, module: str, status: int) -> None:
    fields = {"signatureInterface": "internal", "externalMu": True, "keyFormat": "seed", "deterministic": False}
    signing = prompt("ML-DSA-44", "sigGen", (fields, [{"seed": noise(1, 32), "mu": noise(2, 64), "rnd": noise(3, 32)}]))
    path = save(pqtrial.folder / "prompt.json", [kem_keygen(), signing])
    result = pqtrial.bundled("acvp", "answer", path, "--impl", module, "--bundle", "evidence")
    assert (result.code, result.out.exists()) == (status, status == YES), result
    assert json.loads(pqtrial("report", "evidence", "--format", "json").stdout)["exit_status"] == status
    assert pqtrial("verify", "evidence", "--reference").code == 0
    assert len((pqtrial.folder / "evidence/records.jsonl").read_text().splitlines()) == 6


def test_a_response_stays_out_of_the_bundle(pqtrial: Program) -> None:
    save(pqtrial.folder / "in/prompt.json", kem_keygen(1))
    for out in ("evidence", "evidence/", "evidence/sent"):
        result = pqtrial("acvp", "answer", "in", *REFERENCE, "--bundle", "./evidence/", out=out)
        assert result.code == 2 and "outside" in result.stderr


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("2/testvector-request.json", [{"acvVersion": "1.0"}, {"vsId": 2, "retry": 30}], "Download it again"),
        ("2/testvector-request.json", {"error": "JWT expired"}, "Download it again"),
        ("Expected/1/a.json", None, "it holds no response"),
    ],
)
def test_a_folder_with_a_part_missing_does_not_pass(pqtrial: Program, name: str, content: Any, words: str) -> None:
    questions = kem_keygen(2)
    response = answers(pqtrial, questions)
    files = {"1/prompt.json": questions, name: content or response}
    if content:
        files["1/response.json"] = response
    write(pqtrial.folder / "lab", {path: json.dumps(document) for path, document in files.items()})
    result = pqtrial.bundled("acvp", "check", "lab", "lab")
    assert result.code == 2 and words in result.stderr, result


def test_a_file_in_a_folder_is_no_response_to_itself(pqtrial: Program) -> None:
    write(pqtrial.folder / "lab", {"vectors.json": json.dumps(projection(pqtrial, kem_keygen(2)))})
    assert "no response beside it" in pqtrial.bundled("acvp", "check", "lab", "lab").stderr


def test_a_response_may_repeat_its_groups_fields(pqtrial: Program) -> None:
    questions = kem_keygen(2)
    response = answers(pqtrial, questions)
    response["testGroups"][0]["parameterSet"] = questions["testGroups"][0]["parameterSet"]
    files = save(pqtrial.folder / "a.json", questions), save(pqtrial.folder / "b.json", response)
    assert pqtrial.bundled("acvp", "check", *files).code == YES
