"""One cause is one finding, with the right culprit and, where the reference reproduces it, a name."""

import json
import re
import subprocess

import pytest
from conftest import BUILD, broken
from test_edge import needs_avx2

QUICK = ("--profile", "quick")


def faulty(fault, label="f"):
    return "--impl", f"{label}=exec:{BUILD / 'faulty-reference'}", "--env", f"{label}=PQTRIAL_FAULT={fault}"


def finding_ids(pqtrial, result):
    """`explain` lists them when it is given an id that it does not know."""
    refusal = pqtrial("explain", result.out, "no-such-id")
    assert refusal.code == 2, refusal
    return refusal.stderr.strip().partition("Among its findings are ")[2].split(", ")


def failing_ids(pqtrial, result):
    return [name for name in finding_ids(pqtrial, result) if not name.endswith("-lenient")]


def titles(pqtrial, result):
    findings = json.loads(pqtrial("report", result.out, "--format", "json").stdout)["findings"]
    return [f"{one['title']} ({one['clause']})" for one in findings if one["outcome"] == "FAIL"]


@pytest.mark.parametrize(
    ("fault", "set_name", "cause", "words"),
    [
        ("kem-keygen-draft", "ML-KEM-512", "draft", "G takes d without k"),
        ("kem-m-hashed", "ML-KEM-512", "draft", "m is hashed first"),
        ("kem-secret-hashes-c", "ML-KEM-512", "draft", "KDF(K, H(c))"),
        ("kem-seeds-swapped", "ML-KEM-512", "swapped-seeds", "read as z ‖ d"),
        ("kem-rejection-other-hash", "ML-KEM-512", "another-hash", "J is SHAKE-128"),
        ("kem-z-is-d", "ML-KEM-512", "keygen", "sk first differs in z (byte 1,600)"),
        ("kem-nonce-reused", "ML-KEM-512", "encaps", "ct first differs in v, coefficient"),
        ("kem-compare-never", "ML-KEM-512", "implicit-rejection", "accepts ML-KEM ciphertexts"),
        ("kem-modulus-unchecked", "ML-KEM-512", "modulus-check", "a coefficient of q or more"),
        ("dsa-keygen-draft", "ML-DSA-44", "draft", "H takes ξ without k and l"),
        ("dsa-ball-draft", "ML-DSA-65", "draft", "SampleInBall takes 32 bytes"),
        ("dsa-internal-interface", "ML-DSA-44", "internal-interface", "M′ is the bare message"),
        ("dsa-context-ignored", "ML-DSA-44", "context-ignored", "ignores ML-DSA's context"),
        ("dsa-prehash-no-oid", "ML-DSA-44", "prehash-framing", "M′ has no OID"),
        ("dsa-prehash-other-hash", "ML-DSA-44", "another-hash", "for SHA3-512, M′ has the digest of SHA2-512"),
        ("dsa-rnd-ignored", "ML-DSA-44", "randomness-ignored", "the deterministic one"),
        ("dsa-mask-without-key", "ML-DSA-44", "sign", "sig first differs in c̃"),
        ("dsa-z-loose", "ML-DSA-44", "z-bound", "130994; its size must be below 130994"),
        ("dsa-use-hint-zero", "ML-DSA-44", "use-hint-zero", "is 1 where r0 is 0"),
        ("dsa-padding-unchecked", "ML-DSA-44", "hint-padding", "hint padding is not zero"),
        ("changed-mu", "ML-DSA-44", "changes-mu", "changes the caller's mu in ML-DSA signing"),
        ("leak-keygen", "ML-KEM-512", "leak", "leaks memory in ML-KEM key generation"),
        ("slh-fors-bit-order", "SLH-DSA-SHA2-128f", "draft", "as in SPHINCS+"),
        ("slh-seeds-swapped", "SLH-DSA-SHA2-128f", "swapped-seeds", "SK.seed ‖ PK.seed ‖ SK.prf"),
        ("slh-keygen-shake", "SLH-DSA-SHA2-128f", "another-hash", "computed with SHAKE"),
        # Its signatures are valid and have the right R, and still the reference is not the one to blame.
        ("slh-fors-secret-key-pair", "SLH-DSA-SHA2-128f", "sign", "SIG_FORS, tree 0, secret value"),
    ],
)
def test_one_fault_is_one_finding(pqtrial, fault, set_name, cause, words):
    result = pqtrial.run(*faulty(fault), "--set", set_name, *QUICK)
    assert finding_ids(pqtrial, result) == [f"f/{'-'.join(set_name.split('-')[:2])}/{cause}"], result
    assert words in result.stdout


@pytest.mark.parametrize(
    ("fault", "set_name", "predicate", "detail"),
    [
        (
            "kem-z-is-d",
            "ML-KEM-512",
            "gives a wrong z in ML-KEM key generation",
            r"z \(byte 1,600\): \w{8}…, not \w{8}…",
        ),
        ("kem-secret-negative", "ML-KEM-512", "gives a wrong ŝ in ML-KEM key generation", "first differs in ŝ"),
        ("random-z-constant", "ML-KEM-512", "repeats its randomness in ML-KEM key generation", "give the same z$"),
        ("kem-long-ciphertext", "ML-KEM-512", "accepts ML-KEM ciphertexts of the wrong length", "769 bytes, not 768"),
        ("leak-sign", "ML-DSA-44", "leaks memory in ML-DSA signing", r"signing leaks \d+ bytes in each call"),
        ("dsa-s2-unchecked", "ML-DSA-44", "accepts ML-DSA private keys with a coefficient past η", r"^s2\[.*η is 2$"),
        ("dsa-context-254", "ML-DSA-44", "refuses some messages with a context", "a context of 255 bytes"),
        ("dsa-empty-context-refused", "ML-DSA-44", "refuses the empty context in ML-DSA", "with the empty context"),
        (
            "dsa-empty-context-bare",
            "ML-DSA-44",
            "offers ML-DSA's internal interface under the external name when the context is empty",
            "M′ is the bare message",
        ),
        ("dsa-prehash-wrong-oid", "ML-DSA-44", "uses the wrong OID for a prehash in ML-DSA", "the OID of SHA2-256"),
        ("dsa-prehash-unknown-oid", "ML-DSA-44", "gives a wrong result for some prehashed messages", "SHA2-512.*OID"),
    ],
)
def test_a_finding_names_the_part(pqtrial, fault, set_name, predicate, detail):
    result = pqtrial.run(*faulty(fault), "--set", set_name, "--keep", "findings")
    (finding,) = json.loads(pqtrial("report", result.out, "--format", "json").stdout)["findings"]
    assert finding["title"] == f"f {predicate}"
    assert re.search(detail, finding["detail"]), finding


def test_libgcrypt_refuses_only_what_is_empty_or_missing(pqtrial, peers):
    peers("gcrypt")
    result = pqtrial.run("--impl", "gcrypt", "--set", "ML-DSA", *QUICK)
    findings = json.loads(pqtrial("report", result.out, "--format", "json").stdout)["findings"]
    assert {finding["id"].rpartition("/")[2]: finding["title"].split(" ", 2)[2] for finding in findings} == {
        "empty-context": "refuses the empty context in ML-DSA",
        "empty-message": "refuses empty messages",
        "fresh-randomness": "refuses to generate ML-DSA keys without a seed",
        "long-message-crash": "crashes on long messages",
    }


def test_the_reference_says_which_side_of_each_pair_is_wrong(pqtrial):
    sides = (*faulty("none", "good"), *faulty("dsa-internal-interface", "bare"), *faulty("dsa-mask-without-key", "odd"))
    result = pqtrial.run(*sides, "--set", "ML-DSA", "--suite", "interop", *QUICK)
    assert sorted(finding_ids(pqtrial, result)) == ["bare/ML-DSA/internal-interface", "odd/ML-DSA/sign"], result


def test_ids_depend_on_neither_the_seed_nor_what_is_kept(pqtrial):
    options = (*faulty("dsa-context-ignored"), "--set", "ML-DSA-44", *QUICK)
    runs = [pqtrial.run(*options, *more) for more in (("--seed", "a"), ("--seed", "b", "--keep", "findings"))]
    assert [finding_ids(pqtrial, run) for run in runs] == [["f/ML-DSA/context-ignored"]] * 2


def test_a_worker_that_always_crashes_gives_one_finding_for_each_operation(pqtrial):
    result = pqtrial.run("--impl", broken("always-crash"), "--set", "ML-KEM-512", "--suite", "interop", *QUICK)
    names = finding_ids(pqtrial, result)
    assert len(names) <= 3 and all(re.fullmatch("broken/ML-KEM/.*-crash", name) for name in names), result


def test_a_wrong_vector_is_not_held_against_the_library(pqtrial):
    assert pqtrial("vectors", "export", "--set", "ML-KEM-512", *QUICK, out="all").code == 0
    document = json.loads((pqtrial.folder / "all/mlkem_512_encaps_test.json").read_text())
    document["testGroups"][0]["tests"][0]["K"] = "00" * 32
    (pqtrial.folder / "wrong.json").write_text(json.dumps(document))
    result = pqtrial.run(*faulty("none"), "--suite", "vectors", "--vectors", "wrong.json")
    assert result.code == 3 and "results for wrong.json are wrong" in result.stdout


@needs_avx2
def test_liboqs_has_two_verifier_defects(pqtrial, peers):
    peers("liboqs@0.13.0")
    result = pqtrial.run("--impl", "liboqs@0.13.0", "--impl", "reference", *QUICK)
    expected = [
        "liboqs 0.13.0 accepts ML-DSA signatures whose z is out of range (FIPS 204, Algorithm 8)",
        "liboqs 0.13.0 refuses ML-DSA signatures with a hint on a zero low part (FIPS 204, Algorithm 40)",
    ]
    assert titles(pqtrial, result) == expected, result
    assert failing_ids(pqtrial, result) == ["liboqs@0.13.0/ML-DSA/z-bound", "liboqs@0.13.0/ML-DSA/use-hint-zero"]


@pytest.mark.parametrize(("peer", "family", "sets"), [("noble@0.2.0", "ML-DSA", "*"), ("pqmagic", "SLH-DSA", "*128f")])
def test_an_internal_interface_is_diagnosed(pqtrial, peers, peer, family, sets):
    peers(peer)
    result = pqtrial.run("--impl", peer, "--set", f"{family}-{sets}", *QUICK)
    assert failing_ids(pqtrial, result) == [f"{peer}/{family}/internal-interface"], result


@pytest.fixture(scope="module")
def failed(module_pqtrial):
    odd = ("--seed", "it's a $(seed); -x", "--cases", "60", "--set", "ML-KEM-512", *QUICK)
    return module_pqtrial.run(*faulty("kem-compress-4-rounds-up", "my lib"), *odd)


@pytest.mark.parametrize("suite", ["interop", "mutation", "edge", "formats"])
def test_explains_command_runs_the_same_case_again(pqtrial, failed, suite):
    record = (
        failed.having(suite=suite, outcome="FAIL")
        or failed.having(suite=suite, outcome="EXPECTED_REJECT")
        or failed.having(suite=suite)
    )[-1]
    explained = pqtrial("explain", failed.out, record["id"])
    assert explained.code == 0 and explained.stdout.startswith(record["id"] + "\n"), explained
    environment = {"PATH": str(BUILD), "PQTRIAL_FAULT": "kem-compress-4-rounds-up"}
    command = explained.stdout.splitlines()[-1] + " --out again"
    subprocess.run(command, shell=True, cwd=pqtrial.folder, env=environment, capture_output=True, check=False)
    assert [json.loads(line) for line in (pqtrial.folder / "again/records.jsonl").read_bytes().splitlines()] == [record]


def test_explain_names_the_field_and_writes_the_values(pqtrial, failed):
    record = failed.having(rule="compress", cls="VECTOR_MISMATCH")[0]
    explained = pqtrial("explain", failed.out, record["id"], out="values")
    step = record["at_step"]
    got, wanted = ((pqtrial.folder / f"values/{step}-{role}-ct.bin").read_bytes() for role in ("out", "expected"))
    offset = next(i for i in range(768) if got[i] != wanted[i])
    coefficient = 2 * (offset - 640) + ((got[offset] ^ wanted[offset]) & 15 == 0)
    assert f"ct first differs in v, coefficient {coefficient} (byte {offset})" in explained.stdout
    assert len((pqtrial.folder / f"values/{step}-in-pk.bin").read_bytes()) == 800

    (pqtrial.folder / f"values/{step}-in-m.bin").write_text("mine")
    assert pqtrial("explain", failed.out, record["id"], out="values").code == 2
    assert (pqtrial.folder / f"values/{step}-in-m.bin").read_text() == "mine"


def test_explain_takes_a_findings_id(pqtrial, failed):
    name = finding_ids(pqtrial, failed)[0]
    explained = pqtrial("explain", failed.out, name)
    assert explained.code == 0 and f"Finding {name}\n" in explained.stdout
    assert explained.stdout == pqtrial("explain", failed.out, explained.stdout.splitlines()[0]).stdout


def test_explain_survives_a_forged_bundle(pqtrial, failed):
    """Records with withheld values, and with steps that no run would make."""
    forged = pqtrial.folder / "forged"
    forged.mkdir()
    for path in failed.out.iterdir():
        (forged / path.name).write_bytes(path.read_bytes())
    lines = []
    for record in (failed.having(suite=suite, outcome="FAIL")[0] for suite in ("interop", "edge")):
        for set_name in ("ML-KEM-1024", "ML-DSA-65", "SLH-DSA-SHA2-128f"):
            for op in ("keygen", "encaps", "decaps", "sign", "verify", "check", "issue"):
                for interface in ({}, {"interface": "prehash"}, {"interface": "mu"}, {"interface": "pure"}):
                    for inputs in ({}, {"in": {}}, {"in": {"sk": "withheld"}}):
                        steps = [step | {"op": op} | interface | inputs for step in record["steps"]]
                        name = f"\x1b[2J{len(lines)}"
                        lines.append(record | {"id": name, "rule": name, "set": set_name, "steps": steps})
    (forged / "records.jsonl").write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))
    for line in lines[:: len(lines) // 5]:
        explained = pqtrial("explain", forged, line["id"])
        assert explained.code == 0 and "Diagnosis" in explained.stdout and "\x1b" not in explained.text, explained
