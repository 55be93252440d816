#!/usr/bin/env python3
"""Prints docs/coverage.md from what the workers in a bundle declared: coverage.py BUNDLE."""

import json
import sys
from pathlib import Path
from typing import Any

KEYS = "keygen-seed keygen-random key-expanded key-seed"
SIGNING = "pure context prehash internal deterministic hedged"
CHECKS = "check-pk check-sk spki pkcs8"
FAMILIES = {
    "ML-KEM": (3, f"{KEYS} encaps-given encaps-random {CHECKS}".split()),
    "ML-DSA": (3, f"{KEYS} {SIGNING} mu {CHECKS} x509-issue x509-verify".split()),
    "SLH-DSA": (12, f"keygen-seed keygen-random key-expanded {SIGNING} {CHECKS} x509-issue x509-verify".split()),
    "X-Wing": (1, ["keygen-seed", "keygen-random", "key-expanded", "encaps-given", "encaps-random", "check-pk"]),
}
HEAD = """# Coverage

What each peer's worker declares at its pinned release. The features are [the protocol's](protocol.md#hello), and a
number is the reason for a gap. This page is made by `scripts/coverage.py`, and a test keeps it current."""


def row(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"


def section(family: str, implementations: list[dict[str, Any]]) -> list[str]:
    total, features = FAMILIES[family]
    reasons: list[str] = []

    def gap(impl: dict[str, Any], *subjects: str) -> str:
        reason = next((impl["cannot"][subject] for subject in subjects if subject in impl["cannot"]), None)
        if reason is None:
            raise SystemExit(f"{impl['label']} gives no reason for lacking {subjects[0]}")
        if reason not in reasons:
            reasons.append(reason)
        return f"({reasons.index(reason) + 1})"

    lines = ["", f"## {family}", "", row("", "sets", *features), row(*["---"] * (len(features) + 2))]
    for impl in implementations:
        count = sum(name.startswith(family) for name in impl["sets"])
        absent = [subject for subject in impl["cannot"] if subject.startswith(f"{family}-")]
        sets = str(count) if count == total else f"{count} {gap(impl, family, *absent)}"
        can = impl["can"].get(family, [])
        cells = ["" if not count else "✓" if name in can else gap(impl, f"{family} {name}") for name in features]
        lines.append(row(impl["label"], sets, *cells))
    return [*lines, "", *(f"{number}. {reason}" for number, reason in enumerate(reasons, 1))]


def main() -> None:
    implementations = json.loads((Path(sys.argv[1]) / "plan.json").read_text())["implementations"]
    lines = [HEAD, "", row("Peer", "Release", "Lineage"), row(*["---"] * 3)]
    lines += [row(impl["label"], impl["build"]["release"], ", ".join(impl["lineage"])) for impl in implementations]
    for family in FAMILIES:
        lines += section(family, implementations)
    print("\n".join(lines))


if __name__ == "__main__":
    main()
