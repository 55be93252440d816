"""Plants faults in a copy of the reference: plant.py OUTPUT SOURCE...

The output is one C++ file with all the sources and all the faults. $PQTRIAL_FAULT turns one on, or is "none".

The .toml files beside this one hold the faults. Each [[site]] is a place in one source:

    file      the source's name
    clause    what its faults break
    replace   an expression; a fault's code takes its place
    within    optional: longer text around `replace`, where that alone is ambiguous
    before    in place of `replace`: the start of a statement; a fault's code runs before it
    declare   optional: [start of a statement, a declaration to put before it]
    fault.ID  [the set to try it on, the cause in the id of the finding that `standard` must report, what goes wrong,
               C++ that may use planted.hpp]

A fault may give no other finding. For one that gives several, list their causes with spaces between.

Each text must occur exactly once, whatever its line breaks; otherwise this script fails, and the build with it.
"""

import re
import sys
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Fault:
    id: str
    table: str
    set: str
    causes: tuple[str, ...]
    what: str
    code: str
    site: dict[str, Any]

    def gives_exactly(self, ids: Iterable[str]) -> bool:
        found = sorted((each.partition("/")[0], each.rpartition("/")[2]) for each in ids)
        return found == sorted(("faulty", cause) for cause in self.causes)


def load_faults() -> list[Fault]:
    return [
        Fault(name, table.stem, set_name, tuple(causes.split()), what, code, site)
        for table in sorted(Path(__file__).parent.glob("*.toml"))
        for site in tomllib.loads(table.read_text("utf-8"))["site"]
        for name, (set_name, causes, what, code) in site["fault"].items()
    ]


def locate(text: str, source: str, fault: Fault, span: tuple[int, int] = (0, sys.maxsize)) -> tuple[int, int]:
    matches = list(re.compile(r"\s*".join(map(re.escape, text.split()))).finditer(source, *span))
    if len(matches) != 1:
        sys.exit(f"tests/faults/{fault.table}.toml: {fault.id}: `{text}` occurs {len(matches)} times in its file")
    return matches[0].span()


def planted(source: str, faults: dict[int, Fault]) -> str:
    """Text is only inserted, so sites may nest. At one offset, ends come first, then statements, then outer sites."""
    insertions: set[tuple[int, int, int, str]] = set()
    for number, fault in faults.items():
        site = fault.site
        if "declare" in site:
            insertions.add((locate(site["declare"][0], source, fault)[0], 1, 0, site["declare"][1]))
        if "before" in site:
            start = locate(site["before"], source, fault)[0]
            insertions.add((start, 1, number, f"if (kFault == {number}) {{ {fault.code} }}\n"))
        else:
            around = locate(site.get("within", site["replace"]), source, fault)
            start, end = locate(site["replace"], source, fault, around)
            insertions.add((start, 2, -end, f"(kFault == {number} ? ({fault.code}) : ("))
            insertions.add((end, 0, number, "))"))
    for offset, _, _, text in sorted(insertions, reverse=True):
        source = source[:offset] + text + source[offset:]
    return source


def main(output: str, *paths: str) -> None:
    faults = dict(enumerate(load_faults(), start=1))
    sources = {Path(path).name: Path(path).read_text("utf-8") for path in paths}
    if missing := {fault.site["file"] for fault in faults.values()} - sources.keys():
        sys.exit(f"tests/faults: no source is named {', '.join(missing)}")
    names = ", ".join(f'"{fault.id}"' for fault in faults.values())
    parts = [
        '#include "planted.hpp"',
        "using namespace pqtrial::planted;",
        f'static const int kFault = chosen({{"none", {names}}});',
    ]
    for name, source in sources.items():
        parts.append(planted(source, {n: fault for n, fault in faults.items() if fault.site["file"] == name}))
    Path(output).write_text("\n".join(parts), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
