"""The formats suite and compare."""

import json

import pytest
from key_files import careless
from test_report import validator
from vector_worker import impl

SMALL = ("--profile", "quick", "--set", "ML-KEM-512,ML-DSA-44")


def formats(pqtrial, *specs, sets="ML-KEM-512,ML-DSA-44"):
    impls = [word for spec in specs for word in ("--impl", spec)]
    return pqtrial.run(*impls, "--suite", "formats", "--profile", "quick", "--set", sets)


def rules(result, **fields):
    return {record["rule"] for record in result.having(**fields)}


def comparison(result):
    return json.loads((result.out / "comparison.json").read_text())


def test_two_sound_libraries_exchange_every_form(pqtrial):
    result = formats(pqtrial, "a=reference", "b=reference", sets="ML-KEM-512,ML-DSA-44,SLH-DSA-SHA2-128f")
    assert result.code == 0, result
    assert not result.having(outcome="NOT_APPLICABLE") and not result.having(outcome="LENIENT")
    passed = {record["id"] for record in result.having(outcome="PASS")}
    for form in ("spki", "default", "seed", "expanded", "both"):
        for encoding in ("der", "pem"):
            assert {f"formats/{name}/a>b/{form}-{encoding}" for name in ("ML-KEM-512", "ML-DSA-44")} <= passed
    assert {"formats/SLH-DSA-SHA2-128f/b>a/default-der", "formats/SLH-DSA-SHA2-128f/b>a/certificate"} <= passed
    assert rules(result, outcome="EXPECTED_REJECT") == {
        "inconsistent-key",
        "malformed-key",
        "tampered-certificate",
        "tampered-cms",
        "spki-forgery",
    }
    (issued,) = result.having(id="formats/ML-DSA-44/a>b/certificate")
    assert 1312 + 2420 < issued["steps"][0]["size"] < 4100
    assert pqtrial("verify", result.out).code == 0


@pytest.mark.parametrize(
    ("fault", "outcome", "expected"),
    [
        ("misreads", "FAIL", {"pkcs8-import", "pkcs8-round-trip"}),
        ("ignores-z", "FAIL", {"pkcs8-import"}),
        ("trusts-certificates", "FAIL", {"tampered-certificate"}),
        ("wrong-oid", "FAIL", {"spki-encoding", "pkcs8-encoding", "pkcs8-round-trip"}),
        ("lenient", "LENIENT", {"inconsistent-key", "malformed-key"}),
        ("seed-only", "FAIL", set()),
        ("writes-both", "FAIL", set()),
    ],
)
def test_each_fault_trips_its_own_rules(pqtrial, fault, outcome, expected):
    result = formats(pqtrial, careless(fault))
    assert result.having(outcome="PASS")
    assert rules(result, outcome=outcome) == expected


def test_an_export_may_have_attributes(pqtrial):
    result = formats(pqtrial, impl("attributes"))
    assert result.code == 0, result
    exports = result.having(rule="pkcs8-encoding")
    assert [record["outcome"] for record in exports] == ["PASS"] * 8
    validator("record").validate(exports[0])
    assert pqtrial("verify", result.out, "--reference").code == 0
    assert rules(formats(pqtrial, impl("bad-attributes")), outcome="FAIL") == {"pkcs8-encoding"}


def test_each_case_cites_the_clause_that_covers_it(pqtrial):
    clauses = {record["id"]: record["clause"] for record in formats(pqtrial, "reference").records}
    for name, clause in [
        ("export/spki-pem", "RFC 7468, sections 2 and 13"),
        ("export/seed-pem", "RFC 7468, sections 2 and 10"),
        ("import/other-seed", "RFC 9881, section 8.2"),
        ("import/wrong-t0", "pqtrial's advice: FIPS 204 has no private-key check"),
        ("import/spki-null-parameters", "RFC 9881, section 2"),
    ]:
        assert clauses[f"formats/ML-DSA-44/reference/{name}"] == clause


def test_a_library_can_replace_itself(pqtrial):
    result = pqtrial.bundled("compare", "reference", "reference", *SMALL)
    assert result.code == 0 and result.stdout.startswith("Yes, as far as tested"), result
    assert comparison(result)["sets"]["ML-DSA-44"]["rollback"]["result"] == "ok"
    assert pqtrial("verify", result.out).code == 0


def test_a_lost_key_form_breaks_only_one_direction(pqtrial):
    upgrade = pqtrial.bundled("compare", "reference", careless("seed-only"), *SMALL)
    assert upgrade.code == 1 and upgrade.stdout.startswith("No:"), upgrade
    kem = comparison(upgrade)["sets"]["ML-KEM-512"]
    assert set(kem["upgrade"]["broken"]) == {"PKCS#8 keys in the expanded form", "PKCS#8 keys in the both form"}
    assert "ML-KEM: reading the expanded form, reading the both form" in comparison(upgrade)["new"]["lacks"]
    back = pqtrial.bundled("compare", careless("seed-only"), "reference", *SMALL)
    assert back.code == 0 and "Rollback breaks" in back.stdout.splitlines()[0], back


@pytest.mark.peers
def test_noble_before_the_final_standards_breaks_signatures_but_not_ml_kem(pqtrial, peers):
    peers("noble@0.2.0", "noble")
    sets = "ML-KEM-512,ML-DSA-44,SLH-DSA-SHA2-128f"
    result = pqtrial.bundled("compare", "noble@0.2.0", "noble", "--profile", "quick", "--set", sets)
    assert result.code == 1 and result.stdout.startswith("No:"), result
    assert "internal interface" in result.stdout
    found = comparison(result)
    broken = {name: set(both["upgrade"]["broken"]) for name, both in found["sets"].items()}
    assert broken == {"ML-KEM-512": set(), "ML-DSA-44": {"signatures"}, "SLH-DSA-SHA2-128f": {"signatures"}}
    assert any("ML-KEM" in entry["about"] and not entry["valid"] for entry in found["old"]["alone_accepts"])


@pytest.mark.peers
def test_the_last_noble_release_breaks_nothing(pqtrial, peers):
    peers("noble@0.7.1", "noble")
    result = pqtrial.bundled("compare", "noble@0.7.1", "noble", *SMALL)
    assert result.code == 0 and result.stdout.startswith("Yes"), result


@pytest.mark.peers
def test_old_bouncy_castle_and_openssl_differ_in_their_key_forms(pqtrial, peers):
    peers("bouncycastle@1.79", "openssl")
    result = pqtrial.bundled("compare", "bouncycastle@1.79", "openssl", "--profile", "quick", "--set", "ML-DSA-44")
    old, new = (comparison(result)[side]["forms"]["ML-DSA"] for side in ("old", "new"))
    assert "non-standard" in old["default"] and old["misreads"] == ["expanded"]
    assert new["default"] == "the both form" and new["reads"] == ["seed", "expanded", "both"]
    assert old["default"] in result.stdout
