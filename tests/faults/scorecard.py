"""Tries every planted fault on every suite, and writes docs/scorecard.md: scorecard.py BUILD NIST_VECTORS"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from plant import Fault, load_faults

PAGE = Path(__file__).resolve().parents[2] / "docs" / "scorecard.md"
SUITES = ("interop", "mutation", "edge")
HEADINGS = {"ml_kem": "ML-KEM", "ml_dsa": "ML-DSA", "slh_dsa": "SLH-DSA", "x_wing": "X-Wing", "behaviour": "Behaviour"}

INTRODUCTION = """\
# Scorecard

<!-- Written by tests/faults/scorecard.py. -->

{total} single faults are planted in a test-only copy of the reference, to measure what the suites catch. A model chose
them from the standards and from the kinds of defect that real libraries have had. The suites were written and extended
with these faults in view, so the table guards against regressions, and **overstates how many unknown faults would be
caught**.

| Caught by | Faults | Share |
|---|---:|---:|
{summary}

Each fault runs under the `standard` profile and the default seed, on the one set that its row names, with no vector
files. A cell says `FAIL`, or `LENIENT` where the standard lets the check happen elsewhere and only `--strict` fails.
**Finding** has the cause of each finding that the run [reports](findings.md).

**NIST** is `run --suite vectors` on the ACVP files of `{vectors}`, for all three sets of ML-KEM or ML-DSA. It
leaves out SLH-DSA, whose signing and verification files are not in that folder, and X-Wing, for which NIST has none.

No fault is planted that only an infeasible input would show, and none in timing, key encodings or certificates.

```sh
cmake --build build --target faulty-reference
python3 tests/faults/scorecard.py build PATH/TO/ACVP/FILES
```

`tests/e2e/test_faults.py` fails on any other finding. [Contributing](../CONTRIBUTING.md) says how to add one.
"""


def fault_options(build: Path, fault: str) -> list[str]:
    return ["--impl", f"faulty=exec:{build / 'faulty-reference'}", "--env", f"faulty=PQTRIAL_FAULT={fault}"]


def finding_ids(build: Path, bundle: Path | str) -> list[str]:
    command = [str(build / "pqtrial"), "report", str(bundle), "--format", "json"]
    return [
        each["id"] for each in json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["findings"]
    ]


def trial(build: Path, fault: Fault, *options: str) -> tuple[dict[str, str], list[str]]:
    """The gravest outcome in each suite that saw the fault, and the ids of the findings."""
    with tempfile.TemporaryDirectory() as folder:
        command = [str(build / "pqtrial"), "run", *fault_options(build, fault.id), "--keep", "findings", *options]
        run = subprocess.run([*command, "--jobs", "1", "--out", folder], capture_output=True, text=True, check=False)
        if run.returncode not in (0, 1, 3):
            sys.exit(f"{fault.id}: {run.stderr}")
        records = map(json.loads, Path(folder, "records.jsonl").read_bytes().splitlines())
        seen = sorted({(record["outcome"], record["suite"]) for record in records}, reverse=True)
        return {suite: outcome for outcome, suite in seen}, finding_ids(build, folder)


def score(build: Path, vectors: Path, fault: Fault) -> dict[str, str]:
    caught, findings = trial(build, fault, "--set", fault.set)
    if not fault.gives_exactly(findings):
        sys.exit(f"{fault.id}: its findings are {findings}, not {fault.causes}")
    finding = ", ".join(f"`{cause}`" for cause in fault.causes)
    row = {suite: caught.get(suite, "") for suite in SUITES} | {"Finding": finding, "NIST": "not run"}
    if fault.set.startswith("ML-"):
        family = fault.set.rpartition("-")[0]
        caught, _ = trial(build, fault, "--set", family, "--suite", "vectors", "--vectors", str(vectors))
        row["NIST"] = caught.get("vectors", "")
    print(fault.id, row, file=sys.stderr)
    return row


def summary_line(title: str, caught: list[bool]) -> str:
    return f"| {title} | {sum(caught)} of {len(caught)} | {sum(caught) / len(caught):.0%} |"


def main(build: Path, vectors: Path) -> None:
    faults = load_faults()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = list(pool.map(lambda fault: score(build, vectors, fault), faults))
    summary = [summary_line("`standard`, with no vector files", [any(row[s] for s in SUITES) for row in rows])]
    summary += [summary_line(f"`{suite}` alone", [bool(row[suite]) for row in rows]) for suite in SUITES]
    summary += [summary_line("NIST's vectors", [bool(row["NIST"]) for row in rows if row["NIST"] != "not run"])]
    summary += [summary_line("`standard`, as exactly one finding", [len(fault.causes) == 1 for fault in faults])]
    lines = [INTRODUCTION.format(total=len(faults), summary="\n".join(summary), vectors=vectors.name).rstrip()]
    for table, heading in HEADINGS.items():
        lines += ["", f"## {heading}", "", f"| Fault | What goes wrong | Breaks | Set | {' | '.join(rows[0])} |"]
        lines.append("|---" * (4 + len(rows[0])) + "|")
        for fault, row in zip(faults, rows, strict=True):
            if fault.table == table:
                cells = [f"`{fault.id}`", fault.what, fault.site["clause"], fault.set, *row.values()]
                lines.append(f"| {' | '.join(cells)} |")
    PAGE.write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
