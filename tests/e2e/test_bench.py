"""bench, and verify, diff and estimate on its bundles. No test here depends on a real clock."""

import hashlib
import json
import os
import pty
import re
import shutil
import statistics
import subprocess
from collections import Counter, defaultdict

import pytest
from conftest import PROGRAM, ROOT

BRIEF = ("--launches", 1, "--batches", 2, "--batch-ms", 0.1, "--budget", 0.01)
PUBLISHED = ROOT / "examples/published.csv"


def clockwork(label, **settings):
    variables = [f"--env={label}={name.upper()}={value}" for name, value in settings.items()]
    return [f"--impl={label}=exec:{ROOT / 'tests/e2e/clockwork_worker.py'}", *variables]


def measurements(bundle):
    return [json.loads(line) for line in (bundle / "measurements.jsonl").read_text().splitlines()]


def lines(result, kind, **fields):
    return [m for m in measurements(result.out) if m["kind"] == kind and fields.items() <= m.items()]


def row_of(line):
    return line["impl"], line["set"], line["op"]


def cells(text, title):
    """The rows of the table under that title."""
    block = next(part for part in text.split("\n\n") if part.lstrip().startswith(title))
    return [re.split(r"  +", line) for line in block.strip().splitlines()[2:] if "  " in line]


def forged(original, copy, name, edit):
    """A copy with one file edited, and the manifest made to fit."""
    shutil.copytree(original, copy)
    (copy / name).write_text(edit((copy / name).read_text()))
    manifest = json.loads((copy / "manifest.json").read_text())
    manifest["files"][name] = hashlib.sha256((copy / name).read_bytes()).hexdigest()
    (copy / "manifest.json").write_text(json.dumps(manifest))
    return copy


@pytest.fixture(scope="module")
def four(module_pqtrial):
    """The default method, on a library, its twin, its variant and a wrapper."""
    logs = module_pqtrial.folder
    result = module_pqtrial.bundled(
        "bench",
        *clockwork("a", log=logs / "a.log"),
        *clockwork("twin", log=logs / "twin.log"),
        *clockwork("sm3", variant="SM3", cost=3000),
        *clockwork("layer", library="layer", cost=2200, parsing="outside"),
        "--wraps=layer=clockwork",
        "--verbose",
    )
    assert result.code == 0, result
    return result


def test_the_statistics_are_those_of_the_raw_observations(four):
    assert len(lines(four, "statistics")) == 24
    for kind in ("statistics", "latency"):
        for stored in lines(four, kind):
            own = dict(zip(("impl", "set", "op"), row_of(stored), strict=True))
            values = [batch["ns"] / batch["calls"] for batch in lines(four, "batch", **own)]
            if kind == "latency":
                values = [lap for laps in lines(four, "laps", **own) for lap in laps["ns"]]
            percentiles = statistics.quantiles(values, n=100, method="inclusive")
            mean, sd = statistics.fmean(values), statistics.stdev(values)
            expected = (
                {"n": 50, "per_second": 1e9 / mean} if kind == "statistics" else {"n": 100, "p99": percentiles[98]}
            )
            expected |= {"mean": mean, "median": statistics.median(values), "sd": sd, "p95": percentiles[94]}
            expected |= {"min": min(values), "max": max(values), "half_width": 1.96 * sd / len(values) ** 0.5}
            assert stored == pytest.approx({"kind": kind, **own, **expected})


def test_batches_are_spread_over_launches_and_interleaved(four):
    batches = sorted(lines(four, "batch"), key=lambda batch: batch["turn"])
    assert set(Counter((*row_of(batch), batch["launch"]) for batch in batches).values()) == {5}
    assert all(14e6 < batch["ns"] < 29e6 for batch in batches)
    rounds = [tuple(batch["impl"] for batch in batches[i : i + 4]) for i in range(0, len(batches), 4)]
    assert all(len(set(order)) == 4 for order in rounds) and len(set(rounds)) == 24
    assert len(lines(four, "launch")) == 10 and min(row["warm_up"] for row in lines(four, "row")) >= 10
    assert {"cpu", "cpu_flags", "load"} <= four.plan["host"].keys()


def test_each_launch_is_a_process_and_all_libraries_sign_the_same_messages(four):
    messages = []
    for label in ("a", "twin"):
        asked = [line.split() for line in (four.out.parent / f"{label}.log").read_text().splitlines()]
        assert len({pid for pid, _, measure, _ in asked if measure == "time"}) == 10
        # Those of the warm-up are numbered far above the batches'.
        messages.append([k for _, op, measure, k in asked if (op, measure) == ("sign", "time") and int(k) < 2**50])
    assert messages[0] == messages[1] and len(set(messages[0])) == 50


def test_ratios_join_only_like_rows(four):
    found = defaultdict(list)
    for ratio in lines(four, "ratio"):
        assert ratio["low"] <= ratio["ratio"] <= ratio["high"]
        found[ratio["impl"], ratio["base"], ratio["of"], ratio["verdict"]].append(ratio["ratio"])
    assert found == {
        ("twin", "a", "library", "no difference shown"): pytest.approx([1] * 6),
        ("sm3", "a", "variant", "slower"): pytest.approx([1.5] * 6, rel=0.01),
        ("layer", "a", "library", "slower"): pytest.approx([1.1] * 6, rel=0.01),
        ("layer", "a", "wrapper", "slower"): pytest.approx([1.1] * 6, rel=0.01),
    }
    assert [(f["family"], f["n"], round(f["median"], 1)) for f in lines(four, "family")] == [
        ("ML-KEM", 3, 1.5),
        ("ML-DSA", 3, 1.5),
    ]
    wrappers = cells(four.stdout, "Wrappers")
    assert [float(row[6]) for row in wrappers] == pytest.approx([200] * 6, rel=0.1)
    assert [row[-1] for row in wrappers] == ["slower", "slower*", "slower*"] * 2


@pytest.mark.parametrize(
    ("fault", "broken"),
    [
        ("quick-error", "ML-KEM-512"),
        ("wrong-secret", "ML-KEM-512"),
        ("ignores-ciphertext", "ML-KEM-512"),
        ("always-true", "ML-DSA-44"),
        ("one-message", "ML-DSA-44"),
    ],
)
def test_what_fails_the_gate_is_not_timed(pqtrial, fault, broken):
    result = pqtrial.bundled("bench", *clockwork("x", fault=fault), *BRIEF)
    assert result.code == 1, result
    assert [record["set"] for record in result.having(suite="gate", outcome="FAIL")] == [broken]
    assert {batch["set"] for batch in lines(result, "batch")} == {"ML-KEM-512", "ML-DSA-44"} - {broken}


@pytest.mark.parametrize("fault", ["refuses-when-timed", "crashes-when-timed", "skips-when-timed"])
def test_a_call_that_goes_wrong_under_the_clock_loses_its_row(pqtrial, fault):
    result = pqtrial.bundled("bench", *clockwork("x", fault=fault), "--set=ML-KEM-512", "--verbose", *BRIEF)
    assert result.code == 1, result
    assert {batch["op"] for batch in lines(result, "batch")} == {"keygen", "encaps"}
    assert [row[:4] for row in cells(result.stdout, "Not timed")] == [["ML-KEM-512", "decaps", "x", "FAIL"]]


def test_a_benchmark_with_no_timing_is_no_success(pqtrial):
    result = pqtrial.bundled("bench", *clockwork("x", fault="cannot-be-timed"), *BRIEF)
    assert result.code == 3 and "it has no clock" in result.stdout, result


def test_a_slow_operation_gets_a_stated_reduced_n(pqtrial):
    result = pqtrial.bundled("bench", *clockwork("x", cost=1_100_000), *clockwork("y"), "--set=ML-KEM-512", "--verbose")
    assert [(row[3], row[10]) for row in cells(result.stdout, "Batches") if row[2] == "x"] == [("4*", "-")] * 3
    assert [row[3:4] + row[5:7] for row in cells(result.stdout, "Single") if row[2] == "x"] == [["4", "-", "-"]] * 3
    assert {ratio["verdict"] for ratio in lines(result, "ratio")} == {"too few launches"}


def test_a_runtime_is_warmed_until_it_is_steady(pqtrial):
    result = pqtrial.bundled("bench", *clockwork("x", fault="jit", cost=100), "--set=ML-KEM-512", "--batches=10")
    assert [row["max"] for row in lines(result, "statistics")] == pytest.approx([100_000] * 3, rel=0.03)


@pytest.mark.parametrize("option", ["--launches=0", "--launches=51", "--batches=1", "--batch-ms=0", "--budget=nan"])
def test_an_impossible_method_is_refused(pqtrial, option):
    result = pqtrial.bundled("bench", *clockwork("x"), option)
    assert result.code == 2 and option.partition("=")[0] in result.stderr and not result.out.exists()


def test_a_terminal_sees_progress(tmp_path):
    screen, terminal = pty.openpty()
    command = [PROGRAM, "bench", "--impl=reference", "--set=ML-KEM-512", "--batches=10", "--out", tmp_path / "out"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    os.close(terminal)
    assert re.search(r"\d+%  launch \d+ of 10 · ML-KEM-512", os.read(screen, 4096).decode(errors="replace"))
    os.close(screen)


@pytest.mark.parametrize(
    ("pattern", "replacement", "complaint"),
    [
        (r'("kind":"batch".*"ns":)', r"\g<1>1", "but the observations give"),
        (r'.*"kind":"batch".*\n', "", "but the observations give"),
        (r'("kind":"laps".*\[)', r"\g<1>1", "but the observations give"),
        (r'("kind":"statistics".*"median":)', r"\g<1>1", '"median" is'),
        (r'("kind":"statistics")', r'\1,"p99":1', "figures that the observations do not give"),
        ('"verdict":"no difference shown"', '"verdict":"faster"', '"verdict" is'),
        (r'.*"kind":"family".*\n\Z', "", "lacks the family"),
        (r'"calls":\d+', '"calls":0', '"calls" is 0'),
        (r'(.*"kind":"row".*\n)', r"\1\1", "twice"),
        (r"(?s)(.*)", lambda m: m[1].replace("ML-KEM-512", "ML-KEM-768"), "passed no gate"),
    ],
)
def test_verify_computes_the_statistics_again(pqtrial, four, tmp_path, pattern, replacement, complaint):
    assert pqtrial("verify", four.out).code == 0
    copy = forged(four.out, tmp_path / "b", "measurements.jsonl", lambda t: re.sub(pattern, replacement, t, count=1))
    result = pqtrial("verify", copy)
    assert result.code == 1 and complaint in result.stdout, result


def test_diff_gates_on_the_threshold(pqtrial, four):
    later = pqtrial.bundled("bench", *clockwork("twin", cost=1000), *clockwork("a", cost=2300), "--batches=10")
    result = pqtrial("diff", four.out, later.out)
    assert result.code == 1 and "6 regressions past 10% in 12 rows" in result.stdout, result
    rows = cells(result.stdout, "Change")
    assert {row[2] for row in rows if row[7] == "LOST"} == {"sm3", "layer"}
    for row in (row for row in rows if row[7] != "LOST"):
        change, verdict = {"a": (15, "REGRESSION"), "twin": (-50, "faster")}[row[2]]
        assert float(row[5].rstrip("%")) == pytest.approx(change, abs=2) and row[7] == verdict
    tolerant = pqtrial("diff", four.out, later.out, "--threshold=20")
    assert tolerant.code == 1 and "12 rows no longer timed, and 0 regressions past 20% in 12 rows" in tolerant.stdout
    assert pqtrial("diff", later.out, four.out, "--threshold=150").code == 0
    assert pqtrial("diff", four.out, four.out, "--threshold=0").code == 0


def test_diff_fails_a_row_that_broke_and_needs_a_common_label(pqtrial, four):
    broken = pqtrial.bundled("bench", *clockwork("a", fault="always-true"), *BRIEF)
    result = pqtrial("diff", four.out, broken.out)
    assert result.code == 1 and "3 rows lost to a FAIL" in result.stdout, result
    result = pqtrial("diff", four.out, pqtrial.bundled("bench", *clockwork("other"), *BRIEF).out)
    assert result.code == 3 and "pair by label" in result.stderr, result


def test_diff_does_not_gate_across_hosts(pqtrial, four, tmp_path):
    elsewhere = forged(four.out, tmp_path / "b", "plan.json", lambda text: text.replace('"cpu": "', '"cpu": "other '))
    result = pqtrial("diff", four.out, elsewhere)
    assert result.code == 2 and "different hosts" in result.stderr and "Passed" not in result.stdout, result


def test_a_workload_is_counts_times_means_and_sizes(pqtrial, four):
    mean = {row_of(line): line["mean"] for line in lines(four, "statistics")}
    mix = "ML-KEM-512:decaps=1e6,ML-KEM-512:ct=1e6,ML-DSA-44:sign=500,ML-DSA-44:pk=2"
    rows = cells(pqtrial("estimate", four.out, "--mix", mix, "--protocol-bytes=7").stdout, "Workload")
    seconds = (1e6 * mean["a", "ML-KEM-512", "decaps"] + 500 * mean["a", "ML-DSA-44", "sign"]) / 1e9
    assert len(rows) == 4 and [*rows[0][:3], rows[0][4]] == ["a", "as in the mix", f"{seconds:.2f} s", "40,000,067"]
    rows = cells(pqtrial("estimate", four.out, "--mix=keygen=1,sig=10").stdout, "Workload")
    assert {(row[1], row[4]) for row in rows} == {("ML-DSA-44", "320")}


@pytest.mark.parametrize(
    "mix",
    [
        *("decaps=1,000", "fly=1", "sign=-1", "ML-KEM-512:sign=1", "X:sign=1", "ML-DSA-44:sign=1,pk=1", "sign=1,ct=1"),
        *("sign=1/week", "sign=/s", "sign=1/", "sign=1/s,verify=1"),
    ],
)
def test_a_wrong_mix_is_explained(pqtrial, four, mix):
    result = pqtrial("estimate", four.out, "--mix", mix)
    assert result.code == 2 and "--mix" in result.stderr, result


def test_estimate_with_no_bundle_leaves_every_question_open(pqtrial):
    text = pqtrial("estimate", "--set=ML-DSA-44,RSA-2048-PSS", "--allowance=500").stdout
    assert cells(text, "Sizes") == [["ML-DSA-44", "theoretical", "1,312", "2,560", "2,420", "3,732"]]
    assert cells(text, "Self-signed") == [["ML-DSA-44", "estimated", "pk + sig + 500", "4,232"]]
    assert [(row[0], row[-1]) for row in cells(text, "Claimed NIST")] == [("ML-DSA-44", "2")]
    assert [(row[0], row[-1]) for row in cells(text, "Estimated bits")] == [("RSA-2048-PSS", "112")]
    parts = text.split("Deployment checklist")[1].split("\n\n")[1:]
    assert [part.partition(":")[0] for part in parts] == ["Computation", "Storage", "Time", "Network", "Deployment"]
    assert all("  OPEN " in part and "  shown " not in part for part in parts)


def test_the_checklist_draws_on_every_bundle(pqtrial, four):
    options = ("--impl=one=reference", "--impl=two=reference", "--suite=interop", "--set=ML-KEM-512", "--cases=3")
    text = pqtrial("estimate", four.out, pqtrial.run(*options).out).stdout
    assert re.search(r"shown .*reference.*interop \d+ of \d+", text)
    assert re.search(r"OPEN .*reference.*no evidence of vectors, replay", text)
    assert re.search(r"OPEN .*clockwork 1: no evidence of vectors, interop, replay", text)
    assert "the variant SM3" in text


@pytest.mark.parametrize(
    "content",
    [
        'set,operation,mean_ms,source\nML-KEM-512,decaps,0.5,"A, B"\n',
        "\ufeffTitle\r\n\r\nSource;Set;Operation;Mean (ms)\r\nA, B; ml-kem-512 ;Decapsulate;5e-1\r\n;;;\r\n",
    ],
)
def test_published_figures_stand_beside_ours(pqtrial, four, tmp_path, content):
    (tmp_path / "p.csv").write_bytes(content.encode())
    rows = cells(pqtrial("estimate", four.out, "--published=p.csv").stdout, "Beside published")
    assert [(*row[2:4], row[5], round(float(row[6]), 1)) for row in rows] == [
        ("A, B", "a", "500.0", 4),
        ("A, B", "twin", "500.0", 4),
        ("A, B", "layer", "500.0", 4.4),
    ]


@pytest.mark.parametrize(
    "row", ["Kyber,sign,1,s", "ML-DSA-44,fly,1,s", "ML-DSA-44,sign,1,5,s", 'ML-DSA-44,sign,"1,5",s']
)
def test_a_wrong_published_figure_names_its_line(pqtrial, four, tmp_path, row):
    (tmp_path / "p.csv").write_text(f"set,operation,mean_ms,source\n{row}\n")
    result = pqtrial("estimate", four.out, "--published=p.csv")
    assert result.code == 2 and "p.csv, line 2: " in result.stderr, result


@pytest.mark.peers
def test_one_command_gives_every_table_for_the_selected_sets(pqtrial, peers):
    names = ("liboqs", "pqmagic", "pqmagic-sm3", "openssl")
    peers(*names)
    impls = [f"--impl={name}" for name in names]
    result = pqtrial.bundled("bench", *impls, "--profile=selected", "--published", PUBLISHED, "--verbose", *BRIEF)
    assert result.code == 0, result
    gates = result.having(suite="gate", outcome="PASS")
    assert len([g for g in gates if g["impls"] != ["openssl"] and re.match("ML-|Aigis", g["set"])]) == 32
    assert len(lines(result, "statistics")) == 3 * len(gates) == 156
    assert all("heap" in row and row["stack"] > 0 for row in lines(result, "row"))

    text = result.stdout
    kems = {(row[0], row[1]): row[6:8] for row in cells(text, "Key encapsulation")}
    assert kems["Classic-McEliece-348864", "liboqs"] == ["261,120", "96"]
    assert kems["Aigis-Enc-2", "pqmagic"] == ["896", "992"]
    assert len({name for name, _ in kems}) == 14 and len({row[0] for row in cells(text, "Signatures")}) == 13
    assert Counter(row[2] for row in cells(text, "Libraries compared")) == {"pqmagic": 18, "openssl": 18}
    assert len(cells(text, "Variants against")) == 39
    assert [row[0] for row in cells(text, "Variants' ratios")] == ["ML-KEM", "ML-DSA", "Aigis-Enc", "Aigis-Sig"]
    certificates = {(row[0], row[1]): int(row[3].replace(",", "")) for row in cells(text, "Self-signed")}
    assert certificates["ML-DSA-65", "estimated"] == 5561 and certificates["ML-DSA-65", "measured"] > 1952 + 3309
    assert certificates["RSA-2048-PSS", "measured"] > 2 * 256
    assert len(cells(text, "Beside published")) == 18
    assert len(cells(text, "Claimed NIST")) + len(cells(text, "Estimated bits")) == 27


@pytest.mark.peers
@pytest.mark.parametrize("name", ["rustcrypto", "go", "noble", "bouncycastle", "python"])
def test_every_language_is_timed(pqtrial, peers, name):
    peers(name)
    result = pqtrial.bundled("bench", "--impl", name, "--set=ML-KEM-768,ML-DSA-44", *BRIEF)
    assert result.code == 0, result
    assert len(lines(result, "statistics")) == 6 and all(row["n"] >= 2 for row in lines(result, "latency"))
