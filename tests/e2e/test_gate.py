"""`--expect` and `pqtrial diff`, as a maintainer's CI uses them."""

import pytest
from conftest import SELECTED, broken

SMALL = (*SELECTED, "--cases", 3)
BOTH = ("--set", "ML-KEM-512,ML-DSA-44")
SOUND = "mine=reference"
FAULTY = broken("always-true", label="mine")


def trial(pqtrial, impl, *options, sets=BOTH):
    return pqtrial.run("--impl", impl, "--impl", "reference", *SMALL, *sets, *options)


@pytest.fixture(scope="module")
def sound(module_pqtrial):
    return trial(module_pqtrial, SOUND)


@pytest.fixture(scope="module")
def faulty(module_pqtrial):
    return trial(module_pqtrial, FAULTY)


@pytest.fixture
def known(pqtrial, faulty, tmp_path):
    path = tmp_path / "known.toml"
    path.write_text(pqtrial("report", faulty.out, "--format", "expect").stdout)
    return path


def test_a_known_finding_passes_but_stays_in_the_evidence(pqtrial, known):
    known.write_bytes(b"\xef\xbb\xbf" + known.read_bytes().replace(b"\n", b"\r\n"))
    result = trial(pqtrial, FAULTY, "--expect", known)
    assert result.code == 0, result
    assert "Known: mine accepts" in pqtrial("report", result.out, "--format", "text", "--expect", known).stdout
    assert result.having(outcome="FAIL")
    assert 'failures="0"' in pqtrial("report", result.out, "--format", "junit", "--expect", known).stdout


def test_a_new_finding_fails_and_gives_its_line(pqtrial, known):
    line = known.read_text().splitlines()[1]
    known.write_text("# None yet.\n")
    result = trial(pqtrial, FAULTY, "--expect", known)
    assert result.code == 1
    assert line in result.stdout


def test_a_finding_that_has_gone_fails(pqtrial, known):
    result = trial(pqtrial, SOUND, "--expect", known)
    assert result.code == 1
    assert "0 new, 1 gone" in result.stdout


def test_only_the_merge_of_shards_misses_a_finding(pqtrial, known):
    shards = [trial(pqtrial, SOUND, "--expect", known, "--shard", f"{i}/2") for i in (1, 2)]
    assert [shard.code for shard in shards] == [0, 0]
    assert pqtrial.bundled("merge", *(shard.out for shard in shards), "--expect", known).code == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [('"a/b" = " "', '"a/b" has no reason'), ("\nmine/ML-DSA/x", "line 2"), ('"a" = "1"\n"a" = "2"', "line 2")],
)
def test_a_bad_list_is_refused_before_any_work(pqtrial, known, text, message):
    known.write_text(text)
    result = trial(pqtrial, SOUND, "--expect", known)
    assert (result.code, result.out.exists()) == (2, False)
    assert message in result.stderr


def test_diff_fails_on_new_failures_and_not_on_old_ones_or_fixes(pqtrial, sound, faulty):
    count = len(faulty.having(outcome="FAIL"))
    worse, same, better = (
        pqtrial("diff", a.out, b.out) for a, b in [(sound, faulty), (faulty, faulty), (faulty, sound)]
    )
    assert (worse.code, same.code, better.code) == (1, 0, 0)
    assert f"{count} cases newly failing" in worse.stdout
    assert faulty.having(outcome="FAIL")[0]["id"] in worse.stdout
    assert f"{count} cases fixed" in better.stdout


@pytest.mark.parametrize("options", [(), ("--keep", "findings"), ("--seed", "another")])
def test_a_failure_that_is_no_longer_tried_is_lost_and_not_fixed(pqtrial, faulty, options):
    assert pqtrial("diff", faulty.out, trial(pqtrial, FAULTY, *options).out).code == 0
    fewer = trial(pqtrial, FAULTY, *options, sets=("--set", "ML-KEM-512"))
    result = pqtrial("diff", faulty.out, fewer.out)
    lost = [r for r in faulty.having(set="ML-DSA-44") if r["outcome"] != "NOT_APPLICABLE"]
    assert result.code == 1
    assert f"{len(lost)} cases of coverage lost" in result.stdout
    assert "Fixed" not in result.stdout
    assert pqtrial("diff", fewer.out, faulty.out).code == 1


def test_a_case_that_stops_applying_is_lost(pqtrial, sound):
    result = pqtrial("diff", sound.out, trial(pqtrial, broken("unsupported", label="mine")).out)
    assert result.code == 1
    assert "no longer applicable" in result.stdout
