"""The vectors suite on .rsp files, on ACVP Proxy's folders, and on vectors from before the standards."""

import hashlib
import subprocess
from pathlib import Path
from typing import Any

import pytest
from conftest import Program, Result, broken
from test_vectors import assert_refused, run
from vector_files import PURE, answers, cases, flipped, kem_keygen, noise, projection, prompt, save, signatures

Entry = dict[str, Any]
# The first seed of every PQCgenKAT file.
NIST_SEED = "061550234D158C5EC95595FE04EF7A25767F2E24CC2BC479D09D86DC9ABCFDE7056A8C266F9EF97ED08541DBD2E1FFA1"
INTERNAL = {"signatureInterface": "internal"}


def draws(seed: str, *sizes: int) -> list[str]:
    """SP 800-90A's CTR_DRBG, block by block."""

    def blocks(state: bytes, count: int) -> bytes:
        counters = b"".join((int.from_bytes(state[32:]) + 1 + i).to_bytes(16) for i in range(count))
        return subprocess.check_output(
            ["openssl", "enc", "-aes-256-ecb", "-nopad", "-K", state[:32].hex()], input=counters
        )

    state = bytes(a ^ b for a, b in zip(blocks(bytes(48), 3), bytes.fromhex(seed), strict=True))
    drawn = []
    for size in sizes:
        stream = blocks(state, -(-size // 16) + 3)
        drawn.append(stream[:size].hex())
        state = stream[-48:]
    return drawn


def test_the_generator_here_is_nists() -> None:
    assert draws(bytes(range(48)).hex(), 48) == [NIST_SEED.lower()]


def ask(pqtrial: Program, parameter_set: str, mode: str, group: Entry, test: Entry) -> Entry:
    (given,) = cases(answers(pqtrial, prompt(parameter_set, mode, (group, [test]))))
    return dict(given)


def kem_entry(pqtrial: Program, d: str, z: str, m: str) -> Entry:
    keys = ask(pqtrial, "ML-KEM-512", "keyGen", {}, {"d": d, "z": z})
    sent = ask(pqtrial, "ML-KEM-512", "encapDecap", {"function": "encapsulation"}, {"ek": keys["ek"], "m": m})
    return {"pk": keys["ek"], "sk": keys["dk"], "ct": sent["c"], "ss": sent["k"]}


def dsa_entry(pqtrial: Program, xi: str, group: Entry, **test: str) -> Entry:
    keys = ask(pqtrial, "ML-DSA-44", "keyGen", {}, {"seed": xi})
    group = group | {"deterministic": "rnd" not in test}
    signed = ask(pqtrial, "ML-DSA-44", "sigGen", group, {"sk": keys["sk"], "message": "C0FFEE", **test})
    sm = signed["signature"] + "C0FFEE"
    return {"mlen": 3, "msg": "C0FFEE", "pk": keys["pk"], "sk": keys["sk"], "smlen": len(sm) // 2, "sm": sm}


def text_of(*entries: Entry) -> str:
    lines = (
        "".join(f"{name} = {value}\n" for name, value in ({"count": i} | one).items()) for i, one in enumerate(entries)
    )
    return "# A title\n\n" + "\n".join(lines)


def run_text(pqtrial: Program, text: str) -> Result:
    path = pqtrial.folder / "kat.rsp"
    path.write_bytes(text.encode())
    return run(pqtrial, path)


def passed(result: Result) -> list[str]:
    assert result.code == 0, result
    return [record["id"].split("/")[3].removeprefix("rsp-") for record in result.having(outcome="PASS")]


@pytest.fixture(scope="module")
def kem(module_pqtrial: Program) -> Entry:
    inputs = {"d": noise("d", 32), "z": noise("z", 32), "msg": noise("m", 32)}
    return inputs | kem_entry(module_pqtrial, *inputs.values())


def test_each_way_to_give_a_kems_randomness(pqtrial: Program, kem: Entry) -> None:
    outputs = {name: kem[name] for name in ("pk", "sk", "ct", "ss")}
    whole, m = draws(NIST_SEED, 64, 32)
    first, second, third = draws(NIST_SEED, 32, 32, 32)
    for entry in (
        kem,
        kem | {"seed": NIST_SEED},
        {"seed": kem["d"] + kem["z"], "m": kem["msg"], **outputs},
        {"random": kem["d"] + kem["z"] + kem["msg"], **outputs},
        {"seed": NIST_SEED, **kem_entry(pqtrial, whole[:64], whole[64:], m)},
        {"seed": NIST_SEED, **kem_entry(pqtrial, first, second, third)},
        {"seed": NIST_SEED, **kem_entry(pqtrial, second, first, third)},
    ):
        assert passed(run_text(pqtrial, text_of(entry))) == ["keygen", "encaps", "decaps"]
    assert passed(run_text(pqtrial, text_of(outputs))) == ["decaps"]


def test_every_value_is_held_against_the_library(pqtrial: Program, kem: Entry) -> None:
    bad = flipped(kem["ct"])
    rejection = {"ct_n": bad, "ss_n": hashlib.shake_256(bytes.fromhex(kem["z"] + bad)).hexdigest(32)}
    assert passed(run_text(pqtrial, text_of(kem | rejection)))[-1] == "reject"
    faulty = pqtrial.run("--impl", broken("wrong-byte"), "--suite", "vectors", "--vectors", "kat.rsp")
    assert faulty.code == 1
    whole = kem | rejection
    for name in whole:
        result = run_text(pqtrial, text_of(whole, whole | {name: flipped(whole[name], -1)}))
        assert result.code == 3 and "the reference sides with the library" in result.stderr, (name, result)


def test_the_interface_and_the_randomness_are_found(pqtrial: Program) -> None:
    xi, rnd = draws(NIST_SEED, 32, 32)
    hashed = {"signatureInterface": "external", "preHash": "preHash"}
    for given, group, test, interface in (
        ({"seed": NIST_SEED}, PURE, {"context": ""}, "pure"),
        ({"seed": NIST_SEED}, PURE, {"context": "", "rnd": rnd}, "pure"),
        ({"xi": xi}, INTERNAL, {}, "internal"),
        ({"seed": xi, "context": "none"}, INTERNAL, {}, "internal"),
        ({"xi": xi, "rng": rnd, "ctx": "AB"}, PURE, {"context": "AB", "rnd": rnd}, "pure"),
        ({"xi": xi, "ctx": "AB"}, hashed, {"context": "AB", "hashAlg": "SHA3-384"}, "prehash"),
    ):
        result = run_text(pqtrial, text_of(given | dsa_entry(pqtrial, xi, group, **test)))
        assert passed(result) == ["keygen", "sign", "verify"]
        assert result.records[1]["steps"][0]["interface"] == interface
    result = run_text(pqtrial, text_of({"xi": xi} | dsa_entry(pqtrial, xi, PURE, context="", rnd=rnd)))
    assert passed(result) == ["keygen", "verify"] and "does not give the randomness of 1 signature" in result.stdout


def test_sets_of_one_size_are_told_apart(pqtrial: Program) -> None:
    name = "SLH-DSA-SHAKE-128f"
    seed, rnd = draws(NIST_SEED, 48, 16)
    keys = ask(pqtrial, name, "keyGen", {}, {"skSeed": seed[:32], "skPrf": seed[32:64], "pkSeed": seed[64:]})
    test = {"sk": keys["sk"], "message": "01", "context": "", "additionalRandomness": rnd}
    signed = ask(pqtrial, name, "sigGen", PURE | {"deterministic": False}, test)
    outputs = {"msg": "01", "pk": keys["pk"], "sk": keys["sk"]}
    for entry in (
        {"seed": NIST_SEED, "sm": signed["signature"] + "01"},
        {"seed": seed, "optrand": rnd, "sm": signed["signature"], "context": "zero_length"},
    ):
        result = run_text(pqtrial, text_of(entry | outputs))
        assert passed(result) == ["keygen", "sign", "verify"]
        assert {record["set"] for record in result.records} == {name}


def test_the_spelling_makes_no_difference(pqtrial: Program, kem: Entry) -> None:
    text = text_of(kem, kem)
    expected = run_text(pqtrial, text).records
    for other in (
        "\ufeff" + text.replace("\n", "\r\n"),
        text.replace("\n\n", "\n"),
        text.replace("\n", " \n\n"),
        text.upper().replace(" = ", "="),
        "[ML-KEM-512]\n" + text.lower().strip(),
    ):
        assert run_text(pqtrial, other).records == expected
    assert len(set(record["id"] for record in run_text(pqtrial, text + text).records)) == 12


def test_a_field_is_never_ignored(pqtrial: Program, kem: Entry) -> None:
    xi = noise("xi", 32)
    dsa = {"xi": xi} | dsa_entry(pqtrial, xi, PURE, context="")
    for entry, words in (
        (kem | {"rounds": 9}, 'line 3: pqtrial does not know the field "rounds"'),
        (kem | {"ct": kem["ct"][:-2]}, '"ct" has 767 bytes'),
        (kem | {"seed": "00"}, '"seed" is neither'),
        (kem | {"ct_n": kem["ct"]}, '"ss_n" is missing'),
        (kem | {"ss": "zz"}, '"ss" is not hex'),
        ({name: kem[name] for name in kem if name != "z"}, '"z" is missing'),
        ({"seed": NIST_SEED, "pk": kem["pk"], "sk": kem["sk"]}, "the seed does not give these keys"),
        (dsa | {"ctx": "AB"}, "M′ is that of the empty context"),
        (dsa | {"mlen": 4}, '"mlen" is 4'),
        (dsa | {"smlen": 4}, '"smlen" is 4'),
        (dsa | {"msg": "C0FFEF"}, '"sm" does not end with the message'),
        (dsa | {"message_hash": "00"}, "not the digest"),
        (dsa | {"sm": flipped(dsa["sm"])}, "verifies under no interface"),
    ):
        assert_refused(run_text(pqtrial, text_of(entry)), words)
    assert_refused(run_text(pqtrial, text_of(kem) + "ss = 00\n"), '"ss" is given twice')
    assert_refused(run_text(pqtrial, text_of(kem) + "00FF\n"), "line 11")


def test_other_algorithms_files_are_counted(pqtrial: Program, kem: Entry) -> None:
    folder = pqtrial.folder / "kats"
    folder.mkdir()
    (folder / "ours.rsp").write_text(text_of(kem))
    (folder / "aes.rsp").write_text("[ENCRYPT]\nCOUNT = 0\nKEY = 00\nFAIL\n")
    (folder / "ed25519.rsp").write_text(text_of({"pk": "00" * 32, "sk": "00" * 64, "msg": "", "sm": "00" * 64}))
    result = run(pqtrial, folder)
    assert len(passed(result)) == 3 and "other algorithms in 2 files" in result.stdout


def test_a_drafts_answers_are_called_that(pqtrial: Program, vectors: Path) -> None:
    folder = vectors.parent / "inputs/acvp-draft-answers"
    if not folder.is_dir():
        pytest.skip("the sample inputs are not in ../shared/inputs")
    result = run(pqtrial, folder)
    assert_refused(result, "draft FIPS 203 (G takes d without k)")
    assert "this prompt" not in result.stderr


def test_an_older_versions_vectors_never_run(pqtrial: Program, kem: Entry) -> None:
    hashed = hashlib.sha3_256(bytes.fromhex(kem["ct"])).digest()
    kyber = kem | {"ss": hashlib.shake_256(bytes.fromhex(kem["ss"]) + hashed).hexdigest(32)}
    assert_refused(run_text(pqtrial, text_of(kyber)), "round-3 Kyber")
    test = {"dk": kem["sk"], "c": kem["ct"], "k": kyber["ss"]}
    whole = prompt("ML-KEM-512", "encapDecap", ({"function": "decapsulation"}, [test]))
    assert_refused(run(pqtrial, save(pqtrial.folder / "kyber.json", whole)), "round-3 Kyber")

    signing, _ = signatures(pqtrial)
    bare = [{"sk": test["sk"], "message": test["message"]} for test in cases(signing)]
    signing = projection(pqtrial, prompt("ML-DSA-44", "sigGen", (INTERNAL | {"deterministic": True}, bare)))
    signing["testGroups"][0].update(PURE, context="")
    assert_refused(run(pqtrial, save(pqtrial.folder / "bare.json", signing)), "M′ is the bare message")


def test_dilithium_is_known_by_its_sizes(pqtrial: Program) -> None:
    entry = {"seed": NIST_SEED, "msg": "01", "pk": "00" * 1952, "sk": "00" * 4000, "sm": "00" * 3293 + "01"}
    assert_refused(run_text(pqtrial, text_of(entry)), "round-3 Dilithium3 private key")
    del entry["sk"]
    assert_refused(run_text(pqtrial, text_of(entry)), "round-3 Dilithium3 signature")
    test = {"pk": entry["pk"], "message": "01", "signature": "00" * 3293, "testPassed": True}
    path = save(pqtrial.folder / "old.json", prompt("ML-DSA-65", "sigVer", ({}, [test])))
    assert_refused(run(pqtrial, path), "round-3 Dilithium3 signature")


def test_a_proxys_folders_use_the_expected_results(pqtrial: Program) -> None:
    def lay(vs_id: int, **files: Any) -> Path:
        folder = pqtrial.folder / "testvectors/vendor/module/1.0/77" / str(vs_id)
        for kind, document in files.items():
            save(folder / f"testvector-{kind}.json", [{"acvVersion": "1.0"}, document | {"vsId": vs_id}])
        return folder

    right, wrong = answers(pqtrial, kem_keygen()), answers(pqtrial, kem_keygen(label="other"))
    first = lay(1, request=kem_keygen(), expected=right, response=wrong)
    (lay(2, request=kem_keygen(), expected=right) / "testvector-response.json").write_text("[{")
    digests = {"testGroups": [{"tgId": 1, "tests": [{"tcId": 1, "md": "00"}]}]}
    lay(3, request={"algorithm": "SHA2-256", **digests}, expected=digests, response=digests)
    result = run(pqtrial, "testvectors")
    assert (result.code, len(result.having(outcome="PASS"))) == (0, 10), result
    assert len(run(pqtrial, first / "testvector-request.json").having(outcome="PASS")) == 5
    assert "stand in" in run(pqtrial, lay(4, request=kem_keygen(), response=right)).stdout
