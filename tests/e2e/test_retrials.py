"""Further trials of a finding: in a fresh worker, after earlier calls, and on a plainer CPU."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import jsonschema
import pytest
from conftest import BUILD, ROOT, broken

EDGE = ("--suite", "edge", "--set", "ML-DSA-44", "--profile", "quick")
Z_BOUND = "edge/ML-DSA-44/liboqs/z-bound/-130994-at-3-255/verify-pure"
needs_emulator = pytest.mark.skipif(
    not shutil.which("qemu-x86_64") or " avx2 " not in Path("/proc/cpuinfo").read_text(),
    reason="it takes qemu-x86_64 and a CPU with AVX2",
)


def stateful(fault):
    worker = (sys.executable, "-S", ROOT / "tests/e2e/stateful_worker.py", BUILD / "libexec/pqtrial/pqtrial-reference")
    return ("--impl", f"mine=exec:{shlex.join(map(str, (*worker, fault)))}")


def findings(pqtrial, run):
    return json.loads(pqtrial("report", run.out, "--format", "json").stdout)["findings"]


def retrials(run):
    return [json.loads(line) for line in (run.out / "measurements.jsonl").read_text().splitlines()]


def printed_command(pqtrial, run, finding):
    lines = pqtrial("explain", run.out, finding["id"]).stdout.splitlines()
    (line,) = (line for line in lines if line.startswith("  pqtrial run "))
    return shlex.split(line)[2:]


@pytest.fixture(scope="module")
def stale(module_pqtrial):
    return module_pqtrial.run(*stateful("stale-error"), *EDGE, "--keep", "findings")


def test_state_left_by_a_refusal_is_not_blamed_on_the_next_case_s_rule(pqtrial, stale):
    titles = {finding["title"] for finding in findings(pqtrial, stale)}
    assert titles == {"mine refuses valid input in ML-DSA verification, depending on earlier calls"}
    assert {(line["recurs"], len(line["sequence"])) for line in retrials(stale)} == {("after-others", 2)}
    assert pqtrial("verify", stale.out).code == 0


def test_estimate_gives_the_title_that_the_run_settled_on(pqtrial):
    run = pqtrial.run(*stateful("stale-success"), *EDGE, "--keep", "findings")
    brief = ("--launches=1", "--batches=2", "--batch-ms=0.1", "--budget=0.01")
    timed = pqtrial.bundled("bench", "--impl=reference", "--set=ML-DSA-44", *brief)
    (row,) = json.loads(pqtrial("estimate", timed.out, run.out, "--mix=verify=1", "--json").stdout)["workloads"]
    titles = {one["title"] for one in row["high_findings"]}
    assert titles == {one["title"] for one in findings(pqtrial, run) if one["severity"] == "high"}
    assert "mine accepts invalid input in ML-DSA verification, depending on earlier calls" in titles


def test_the_printed_sequence_fails_and_its_last_case_alone_passes(pqtrial, stale):
    command = printed_command(pqtrial, stale, findings(pqtrial, stale)[0])
    again = pqtrial.run(*command)
    assert (again.code, [record["outcome"] for record in again.records]) == (1, ["EXPECTED_REJECT", "FAIL"])
    assert pqtrial("verify", again.out, "--reference").code == 0
    assert pqtrial.run(*command[: command.index("--with")]).code == 0


def test_retrials_follow_the_schema(stale):
    schema = json.loads((ROOT / "schemas/measurement.schema.json").read_text())
    assert retrials(stale)
    for line in retrials(stale):
        jsonschema.validate(line, schema)


def test_a_death_that_no_request_explains_gets_a_sequence(pqtrial):
    run = pqtrial.run(*stateful("dies-after-refusal"), *EDGE)
    (finding,) = findings(pqtrial, run)
    again = pqtrial.run(*printed_command(pqtrial, run, finding))
    assert len(again.having(rule="stays-alive", cls="CRASH")) == 1
    assert len(again.records) <= 3


def test_a_failure_by_chance_is_not_put_down_to_earlier_calls(pqtrial):
    run = pqtrial.run(*stateful("chance"), *EDGE)
    assert retrials(run)
    assert all(line["recurs"] != "after-others" for line in retrials(run))
    unsteady = {line["case"] for line in retrials(run) if line["recurs"] != "alone"}
    for finding in findings(pqtrial, run):
        assert "earlier calls" not in finding["title"]
        assert finding["example"] not in unsteady or finding["title"].endswith(", now and then")


def test_explain_admits_that_it_cannot_reproduce_a_failure(pqtrial, tmp_path):
    small = ("--suite", "interop", "--set", "ML-DSA-44", "--profile", "quick")
    run = pqtrial.run("--impl", broken("crash-once", tmp_path / "state"), *small)
    (finding,) = findings(pqtrial, run)
    assert [line["recurs"] for line in retrials(run)] == ["not-again"]
    explained = pqtrial("explain", run.out, finding["id"]).stdout
    assert "No short command is known to reproduce it" in explained
    assert "pqtrial run" not in explained


def test_merging_and_resuming_keep_the_trials(pqtrial):
    options = (*stateful("stale-error"), *EDGE, "--jobs", 1)
    shard = pqtrial.run(*options, "--shard", "1/1")
    expected = findings(pqtrial, shard)
    assert all("earlier calls" in finding["title"] for finding in expected)
    merged = pqtrial.bundled("merge", shard.out)
    assert [finding["title"] for finding in findings(pqtrial, merged)] == [finding["title"] for finding in expected]
    stored = retrials(shard)
    assert pqtrial("run", *options, "--resume", out=shard.out).code == 1
    assert retrials(shard) == stored
    # An unfinished run tries its findings anew, and keeps no line twice.
    (shard.out / "manifest.json").unlink()
    assert pqtrial("run", *options, "--resume", out=shard.out).code == 1
    assert [line["case"] for line in retrials(shard)] == [line["case"] for line in stored]
    assert pqtrial("verify", shard.out).code == 0


def test_a_run_with_no_finding_tries_nothing_again(pqtrial):
    run = pqtrial.run(*stateful("none"), *EDGE)
    assert (run.code, retrials(run)) == (0, [])


def test_with_needs_only(pqtrial):
    result = pqtrial.run("--impl", "reference", "--with", "some/case")
    assert (result.code, result.stderr) == (2, "error: --with needs --only\n")


@needs_emulator
def test_liboqs_misses_the_bound_on_z_only_with_avx2(pqtrial, peers, tmp_path):
    peers("liboqs")
    # It notes each start, and then becomes the real emulator.
    spy = tmp_path / "bin/qemu-x86_64"
    spy.parent.mkdir()
    spy.write_text(f'#!/bin/sh\ntouch {tmp_path}/emulated\nexec {shutil.which("qemu-x86_64")} "$@"\n')
    spy.chmod(0o755)
    env = {"PATH": f"{spy.parent}:{os.environ['PATH']}"}

    secret = pqtrial.run("--impl", "liboqs", "--env", "liboqs=PIN=123456", *EDGE, "--only", Z_BOUND, env=env)
    lenient = pqtrial.run("--impl", "liboqs", *EDGE, "--only", "edge/ML-DSA-44/liboqs/secret-range/-3-at-0-0", env=env)
    assert [line["recurs"] for run in (secret, lenient) for line in retrials(run)] == ["alone", "alone"]
    assert not (tmp_path / "emulated").exists()

    run = pqtrial.run("--impl", "liboqs", *EDGE, "--only", Z_BOUND, env=env)
    assert (tmp_path / "emulated").exists()
    assert "\n  Only with AVX2.\n" in pqtrial("explain", run.out, "liboqs/ML-DSA/z-bound").stdout
    assert run.records == secret.records


@needs_emulator
def test_a_rust_worker_is_tried_on_a_plainer_cpu_too(pqtrial, peers):
    peers("libcrux@0.0.7")
    remarks = {f["id"]: f["remarks"] for f in findings(pqtrial, pqtrial.run("--impl", "old=libcrux@0.0.7", *EDGE))}
    assert (remarks["old/ML-DSA/use-hint-zero"], remarks["old/ML-DSA/z-bound"]) == (["Only with AVX2."], [])
