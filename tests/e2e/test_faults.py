"""The standard profile reports each planted fault, as the findings that its table names and no others."""

import sys

import pytest
from conftest import BUILD, ROOT

sys.path.insert(0, str(ROOT / "tests" / "faults"))
from plant import load_faults  # noqa: E402
from scorecard import fault_options, finding_ids  # noqa: E402

FAULTS = load_faults()


@pytest.mark.parametrize("set_name", sorted({fault.set for fault in FAULTS}))
def test_the_copy_passes_with_no_fault(pqtrial, set_name):
    result = pqtrial.run(*fault_options(BUILD, "none"), "--set", set_name, "--strict", "--keep", "findings")
    assert result.code == 0, result


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.id)
def test_standard_reports_the_finding_and_no_other(pqtrial, fault):
    result = pqtrial.run(*fault_options(BUILD, fault.id), "--set", fault.set, "--keep", "findings")
    ids = finding_ids(BUILD, result.out)
    assert fault.gives_exactly(ids), (fault.causes, ids)


def test_the_scorecard_lists_every_fault():
    page = (ROOT / "docs" / "scorecard.md").read_text("utf-8")
    assert [fault.id for fault in FAULTS if f"| `{fault.id}` | {fault.what} |" not in page] == []


def test_the_shipped_reference_has_no_switch():
    assert b"PQTRIAL_FAULT" in (BUILD / "faulty-reference").read_bytes()
    assert b"PQTRIAL_FAULT" not in (BUILD / "libexec" / "pqtrial" / "pqtrial-reference").read_bytes()
