"""X-Wing in the reference, and in each peer that has it."""

import itertools
import json
import subprocess

import pytest
from conftest import BUILD, ROOT
from native.wire import talk

LIBRARIES = ("bouncycastle", "circl", "go", "libcrux", "noble", "rustcrypto")
QUICK = ("--set", "X-Wing", "--profile", "quick")
REPRODUCERS = ROOT / "examples/reproducers"


def findings(pqtrial, result):
    report = json.loads(pqtrial("report", result.out, "--format", "json").stdout)
    return {finding["id"]: finding["outcome"] for finding in report["findings"]}


def printed_defects(*command):
    shown = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (shown.returncode, shown.stderr) == (1 if shown.stdout else 0, "")
    return shown.stdout.splitlines()


def test_the_reference_reproduces_the_drafts_vectors(vectors):
    cases = json.loads((vectors / "x-wing/test-vectors.json").read_text())
    assert len(cases) == 3
    for case in cases:
        seed, sk, pk, eseed, ct, ss = (bytes.fromhex(case[name]) for name in ("seed", "sk", "pk", "eseed", "ct", "ss"))
        _, _, replies = talk(
            [BUILD / "libexec/pqtrial/pqtrial-reference"],
            {"op": "keygen", "set": "X-Wing", "seed": seed},
            {"op": "encaps", "set": "X-Wing", "pk": pk, "m": eseed},
            {"op": "decaps", "set": "X-Wing", "sk": sk, "ct": ct},
        )
        keys, sent, received = replies
        assert (keys["pk"], keys["sk"], sent["ct"], sent["ss"], received["ss"]) == (pk, sk, ct, ss, ss)


@pytest.fixture(scope="module")
def all_libraries(module_pqtrial, peers):
    peers(*LIBRARIES)
    return module_pqtrial.run(*(f"--impl={name}" for name in LIBRARIES), *QUICK)


def test_six_libraries_exchange_secrets_in_both_directions(all_libraries):
    exchanges = all_libraries.having(rule="exchange")
    assert {record["outcome"] for record in exchanges} == {"PASS"}, all_libraries
    directions = set()
    for record in exchanges:
        performer = {step["op"]: step["impl"] for step in record["steps"]}
        directions.add((performer["encaps"], performer["decaps"]))
    assert directions >= set(itertools.permutations(LIBRARIES, 2))


def test_only_bouncy_castle_is_lenient_and_as_its_reproducer_is(pqtrial, all_libraries, peers):
    assert printed_defects("java", "-cp", peers("bouncycastle"), REPRODUCERS / "BouncyCastleLengths.java") == [
        "decapsulates 1121 bytes of ciphertext with a private key of 32",
        "decapsulates 1120 bytes of ciphertext with a private key of 33",
        "decapsulates 1120 bytes of ciphertext with a private key of 0",
    ]
    assert findings(pqtrial, all_libraries) == {
        "bouncycastle/X-Wing/ciphertext-length-lenient": "LENIENT",
        "bouncycastle/X-Wing/private-key-length-lenient": "LENIENT",
    }


def test_noble_0_5_4_fails_as_its_reproducer_does(pqtrial, peers):
    assert printed_defects("node", REPRODUCERS / "noble.mjs", peers("noble")) == []
    assert printed_defects("node", REPRODUCERS / "noble.mjs", peers("noble@0.5.4")) == [
        "overwrites the caller's eseed",
        "encapsulates to a key whose first coefficient is 4095",
    ]
    # A changed input decides a case, so it hides the missing key check.
    assert findings(pqtrial, pqtrial.run("--impl", "noble@0.5.4", *QUICK)) == {"noble@0.5.4/X-Wing/changes-m": "FAIL"}


def test_an_older_libcrux_holds_the_libcrux_kem_of_its_day_which_panics(pqtrial, peers):
    peers("libcrux@0.0.7")
    result = pqtrial.run("--impl", "libcrux@0.0.7", *QUICK)
    assert "kem 0.0.6" in result.plan["implementations"][0]["version"]
    assert findings(pqtrial, result) == {
        "libcrux@0.0.7/X-Wing/public-key-length-crash": "FAIL",
        "libcrux@0.0.7/X-Wing/randomness-length-crash": "FAIL",
    }


@pytest.mark.parametrize(
    ("spec", "reason"), [("bouncycastle@1.79", "an early draft"), ("noble@0.4.1", "does not have it")]
)
def test_a_release_without_todays_x_wing_says_why(pqtrial, peers, spec, reason):
    peers(spec)
    result = pqtrial.run("--impl", spec, "--set", "ML-KEM-768", "--profile", "quick", "--suite", "interop")
    [declared] = (impl for impl in result.plan["implementations"] if impl["label"] == spec)
    assert "X-Wing" not in declared["sets"] and reason in declared["cannot"]["X-Wing"]
