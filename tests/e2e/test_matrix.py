"""All the real libraries together."""

import itertools
import subprocess
import sys

import pytest
from conftest import ROOT

PEERS = "liboqs pqmagic openssl gcrypt wolfssl aws-lc rustcrypto libcrux circl go bouncycastle jdk noble python".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def matrix(module_pqtrial, peers):
    peers(*PEERS)
    impls = [word for name in PEERS for word in ("--impl", name)]
    return module_pqtrial.run(*impls, "--suite", "interop", "--set", "ML-KEM-768,ML-DSA-65", "--profile", "quick")


def test_no_cell_is_empty(pqtrial, matrix):
    cells = {(record["set"], *record["impls"]) for record in matrix.having(outcome="PASS")}
    assert cells == {(name, *pair) for name in ("ML-KEM-768", "ML-DSA-65") for pair in itertools.permutations(PEERS, 2)}
    assert "~ marks relatives" in pqtrial("report", matrix.out, "--format", "text").stdout


def is_known_refusal(record):
    """Libgcrypt refuses ML-DSA's empty context and empty message; see docs/defects.md."""
    step = record["steps"][record["at_step"] - 1]
    return (
        (step["impl"], record["set"], step["status"]) == ("gcrypt", "ML-DSA-65", "refused")
        and step["op"] in ("sign", "verify")
        and any(step["in"].get(field, {}).get("size") == 0 for field in ("msg", "ctx"))
        and record["class"] in ("INTEROP_FAILURE", "REJECTED_VALID")
    )


def test_every_failure_is_one_known_defect(matrix):
    failures = matrix.having(outcome="FAIL")
    assert failures, "Libgcrypt no longer has the defect: update docs/defects.md and this test"
    assert [record["id"] for record in failures if not is_known_refusal(record)] == []


def test_the_coverage_page_is_what_the_workers_declare(matrix):
    page = subprocess.check_output([sys.executable, ROOT / "scripts/coverage.py", matrix.out], text=True)
    assert page == (ROOT / "docs/coverage.md").read_text(), f"run scripts/coverage.py {matrix.out} >docs/coverage.md"


def test_liboqs_has_no_gap_for_seeds_or_deterministic_signing(matrix):
    can = matrix.plan["implementations"][0]["can"]
    assert {"keygen-seed", "encaps-given"} <= set(can["ML-KEM"])
    assert {"keygen-seed", "deterministic", "hedged"} <= set(can["ML-DSA"])
