"""Every format of `pqtrial report` agrees with the records, keeps users' text as text, and fits its schema."""

import csv
import io
import json
import re
import shutil
from collections import Counter
from xml.etree import ElementTree

import pytest
from conftest import BUILD, ROOT, broken
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator
from jsonschema import Draft202012Validator
from referencing import Registry, Resource
from report_runs import MARKUP, ODD, SMALL, odd_run, report, timed_run


@pytest.fixture(scope="module")
def faulty(module_pqtrial):
    return module_pqtrial.run("--impl", broken("always-true"), "--impl", "reference", *SMALL)


@pytest.fixture(scope="module")
def odd(module_pqtrial):
    return odd_run(module_pqtrial)


@pytest.fixture(scope="module")
def timed(module_pqtrial):
    return timed_run(module_pqtrial)


def validator(name):
    schemas = {path.name: json.loads(path.read_text()) for path in (ROOT / "schemas").iterdir()}
    Draft202012Validator.check_schema(schemas[f"{name}.schema.json"])
    registry = Registry().with_resources((name, Resource.from_contents(schema)) for name, schema in schemas.items())
    return Draft202012Validator(schemas[f"{name}.schema.json"], registry=registry)


def test_the_bundles_page_is_what_report_prints(pqtrial, faulty, timed):
    for run in (faulty, timed):
        assert pqtrial("report", run.out).stdout == (run.out / "report.html").read_text()


def test_a_comparisons_page_leads_with_its_answer(pqtrial):
    run = pqtrial.bundled("compare", "reference", broken("own-encoding"), "--profile", "quick", "--set", "ML-DSA-44")
    answer = run.stdout.splitlines()[0]
    assert answer in (run.out / "report.html").read_text().partition("<h1")[0]
    assert json.loads(report(pqtrial, run, "json"))["answer"] == answer


def test_the_formats_agree_with_the_records(pqtrial, faulty):
    outcomes = Counter(record["outcome"] for record in faulty.records)
    summary = json.loads(report(pqtrial, faulty, "json"))
    assert Counter(summary["counts"]) == outcomes
    assert sum(finding["cases"] for finding in summary["findings"]) == outcomes["FAIL"] > 0

    rows = list(csv.DictReader(io.StringIO(report(pqtrial, faulty, "csv"))))
    assert [(row["id"], row["outcome"]) for row in rows] == [(r["id"], r["outcome"]) for r in faulty.records]

    junit = ElementTree.fromstring(report(pqtrial, faulty, "junit"))
    assert [test.get("name") for test in junit.findall(".//failure/..")] == [f["id"] for f in summary["findings"]]
    assert int(junit.get("tests")) == len(junit.findall(".//testcase")) > int(junit.get("failures")) > 0

    markdown = report(pqtrial, faulty, "markdown")
    assert f"1 high finding in {outcomes.total()} cases" in markdown
    assert summary["findings"][0]["example"] in markdown


def test_a_run_that_showed_nothing_has_not_passed(pqtrial):
    run = pqtrial.run("--impl", broken("unsupported"), *SMALL)
    assert json.loads(report(pqtrial, run, "json"))["result"] == "Nothing shown"
    assert ElementTree.fromstring(report(pqtrial, run, "junit")).get("failures") == "1"


@pytest.mark.parametrize("form", ["html", "csv"])
def test_a_changed_bundle_gets_no_report(pqtrial, faulty, tmp_path, form):
    records = shutil.copytree(faulty.out, tmp_path / "changed") / "records.jsonl"
    records.write_bytes(records.read_bytes().replace(b'"FAIL","class":"ACCEPTED_INVALID"', b'"PASS"'))
    result = pqtrial("report", records.parent, "--format", form)
    assert (result.code, result.stdout) == (1, "")
    assert "does not verify" in result.stderr


def test_odd_text_stays_text(pqtrial, odd):
    texts = {form: report(pqtrial, odd, form) for form in ("html", "junit", "markdown", "csv", "json", "expect")}
    for form, text in {**texts, "terminal": odd.text, "diff": pqtrial("diff", odd.out, odd.out).text}.items():
        assert not re.search("[\x1b\x9b\t]", text.partition("<template")[0]), form

    assert json.loads(texts["json"])["implementations"][0]["library"] == ODD
    assert MARKUP in "".join(ElementTree.fromstring(texts["junit"]).itertext())
    cells = [cell for row in csv.reader(io.StringIO(texts["csv"])) for cell in row]
    assert len(cells) == 10 * (len(odd.records) + 1)
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    assert any(cell.startswith("'=1+1," + MARKUP) for cell in cells)
    prose = "\n".join(line for line in texts["markdown"].splitlines() if not line.startswith("    pqtrial explain"))
    assert r"\|\[a\](b)\*\*c\*\*\`d\`" in prose
    assert "<" not in prose
    assert "\n# e" not in prose


def test_a_benchmarks_formats_agree(pqtrial, timed):
    means = [row["time_ns"]["mean"] for row in json.loads(report(pqtrial, timed, "json"))["timings"]]
    rows = csv.DictReader(io.StringIO(report(pqtrial, timed, "csv")))
    assert [float(row["mean_ns"]) for row in rows] == pytest.approx(means, abs=0.1)
    assert "&lt;b&gt;twin" in report(pqtrial, timed, "markdown")


def test_every_file_fits_its_schema(pqtrial, faulty, odd, timed):
    wide = pqtrial.run("--impl", "reference", "--impl", "twin=reference", "--profile", "quick", *SMALL[2:])
    sparse = pqtrial.run("--impl", broken("always-true"), *SMALL, "--keep", "findings")
    replayed = pqtrial.bundled("replay", faulty.out, "--impl", "reference")
    for run in (faulty, odd, timed, wide, sparse, replayed):
        validator("report").validate(json.loads(report(pqtrial, run, "json")))
        for name in ("plan", "manifest"):
            validator(name).validate(json.loads((run.out / f"{name}.json").read_text()))
        for name in ("record", "group", "measurement"):
            # One line of each shape.
            lines = (run.out / f"{name}s.jsonl").read_bytes().splitlines()
            shapes = {frozenset(re.findall(rb'"(\w+)":', line)): line for line in lines}
            check = validator(name)
            for line in shapes.values():
                check.validate(json.loads(line))
    assert not validator("record").is_valid({**faulty.having(outcome="PASS")[0], "outcome": "FAIL"})


def test_the_bills_of_materials_fit_the_published_schema(pqtrial, faulty, odd):
    own = (BUILD / "pqtrial.cdx.json").read_text()
    tried = report(pqtrial, faulty, "cyclonedx")
    for text in (own, tried, report(pqtrial, odd, "cyclonedx")):
        assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(text) is None
    assert all(component["version"] for component in json.loads(own)["components"])
    assert [d["provides"] for d in json.loads(tried)["dependencies"]] == [["ML-DSA-44", "ML-KEM-512"]] * 2
