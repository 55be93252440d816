"""The ranking, the two clocks, and `estimate` on a rate. The workers' clocks are made up, and so is a busy machine."""

import json
import re

import pytest
from test_bench import BRIEF, cells, clockwork, forged, lines
from test_report import validator

KEM = ("--set=ML-KEM-512", "--launches=5", "--batches=5", "--batch-ms=4")


def report(pqtrial, bundle):
    result = pqtrial("report", bundle, "--format=json")
    document = json.loads(result.stdout)
    validator("report").validate(document)
    return document


def ranks(document):
    return [(place["impl"], place["rank"]) for place in document["ranking"]]


def on_machine(bundle, copy, contention):
    """The bundle as if from a busy or an idle machine. It must have no ratio between unlike clocks."""
    probe = f'"contention":{contention}'
    return forged(bundle, copy, "measurements.jsonl", lambda text: re.sub(r'"contention":[^,}]+', probe, text))


@pytest.fixture(scope="module")
def field(module_pqtrial):
    result = module_pqtrial.bundled(
        "bench",
        *clockwork("slow", library="slow", cost=3000),
        *clockwork("quick", library="quick", cost=1000),
        *clockwork("sm3", library="quick", variant="SM3", cost=500),
        *KEM[1:],
    )
    assert result.code == 0, result
    return result


def test_the_ranking_leads_and_is_the_answer(pqtrial, field):
    document = report(pqtrial, field.out)
    assert ranks(document) == [("quick", "fastest"), ("slow", "slower"), ("sm3", "variant")] * 2
    slow = document["ranking"][1]
    assert slow["over"] == "quick" and slow["low"] <= slow["ratio"] <= slow["high"]
    assert (slow["ratio"], slow["sum_ns"]) == pytest.approx((3, 9e6), rel=0.03)
    assert "quick is fastest in 2 sets" in document["answer"]
    assert [tuple(row[1:3]) for row in cells(field.stdout, "Ranking")] == ranks(document)
    markdown = pqtrial("report", field.out, "--format=markdown").stdout
    assert markdown.index("| ML-DSA-44 | quick | fastest |") < markdown.index("## Libraries compared")


@pytest.mark.parametrize(
    ("second", "method", "expected"),
    [
        ({}, KEM, {"tied"}),
        ({"cost": 9000}, (KEM[0], *BRIEF), {"unclear"}),
        ({"fault": "refuses-when-timed", "cost": 1}, (KEM[0], *BRIEF), {"alone", "incomplete"}),
    ],
)
def test_no_winner_is_claimed_that_is_not_shown(pqtrial, second, method, expected):
    document = report(pqtrial, pqtrial.bundled("bench", *clockwork("a"), *clockwork("b", **second), *method).out)
    assert {rank for _, rank in ranks(document)} == expected
    assert "is fastest" not in document["answer"]
    assert ("a call of b went wrong" in document["answer"]) == ("fault" in second)


@pytest.mark.parametrize(
    ("waits", "own", "wall"),
    [
        ({"queued": 6000}, 2000, 8000),
        # A token's time is the library's.
        ({"queued": 6000, "asleep": 1000}, 3000, 9000),
        # So is a collector's work, but not the collector's wait for a CPU.
        ({"asleep": 4000, "helpers_cpu": 1000, "helpers_queued": 3000}, 3000, 6000),
        ({"asleep": 4000, "helpers_cpu": 1000, "helpers_queued": 50_000}, 3000, 6000),
        # A thread that nothing waits for, such as a compiler's, changes nothing.
        ({"helpers_cpu": 2000, "helpers_queued": 6000}, 2000, 2000),
    ],
)
def test_only_time_lost_to_other_processes_is_left_out(pqtrial, waits, own, wall):
    for clock, options, cost in ("own", (), own), ("wall", ("--clock=wall",), wall):
        result = pqtrial.bundled("bench", *clockwork("x", **waits), KEM[0], *BRIEF, *options)
        assert {row["clock"] for row in lines(result, "row")} == {clock}
        assert [row["mean"] for row in lines(result, "statistics")] == pytest.approx([1000 * cost] * 3, rel=0.03)
        for batch in lines(result, "batch"):
            assert (batch["ns"] + batch.get("lost", 0)) / batch["calls"] == pytest.approx(1000 * wall, rel=0.03)


def test_batch_sizes_and_single_calls_leave_it_out_too(pqtrial):
    result = pqtrial.bundled("bench", *clockwork("x", cost=500, queued=1500), *KEM)
    assert {batch["calls"] for batch in lines(result, "batch")} == {8}
    assert [row["p99"] for row in lines(result, "latency")] == pytest.approx([500_000] * 3, rel=0.03)
    for line in (result.out / "measurements.jsonl").read_text().splitlines():
        validator("measurement").validate(json.loads(line))


@pytest.fixture(scope="module")
def old_adapter(module_pqtrial):
    return module_pqtrial.bundled("bench", *clockwork("x", schedstat="none", queued=6000), *KEM)


def test_a_worker_that_sends_only_ns_is_said_to_have_the_wall_clock(pqtrial, old_adapter, tmp_path):
    assert old_adapter.code == 0 and re.search(r"The wall clock, .* timed x\.", old_adapter.stdout), old_adapter
    for contention in 0, 0.7:
        bundle = on_machine(old_adapter.out, tmp_path / str(contention), contention)
        document = report(pqtrial, bundle)
        assert {row["clock"] for row in document["timings"]} == {"wall"}
        assert document["machine_was_busy"] == ("too high" in document["answer"]) == (contention > 0)
        assert ("too high" in pqtrial("estimate", bundle, "--mix=decaps=1/s").stdout) == (contention > 0)


def test_diff_does_not_judge_by_a_busy_wall_clock_against_the_other(pqtrial, old_adapter, tmp_path):
    own = pqtrial.bundled("bench", *clockwork("x"), *KEM).out
    busy = on_machine(old_adapter.out, tmp_path / "busy", 0.7)
    for pair in (own, busy), (busy, own):
        result = pqtrial("diff", *pair)
        assert result.code == 3 and {row[-1] for row in cells(result.stdout, "Change")} == {"unlike clocks"}, result
    result = pqtrial("diff", own, on_machine(old_adapter.out, tmp_path / "idle", 0))
    assert result.code == 1 and "3 regressions" in result.stdout and "wall clock" in result.stdout, result


def estimate(pqtrial, *arguments):
    document = json.loads(pqtrial("estimate", *arguments, "--json").stdout)
    validator("estimate").validate(document)
    return document["workloads"]


def test_a_rate_gives_cores_and_bytes_cheapest_first(pqtrial, field):
    rows = estimate(pqtrial, field.out, "--mix=sign=500/s")
    assert [(row["impl"], row["set"], row["bytes_per_second"]) for row in rows] == [
        (label, "ML-DSA-44", 500 * 32) for label in ("sm3", "quick", "slow")
    ]
    assert [row["cores"]["mean"] for row in rows] == pytest.approx([0.25, 0.5, 1.5], rel=0.03)
    assert all(row["cores"]["low"] < row["cores"]["mean"] < row["cores"]["high"] for row in rows)
    assert estimate(pqtrial, field.out, "--mix=sign=30000/min") == rows
    assert {row["bytes_per_second"] for row in estimate(pqtrial, field.out, "--mix=sign=500/s,pk=2/s")} == {60}
    assert estimate(pqtrial, field.out, "--mix=sign=500")[0]["seconds"] == rows[0]["cores"]

    text = pqtrial("estimate", field.out, "--mix=sign=500/s").stdout
    assert text.lstrip().startswith("Workload")
    assert [row[0] for row in cells(text, "Workload")] == ["sm3 (SM3 variant)", "quick", "slow"]
    assert cells(text, "Workload")[2][2::2] == [f"{rows[2]['cores']['mean']:.2f}", "16,000"]
    assert pqtrial("estimate", field.out, "--json").code == 2


def test_two_benchmarks_share_one_table_and_no_timing(pqtrial, field, old_adapter):
    rows = estimate(pqtrial, old_adapter.out, field.out, "--mix=decaps=1/s")
    assert [row["bundle"] for row in rows] == [str(field.out)] * 3 + [str(old_adapter.out)]


def test_a_high_finding_stands_beside_its_build_only(pqtrial, field):
    # The toy cryptography is wrong in honest use. The label differs, and the build is the same.
    tested = pqtrial.run(
        *clockwork("renamed", library="quick"), "--impl=reference", "--suite=interop", KEM[0], "--cases=2"
    )
    high = {
        f["id"]
        for f in report(pqtrial, tested.out)["findings"]
        if f["severity"] == "high" and f.get("impl") == "renamed"
    }
    assert high
    rows = {row["impl"]: row for row in estimate(pqtrial, field.out, tested.out, tested.out, "--mix=decaps=1/s")}
    assert sorted(finding["id"] for finding in rows["quick"]["high_findings"]) == sorted(high)
    assert [(rows[label]["was_tested"], rows[label]["high_findings"]) for label in ("slow", "sm3")] == [(False, [])] * 2
    text = pqtrial("estimate", field.out, tested.out, "--mix=decaps=1/s").stdout
    assert cells(text, "Workload")[1][0].startswith(f"quick ({len(high)} high finding")
    assert re.findall(r"was given for the timed build of (\S+) in ML-KEM", text) == ["slow", "sm3"]


def test_a_trial_of_another_set_leaves_a_build_untested(pqtrial, field):
    other = pqtrial.run(*clockwork("quick"), "--impl=reference", "--suite=interop", "--set=ML-KEM-1024", "--cases=2")
    assert other.records
    assert not any(row["was_tested"] for row in estimate(pqtrial, field.out, other.out, "--mix=decaps=1/s"))
