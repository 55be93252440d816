"""The standard profile reports each planted fault, as the finding that its table names."""

import functools
import sys

import pytest
from conftest import BUILD, ROOT

sys.path.insert(0, str(ROOT / "tests" / "faults"))
from plant import load_faults  # noqa: E402
from scorecard import fault_options, finding_ids  # noqa: E402

FAULTS = load_faults()


def edge(pqtrial, fault, set_name, *options):
    return pqtrial.run(*fault_options(BUILD, fault), "--set", set_name, "--suite", "edge", "--strict", *options)


def demands(record):
    """What a case asks, whatever the answer."""
    asked = ("op", "interface", "hash", "deterministic", "repeat", "measure", "threads", "in")
    return [[step.get(name) for name in asked] for step in record["steps"]], record["checks"]


@pytest.fixture(scope="module")
def standard_cases(module_pqtrial):
    """The standard profile's edge cases for a set, all of which the copy passes with no fault turned on."""

    @functools.cache
    def cases(set_name):
        result = edge(module_pqtrial, "none", set_name)
        assert result.code == 0, result
        return {record["id"]: demands(record) for record in result.records}

    return cases


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.id)
def test_standard_reports_the_finding(pqtrial, standard_cases, fault):
    # A quick run is far cheaper, and proves as much if a case that fails in it is also in the standard profile.
    quick = edge(pqtrial, fault.id, fault.set, "--profile", "quick", "--keep", "findings")
    assert quick.code in (0, 1) or "never tested in signing" in quick.stderr, quick
    standard = standard_cases(fault.set)
    is_standard = any(standard.get(record["id"]) == demands(record) for record in quick.records)
    if is_standard and fault.is_among(finding_ids(BUILD, quick.out)):
        return
    whole = pqtrial.run(*fault_options(BUILD, fault.id), "--set", fault.set, "--keep", "findings")
    ids = finding_ids(BUILD, whole.out)
    assert fault.is_among(ids), (fault.finding, ids)


def test_the_scorecard_lists_every_fault():
    page = (ROOT / "docs" / "scorecard.md").read_text("utf-8")
    assert [fault.id for fault in FAULTS if f"| `{fault.id}` | {fault.what} |" not in page] == []


def test_the_shipped_reference_has_no_switch():
    assert b"PQTRIAL_FAULT" in (BUILD / "faulty-reference").read_bytes()
    assert b"PQTRIAL_FAULT" not in (BUILD / "libexec" / "pqtrial" / "pqtrial-reference").read_bytes()
