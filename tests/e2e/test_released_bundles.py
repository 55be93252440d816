"""Bundles that release 0.1.0 wrote, with liboqs and PQMagic, still verify and say what they said then.

expected.json has that release's exit statuses and the figures of its JSON reports. None of these files can be made
again by a later release, so never change them.
"""

import json
import shutil

import pytest
from conftest import ROOT
from test_report import validator

KEPT = ROOT / "tests/data/release-0.1.0"
EXPECTED = json.loads((KEPT / "expected.json").read_text())

each_bundle = pytest.mark.parametrize("name", EXPECTED)


@each_bundle
def test_it_verifies_under_the_keys_that_signed_it_and_no_other(pqtrial, name):
    result = pqtrial("verify", KEPT / name)
    assert result.code == 0, result
    for signer in ("ed25519", "p384"):
        result = pqtrial("verify", KEPT / name, "--key", KEPT / f"{signer}.pub")
        assert result.code == (0 if signer in EXPECTED[name]["signed_by"] else 1), result


@each_bundle
def test_it_gives_the_same_counts_findings_and_answer(pqtrial, name):
    expected = EXPECTED[name]
    report = json.loads(pqtrial("report", KEPT / name, "--format", "json").stdout)
    assert report["counts"] == expected["counts"]
    assert {finding["id"]: finding["cases"] for finding in report["findings"]} == expected["findings"]
    assert report["exit_status"] == expected["exit_status"]
    assert [row["time_ns"]["mean"] for row in report.get("timings", [])] == pytest.approx(expected["mean_ns"])


@each_bundle
def test_it_has_every_report(pqtrial, name):
    for form in ("html", "junit", "markdown", "csv", "cyclonedx", "expect"):
        result = pqtrial("report", KEPT / name, "--format", form)
        assert result.code == 0 and (result.stdout or form == "expect"), result


@each_bundle
def test_its_files_fit_todays_schemas(name):
    for path in (KEPT / name).glob("*.json*"):
        stem = path.name.partition(".")[0]
        is_lines = path.suffix == ".jsonl"
        check = validator(stem.removesuffix("s") if is_lines else stem)
        for text in path.read_text().splitlines() if is_lines else [path.read_text()]:
            check.validate(json.loads(text))


def test_its_findings_can_be_explained(pqtrial):
    for finding in EXPECTED["run-findings"]["findings"]:
        assert f"Finding {finding}\n" in pqtrial("explain", KEPT / "run-findings", finding).stdout


def test_its_artifacts_can_be_replayed(pqtrial):
    result = pqtrial.bundled("replay", KEPT / "run", "--impl", "reference")
    assert result.code == 0, result
    assert len(result.having(outcome="PASS")) == EXPECTED["replay-bundle"]["counts"]["PASS"]


@each_bundle
def test_a_changed_outcome_is_still_noticed(pqtrial, name):
    records = shutil.copytree(KEPT / name, pqtrial.folder / name) / "records.jsonl"
    before = b"FAIL" if name == "run-findings" else b"PASS"
    records.write_bytes(records.read_bytes().replace(b'"outcome":"' + before, b'"outcome":"LENIENT', 1))
    result = pqtrial("verify", name)
    assert result.code == 1 and "records.jsonl, line" in result.stdout, result
