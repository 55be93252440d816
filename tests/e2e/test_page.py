"""The page, as a reader meets it in a browser."""

import base64
import json
import os
import re
import shutil
import subprocess
import zlib

import pytest
from answers import planted
from browser import Browser
from conftest import PROGRAM, broken
from key_files import Key, write
from report_runs import MARKUP, SMALL, odd_run, report, timed_run
from test_origin import key_pair

FOCUS = "document.activeElement"
# The exchange of ML-DSA-65 from `good` to `strict`.
CELL = "table[data-name=ML-DSA-65] tr:has(> [scope=row][data-name=good]) td:nth-child(4)"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.close()


@pytest.fixture(autouse=True)
def no_script_fails(browser):
    yield
    assert browser.seen("Log.entryAdded") + browser.seen("Runtime.exceptionThrown") == []


@pytest.fixture(scope="module")
def mixed(module_pqtrial):
    """One library is right, one accepts every signature, one refuses those with a context, and one cannot sign."""
    impls = [
        "good=reference",
        broken("always-true", label="lax"),
        planted("verify", "refuses-contexts", label="strict"),
    ]
    impls.append(planted("sign", "unsupported", label="mute"))
    options = ("--profile", "quick", "--suite", "interop,mutation", "--set", "ML-KEM-512,ML-DSA-44,ML-DSA-65")
    return module_pqtrial.run(*(word for impl in impls for word in ("--impl", impl)), *options)


@pytest.fixture(scope="module")
def summary(module_pqtrial, mixed):
    return json.loads(report(module_pqtrial, mixed, "json"))


@pytest.fixture(scope="module")
def crowded(module_pqtrial):
    impls = [broken("always-true"), *(f"library-{number}=reference" for number in range(14))]
    return module_pqtrial.run(*(word for impl in impls for word in ("--impl", impl)), *SMALL[:-1], 1, "--jobs", 1)


@pytest.fixture(scope="module")
def compared(module_pqtrial):
    """No case fails: the new side says that it does not support what the old one stored."""
    new = planted("verify", "unsupported-on-long", label="new")
    return module_pqtrial.bundled(
        "compare", "old=reference", new, "--profile", "quick", "--set", "ML-KEM-512,ML-DSA-44"
    )


@pytest.fixture(scope="module")
def replayed(module_pqtrial):
    key = Key("ML-DSA-44")
    faulty = key.der("both").replace(key.seed, bytes(32))
    files = {"sound.der": key.der("seed"), "faulty.der": faulty, "ca.der": key.certificate(), "notes.txt": "hello"}
    return module_pqtrial.bundled("replay", write(module_pqtrial.folder / "files", files), "--impl", "reference")


@pytest.fixture(scope="module")
def timed(module_pqtrial):
    return timed_run(module_pqtrial)


def page(run):
    return run.out / "report.html"


def drawn(pqtrial, run, *options):
    path = pqtrial.folder / "drawn.html"
    path.write_text(report(pqtrial, run, "html", *options))
    return path


def finding_of(summary, label):
    return next(finding for finding in summary["findings"] if finding["id"].startswith(f"{label}/"))


def findings_shown(browser):
    return browser("[...document.querySelectorAll('article')].filter(e => e.checkVisibility()).map(e => e.id)")


def in_sight(browser, selector):
    box = browser(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")
    return 0 <= box["top"] < box["bottom"] <= browser("innerHeight")


def test_each_library_has_its_verdict_and_each_finding_its_impact(browser, mixed, summary):
    browser.open(page(mixed))
    verdicts = dict(zip(browser.shown(".verdicts th b"), browser.shown(".verdicts td > .badge"), strict=True))
    assert verdicts == {"lax": "FAILED", "strict": "FAILED", "mute": "unclear", "good": "passed"}
    assert list(verdicts)[2:] == ["mute", "good"]
    assert "signing" in browser.shown(".untested")[2]
    assert "SLH-DSA" in browser.shown(".scope dd")[0]
    assert findings_shown(browser) == [f"finding/{finding['id']}" for finding in summary["findings"]]
    assert browser.shown("article .badge") == [finding["severity"] for finding in summary["findings"]]
    impact = browser.shown("article[id^='finding/lax/'] .impact")[0]
    assert "attacker" in impact and finding_of(summary, "lax")["consequence"] in impact


def test_fifteen_verdicts_and_what_was_not_tested_fit_the_first_screen(browser, crowded):
    browser.open(page(crowded))
    assert browser.shown(".verdicts td > .badge") == ["FAILED"] + ["passed"] * 14
    assert in_sight(browser, "h1") and in_sight(browser, ".verdicts") and in_sight(browser, ".scope")


def test_a_cell_says_why_and_who_and_leads_to_its_finding(browser, mixed, summary):
    finding = finding_of(summary, "strict")
    browser.open(page(mixed))
    browser.click(CELL)
    (cause,) = browser.shown("dialog .cause")
    failed = mixed.having(outcome="FAIL", set="ML-DSA-65", impls=["good", "strict"])
    assert finding["title"] in cause and re.search(rf"{len(failed)} cases? here. At fault: strict\.", cause)
    assert failed[0]["id"] in browser.shown("dialog")[0]
    browser.click("dialog .cause a")
    assert browser.shown("dialog") == [] and in_sight(browser, "article.here h3")
    assert browser("location.hash") == f"#finding/{finding['id']}"
    browser.back()
    assert browser.shown("dialog .cause") == [cause]


def test_a_cell_with_no_result_says_why(browser, mixed):
    browser.open(page(mixed), "#cell/ML-DSA-44/mute/good")
    assert "did not apply. mute: not today" in browser.shown("dialog")[0]
    browser.open(page(mixed), "#cell/ML-KEM-512/mute/good")
    assert "not today" not in browser.shown("dialog")[0]


def test_filters_and_cells_survive_reload_and_back(browser, mixed):
    def state():
        values = browser("[...new FormData(document.forms.filters)]")
        return browser("location.hash"), values, findings_shown(browser), browser.shown("caption, dialog h2")

    browser.open(page(mixed))
    states = [state()]
    browser.click("a[data-library=strict]")
    states.append(state())
    browser.click("[name=search]")
    browser.press(*"dsa 65")
    states.append(state())
    browser.click("[name=only]")
    states.append(state())
    browser.click(CELL)
    states.append(state())
    assert states[-1][0] == "#cell/ML-DSA-65/good/strict&library=strict&search=dsa%2065&only=findings"
    assert "ML-DSA-65: good → strict" in states[-1][-1]
    browser.press("Escape")
    browser.wait_for("!location.hash.includes('cell')")
    browser.back()
    for expected in reversed(states):
        assert state() == expected
        browser.reload()
        assert state() == expected
        if expected != states[0]:
            browser.back()


def test_a_findings_address_shows_it_whatever_the_filters(browser, mixed, summary):
    place = f"finding/{finding_of(summary, 'strict')['id']}"
    browser.open(page(mixed), f"#{place}&library=good")
    assert findings_shown(browser) == [place] and in_sight(browser, "article.here h3")


@pytest.mark.parametrize(
    ("address", "labels"),
    [
        ("search=ML-DSA-65", {"lax", "strict"}),
        ("search=ml-kem-512", set()),
        ("search=ACCEPTS%20ml-dsa-65%20lax", {"lax"}),
        ("set=ML-DSA-44", {"lax", "strict"}),
        ("set=ML-KEM-512", set()),
        ("library=strict", {"strict"}),
        ("library=good", set()),
    ],
)
def test_filters_narrow_the_findings(browser, mixed, address, labels):
    browser.open(page(mixed), f"#{address}")
    assert {place.split("/")[1] for place in findings_shown(browser)} == labels
    assert bool(browser.shown("#findings .nothing")) == (not labels)


def test_filters_narrow_the_maps(browser, mixed):
    for address, names in {"set=ML-DSA-44": ["ML-DSA-44"], "search=kem-512": ["ML-KEM-512"]}.items():
        browser.open(page(mixed), f"#{address}")
        assert browser.shown("figure.f caption") == names
    browser.open(page(mixed), "#only=findings")
    assert browser.shown("figure.f caption") == ["All sets", "ML-DSA-44", "ML-DSA-65"]


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("search=lax%20xyzzy", "Nothing matches."),
        ("library=nobody", "This page has no library nobody."),
        ("finding/good/ML-DSA/mended", "This page has no finding/good/ML-DSA/mended."),
        ("cell/%E0<b>", "This page has no cell/%E0%3Cb%3E."),
    ],
)
def test_an_empty_result_says_so(browser, mixed, summary, address, status):
    browser.open(page(mixed), f"#{address}")
    assert browser.shown("[role=status]") == [status]
    browser.click("#status button")
    assert browser.shown("[role=status]") == [] and len(findings_shown(browser)) == len(summary["findings"])


def test_a_map_is_one_tab_stop_with_arrow_keys(browser, mixed):
    def focus():
        return browser(f"[{FOCUS}.closest('table').dataset.name, {FOCUS}.parentElement.rowIndex, {FOCUS}.cellIndex]")

    browser.open(page(mixed))
    browser("document.querySelector('[data-c]').focus()")
    assert focus() == ["all", 1, 2]
    for key, row, column in [
        ("ArrowUp", 1, 2),
        ("ArrowDown", 2, 2),
        ("Home", 2, 1),
        ("End", 2, 4),
        ("ArrowLeft", 2, 3),
    ]:
        browser.press(key)
        assert focus() == ["all", row, column]
    browser.press("Enter")
    assert browser.shown("dialog h2") == ["All sets: lax → strict"]
    browser.press("Escape")
    assert focus() == ["all", 2, 3]
    for name in ("ML-KEM-512", "ML-DSA-44", "ML-DSA-65", "mutation"):
        browser.press("Tab")
        assert focus()[0] == name


def test_one_click_copies_a_command_that_needs_no_bundle(browser, mixed, summary, tmp_path):
    browser.open(page(mixed))
    browser.call("Emulation.setFocusEmulationEnabled", enabled=True)
    browser.call("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
    browser.click("article[id^='finding/lax/'] .rerun button")
    browser.wait_for("[...document.querySelectorAll('button')].some(button => button.textContent === 'Copied')")
    command = browser("navigator.clipboard.readText()")
    environment = {**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    again = subprocess.run(["sh", "-c", f"{command} --out again"], cwd=tmp_path, env=environment, check=False)
    (record,) = map(json.loads, (tmp_path / "again/records.jsonl").read_text().splitlines())
    assert (again.returncode, record["id"], record["outcome"]) == (1, finding_of(summary, "lax")["example"], "FAIL")


def test_a_comparison_says_what_the_terminal_does_and_no_broken_set_is_green(browser, compared):
    browser.open(page(compared))
    shown = "".join(browser.shown("#comparison")[0].split())
    lines = compared.stdout.partition("Each by itself")[0].splitlines()[1:]
    assert len(lines) > 8
    assert [line for line in lines if "".join(line.split()).rstrip(":") not in shown] == []
    assert compared.having(outcome="FAIL") == [] and browser.shown("#comparison td.fail") == ["BREAKS"]
    assert browser.shown("table[data-name=ML-KEM-512] td.fail") == []
    browser.click("table[data-name=ML-DSA-44] td.fail")
    assert browser.shown("dialog h2") == ["ML-DSA-44: old → new"]
    assert "new cannot use" in browser.shown("dialog .cause")[0]


def test_a_replay_says_which_files_cannot_be_used_and_why(browser, replayed):
    browser.open(page(replayed))
    assert browser.shown(".headlines") == ["cannot use 1 file"]
    row, *others = browser.shown(".files tbody tr")
    assert len(others) == 2 and all("works" in other for other in others)
    assert row.startswith("faulty.der") and "its seed does not give its expanded key" in row
    assert "Passed over: 1 unrelated file." in browser.shown("#replay p")
    (dates,) = re.findall("Dates are.*", replayed.stdout)
    assert dates in browser.shown("#replay p")
    assert browser.shown("td.ok") == [] and "faulty.der" in browser("document.querySelector('td.fail').dataset.why")


def test_known_new_and_gone_findings(pqtrial, browser, mixed):
    lines = report(pqtrial, mixed, "expect").splitlines()
    new = [line for line in lines if line.startswith('"strict/')]
    kept = [line for line in lines if line.startswith('"lax/')]
    (pqtrial.folder / "known.toml").write_text("\n".join([*kept, kept[0].replace('"lax/', '"good/', 1)]))
    browser.open(drawn(pqtrial, mixed, "--expect", "known.toml"))
    assert browser.shown("#expected code") == [*new, kept[0].split('"')[1].replace("lax/", "good/")]
    assert browser.shown(".verdicts tr:has([data-library=lax]) td > .badge") == ["known"]
    assert len([text for text in browser.shown("article dt") if text == "Known"]) == len(kept)


def test_only_a_checked_signature_is_shown_as_signed(pqtrial, browser, mixed, tmp_path):
    def shown(*options):
        (tmp_path / "drawn.html").write_text(pqtrial("report", bundle, *options).stdout)
        browser.open(tmp_path / "drawn.html")
        return browser.shown(".brand a")[0], browser.shown("#signature b"), browser.shown("#signature p code")

    def refused(key):
        result = pqtrial("report", bundle, "--key", key)
        return (result.code, result.stdout) == (1, "")

    bundle = shutil.copytree(mixed.out, tmp_path / "bundle")
    private, public = key_pair(tmp_path, "signer")
    assert shown() == ("no signature when drawn", [], []) and refused(public)
    (key_id,) = re.findall("[0-9a-f]{64}", pqtrial("sign", bundle, "--key", private).stdout)
    assert shown() == ("signature not checked", ["Not checked:"], [key_id])
    assert shown("--key", public) == (f"signed by key {key_id[:12]}", ["Signed"], [key_id])
    assert refused(key_pair(tmp_path, "other")[1])
    assert pqtrial("report", bundle, "--key", "").code == 2

    envelope = json.loads((bundle / "signature.dsse.json").read_text())
    envelope["signatures"][0]["sig"] = base64.b64encode(bytes(64)).decode()
    (bundle / "signature.dsse.json").write_text(json.dumps(envelope))
    assert refused(public)
    (bundle / "signature.dsse.json").write_text("{")
    assert shown() == ("signature not checked", ["Not checked:"], [])


def test_the_page_explains_the_words_of_its_badges_and_tables(browser, mixed):
    browser.open(page(mixed))
    used = {
        *browser.shown(".badge"),
        *browser.shown("#results thead th")[2:],
        *(r.get("class", "PASS") for r in mixed.records),
    }
    assert {"FAILED", "high", "LENIENT", "ACCEPTED_INVALID"} <= used <= set(browser.shown("#terms dt"))


def test_it_reads_without_script(browser, mixed, summary):
    place = f"finding/{summary['findings'][-1]['id']}"
    browser.call("Emulation.setScriptExecutionDisabled", value=True)
    try:
        browser.open(page(mixed), f"#{place}")
        assert browser("document.querySelector(':target').id") == place
        assert browser.shown("form, button") == [] and browser.shown("td.fail") and browser.shown(".rerun code")
        links = "[...document.querySelectorAll('a')].map(link => link.getAttribute('href'))"
        assert browser(f"{links}.filter(href => !document.getElementById(href.slice(1)))") == []
    finally:
        browser.call("Emulation.setScriptExecutionDisabled", value=False)


def test_odd_text_stays_text_and_has_an_address(pqtrial, browser):
    browser.open(page(odd_run(pqtrial)))
    assert len(browser.seen("Network.requestWillBeSent")) == 1
    assert MARKUP in browser.shown("#uncovered")[0]
    browser.click("a[data-library]")
    browser.click("td.fail")
    browser.reload()
    assert "+<b>\\x1b[1m|*x*" in browser.shown("dialog h2")[0]
    assert browser("document.forms.filters.library.selectedIndex") == 1
    browser.click("dialog .cause a")
    assert len(browser.shown("article.here")) == 1
    assert browser("[document.images.length, document.scripts.length]") == [0, 1]


@pytest.mark.parametrize("name", ["mixed", "crowded", "compared", "replayed", "timed"])
def test_it_reads_on_a_phone(request, browser, name):
    browser.open(page(request.getfixturevalue(name)), width=390, height=844)
    browser("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert browser("document.documentElement.scrollWidth") <= 390
    # Only maps and tables of figures may scroll sideways, each in its own box.
    prose = "[...document.querySelectorAll('h1, .verdicts tbody tr > *, article dd, li, select')]"
    assert browser(f"{prose}.filter(e => e.getBoundingClientRect().right > 390).length") == 0
    browser.click("[data-c]")
    assert browser("(box => box.open && box.scrollWidth <= box.clientWidth)(document.querySelector('dialog'))")


def printed_sizes(pdf):
    """The size of each run of text, in points: its font's size, times the scales that are in force there."""
    sizes = set()
    for stream in re.findall(rb"FlateDecode[^>]*>> stream\n(.*?)\nendstream", pdf, re.DOTALL):
        scales = [1.0]
        for *operands, operator in filter(None, map(bytes.split, zlib.decompress(stream).splitlines())):
            if operator == b"q" and not operands:
                scales.append(scales[-1])
            elif operator == b"Q" and not operands and len(scales) > 1:
                scales.pop()
            elif operator == b"cm" and len(operands) == 6:
                scales[-1] *= abs(complex(*map(float, operands[:2])))
            elif operator == b"Tf":
                sizes.add(round(float(operands[-1]) * scales[-1], 1))
    return sizes


@pytest.mark.parametrize("name", ["crowded", "compared", "timed"])
def test_it_prints_at_nine_points_or_more(request, browser, name):
    browser.open(page(request.getfixturevalue(name)))
    pdf = browser.call("Page.printToPDF", paperWidth=8.27, paperHeight=11.69, preferCSSPageSize=True)["data"]
    assert 9 <= min(printed_sizes(base64.b64decode(pdf))) < 10


def test_a_benchmark_leads_with_the_terminals_ranking(browser, timed):
    browser.open(page(timed))
    rows = browser("[...document.querySelectorAll('#ranking tbody tr')].map(row => row.innerText)")
    printed = [line.split() for line in timed.stdout.splitlines() if line.startswith("ML-KEM-512")]
    assert [row.split() for row in rows] == printed and len(rows) == 2
    assert in_sight(browser, "#ranking table")


def test_a_benchmarks_dots_lie_on_a_logarithmic_axis(pqtrial, browser, timed):
    browser.open(page(timed))
    means = [row["time_ns"]["mean"] for row in json.loads(report(pqtrial, timed, "json"))["timings"]]
    plot = "document.querySelector('.plot')"
    places = browser(f"[...{plot}.querySelectorAll('.m')].map(mark => parseFloat(mark.style.left))")
    ticks = browser(f"[...{plot}.querySelectorAll('thead span')].map(tick => tick.textContent.split(' '))")
    low, high = (
        float(number) * {"ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9}[unit] for number, unit in (ticks[0], ticks[-1])
    )
    assert [low * (high / low) ** (place / 100) for place in places] == pytest.approx(means, rel=0.01)
