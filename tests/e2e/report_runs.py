"""Bundles that the tests of the page and of the other reports share."""

import shlex
import sys

from conftest import ROOT, SELECTED

SMALL = (*SELECTED, "--set", "ML-KEM-512,ML-DSA-44", "--cases", 3)
MARKUP = "<img src=x onerror=alert(1)></template><script>alert(1)</script>\"'&amp;{}"
ODD = f"=1+1,{MARKUP}|[a](b)**c**`d`]]>\x1b[31m\x9b\u202e\uffff\t\r\n# e"
ODD_ADAPTER = f"""
import pqtrial
class Odd(pqtrial.Adapter):
    library = version = {ODD!r}
    sets = ["ML-KEM-512", "ML-DSA-44"]
    can = dict.fromkeys(["ML-KEM", "ML-DSA"], "keygen-seed key-expanded encaps-given pure context deterministic")
    def keygen(self, r):
        raise (pqtrial.Unsupported if r.set == "ML-KEM-512" else pqtrial.Refused)({ODD!r})
pqtrial.serve(Odd)
"""


def odd_run(pqtrial):
    """Its label, library, seed and reasons are full of markup and control characters."""
    adapter = pqtrial.folder / "odd.py"
    adapter.write_text(ODD_ADAPTER)
    spec = f"+<b>\x1b[1m|*x*=exec:{shlex.join([sys.executable, str(adapter)])}"
    result = pqtrial.run("--impl", spec, *SMALL, "--seed", ODD, env={"PYTHONPATH": ROOT / "adapters/python"})
    assert result.code == 1, result
    return result


def timed_run(pqtrial):
    options = ("--set", "ML-KEM-512", "--launches", 2, "--batches", 4, "--batch-ms", 1)
    return pqtrial.bundled("bench", "--impl", "reference", "--impl", "<b>twin=reference", *options)


def report(pqtrial, run, form, *options):
    result = pqtrial("report", run.out, "--format", form, *options)
    assert result.code == 0, result
    return result.stdout
