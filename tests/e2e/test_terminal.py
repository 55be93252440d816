"""What a terminal shows: the verdicts first, a screen at most, colour, and help."""

import json
import os
import pty
import re
import subprocess
import sys

import pytest
from answers import planted
from conftest import BUILD, PROGRAM, ROOT

sys.path.insert(0, str(ROOT / "tests" / "faults"))
from plant import load_faults  # noqa: E402

QUICK = ("--profile", "quick", "--set", "ML-KEM-512,ML-DSA-44")


def faulty(label, fault):
    return ("--impl", f"{label}=exec:{BUILD / 'faulty-reference'}", "--env", f"{label}=PQTRIAL_FAULT={fault}")


def report(pqtrial, result, *options):
    return json.loads(pqtrial("report", result.out, "--format", "json", *options).stdout)


@pytest.fixture(scope="module")
def mixed(module_pqtrial):
    """A sound library, and one each with a low, a medium and a high finding."""
    impls = ("--impl", "sound=reference", *faulty("lax", "kem-short-m"), *faulty("leaky", "leak-sign"))
    return module_pqtrial("run", *impls, *faulty("stale", "random-z-constant"), *QUICK, out="mixed")


def test_the_verdicts_come_first_and_the_worst_leads(mixed):
    assert [re.split(r"  +", line) for line in mixed.stdout.splitlines()[:4]] == [
        ["stale", "FAILED", "1 high"],
        ["leaky", "FAILED", "1 medium"],
        ["lax", "passed", "1 low"],
        ["sound", "passed", "no findings"],
    ]
    assert mixed.stdout.splitlines()[4].startswith(
        "Left out for all: ML-KEM-768, -1024, ML-DSA-65, -87, SLH-DSA, X-Wing;"
    )
    assert re.fullmatch(r"Failed: 1 high, 1 medium and 1 low findings in [\d,]+ cases\.", mixed.stdout.splitlines()[-1])


def test_every_view_has_the_verdicts_and_the_impacts(module_pqtrial, mixed):
    views = {form: module_pqtrial("report", "mixed", "--format", form).stdout for form in ("json", "text", "markdown")}
    summary = json.loads(views["json"])
    assert [(one["label"], one["verdict"], one["severities"]) for one in summary["libraries"]] == [
        ("stale", "FAILED", {"high": 1, "medium": 0, "low": 0}),
        ("leaky", "FAILED", {"high": 0, "medium": 1, "low": 0}),
        ("lax", "passed", {"high": 0, "medium": 0, "low": 1}),
        ("sound", "passed", {"high": 0, "medium": 0, "low": 0}),
    ]
    assert [finding["severity"] for finding in summary["findings"]] == ["high", "medium", "low"]
    assert "| stale | FAILED | 1 high |" in views["markdown"]
    listed = module_pqtrial("explain", "mixed").stdout
    for finding in summary["findings"]:
        assert all(finding["id"] in text for text in (mixed.stdout, views["text"], views["markdown"], listed))
        assert all(finding["consequence"] in " ".join(views[form].split()) for form in ("text", "markdown"))


@pytest.mark.parametrize(
    ("fault", "severity", "trigger"),
    [
        ("kem-keygen-draft", "high", "honest-use"),
        ("random-m-repeats", "high", "honest-use"),
        ("x-wing-never-rejects", "high", "attacker"),
        ("x-wing-key-unchecked", "high", "attacker"),
        ("x-wing-ignores-error", "high", "attacker"),
        ("kem-rejection-other-hash", "high", "attacker"),
        ("dsa-decompose-tie", "high", "honest-use"),
        ("kem-rejection-explicit", "medium", "attacker"),
        ("leak-sign", "medium", "honest-use"),
        ("slh-root-unchecked", "medium", "crafted-key"),
        ("kem-long-public-key", "low", "attacker"),
        ("kem-short-m", "low", "caller"),
    ],
)
def test_the_impact_of_a_fault(pqtrial, fault, severity, trigger):
    [name] = (one.set for one in load_faults() if one.id == fault)
    result = pqtrial.run(*faulty("mine", fault), "--set", name, "--profile", "quick")
    worst = report(pqtrial, result)["findings"][0]
    assert (worst["severity"], worst["trigger"]) == (severity, trigger)


def test_what_a_library_lacks_is_named_beside_it(pqtrial, peers):
    peers("go", "liboqs")
    result = pqtrial.run("--impl=go", "--impl=liboqs", "--profile=quick", "--suite=interop,mutation")
    gaps = {one["label"]: one["not_tested"] for one in report(pqtrial, result)["libraries"]}
    assert (gaps["go"][0], gaps["liboqs"][0]) == ("ML-KEM-512, SLH-DSA", "SLH-DSA, X-Wing")


def test_the_two_worst_libraries_fit_a_screen_with_all_their_ids(pqtrial, peers):
    peers("gcrypt", "pqmagic")
    result = pqtrial("run", "--impl=gcrypt", "--impl=pqmagic", "--profile=quick", out="out")
    lines = result.stdout.splitlines()
    assert len(lines) <= 32 and max(map(len, lines)) <= 100, result
    findings = json.loads(pqtrial("report", "out", "--format", "json").stdout)["findings"]
    assert len(findings) > 12 and [one["id"] for one in findings if one["id"] not in result.stdout] == []


def test_verbose_is_the_text_report(pqtrial):
    result = pqtrial.run(*faulty("mine", "leak-sign"), *QUICK, "--verbose")
    assert "producer \\ consumer" in result.stdout and "Not covered, with the quick profile:" in result.stdout
    assert result.stdout == pqtrial("report", result.out, "--format", "text").stdout


def test_an_answer_starts_with_its_cause(pqtrial, tmp_path):
    known = tmp_path / "known.toml"
    known.write_text('"mine/ML-DSA/leak" = "reported"\n')
    listed = pqtrial.run(*faulty("mine", "leak-sign"), *QUICK, "--expect", known)
    assert listed.stdout.split()[:2] == ["mine", "known"]
    assert re.search(r"^Passed.*: no new findings in .*; 1 finding known, 0 new, 0 gone\.$", listed.stdout, re.M), (
        listed
    )
    mended = pqtrial.run(*faulty("mine", "none"), "--profile", "quick", "--expect", known)
    assert mended.stdout.splitlines()[-1].startswith("Failed: mine/ML-DSA/leak is listed as known, but has gone"), (
        mended
    )


def test_a_library_that_was_not_tested_in_an_operation_has_not_passed(pqtrial):
    result = pqtrial.run("--impl", planted("decaps", "unsupported"), *QUICK)
    [library] = report(pqtrial, result)["libraries"]
    assert (result.code, library["verdict"], library["not_tested"]) == (3, "unclear", ["decapsulation in ML-KEM"])


def test_a_replay_says_what_a_library_without_findings_cannot_use(pqtrial, peers):
    peers("go")
    source = pqtrial.run("--impl=reference", "--set=ML-KEM-512,ML-KEM-768", "--profile=quick", "--impl=b=reference")
    result = pqtrial.bundled("replay", source.out, "--impl=go")
    assert result.code == 1 and re.match(r"go \S+  FAILED  cannot use \d+ artifacts\n", result.stdout), result


def on_a_terminal(folder, **variables):
    ours, theirs = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | variables
    command = [PROGRAM, "report", folder, "--format", "text"]
    with subprocess.Popen(command, stdout=theirs, env=environment) as process, open(ours, "rb") as screen:
        os.close(theirs)
        first = screen.readline()
        process.kill()
    return first


def test_colour_goes_only_to_a_terminal_that_wants_it(module_pqtrial, mixed):
    folder = module_pqtrial.folder / "mixed"
    assert b"\x1b[31mFAILED\x1b[0m" in on_a_terminal(folder, TERM="xterm")
    assert b"  FAILED  " in on_a_terminal(folder, TERM="xterm", NO_COLOR="1")
    assert b"  FAILED  " in on_a_terminal(folder, TERM="dumb")
    assert "\x1b" not in module_pqtrial("report", folder, "--format", "text", env={"TERM": "xterm"}).stdout


@pytest.mark.parametrize("command", ["", "run", "estimate", "peers install", "acvp answer"])
def test_help_starts_with_examples_and_fits(pqtrial, command):
    shown = pqtrial("help", *command.split())
    assert shown.code == 0 and shown.stdout == pqtrial(*command.split(), "--help").stdout
    title, first, *rest = shown.stdout.splitlines()
    assert title == "Examples:" and f"pqtrial {command}" in first and max(map(len, rest)) <= 100


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("rnu", "run"),
        ("benchmark", "bench"),
        ("help verfy", "verify"),
        ("peers instal", "install"),
        ("run --imp=x", "--impl"),
    ],
)
def test_a_mistyped_word_gets_a_suggestion(pqtrial, words, meant):
    result = pqtrial(*words.split())
    assert result.code == 2 and f"Did you mean `{meant}`?" in result.stderr


def test_a_word_like_no_command_gets_the_list(pqtrial):
    result = pqtrial("xyzzy")
    assert result.code == 2 and "Did you mean" not in result.stderr and "run, explain, " in result.stderr
