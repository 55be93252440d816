"""The rules of docs/architecture.md that the compiler cannot check. Each check is also shown to be able to fail."""

import re
import subprocess

import pytest
from conftest import ROOT

SRC = ROOT / "src"
STRING = r'"(?:\\.|[^"\\\n])*"'
COMPARED = r"(?:[=!]=|\b(?:starts_with|ends_with|find|contains|count|compare)\()\s*"


def sources(*folders):
    """Each file's code, without comments."""
    paths = [path for folder in folders for path in folder.rglob("*.?pp")]
    return {path: re.sub(rf"({STRING})|//.*", r"\1", path.read_text("utf-8")) for path in paths}


def families():
    names = {
        name for code in sources(SRC / "families").values() for name in re.findall(r'{\.name = "([A-Z].+?)"', code)
    }
    return {name for name in names if "-" in name} | {"Aigis", "other-KEM", "other-signature"}


def family_branches(code):
    """A family is out of reach but by its name, its position, or the name of a set."""
    name = "|".join(families())
    return re.findall(
        rf'{COMPARED}"(?:{name})[^"]*"|"(?:{name})[^"]*"\s*[=!]=|\bfind_(?:family|set)\("'
        rf"|(?:family|set)_?(?:\.|->)name\s*\.?{COMPARED}[\"']|\b(?:families|parameter_sets)\(\)\[",
        code,
    )


def spelling_branches(code):
    subject = r"\b(?:rule|suite|id|cause\(\)|cause)"
    return re.findall(
        rf'{subject}\s*\.?{COMPARED}"|"\s*[=!]=\s*[\w.>-]*{subject}\b|\bsuite_named\("|\bstored_rule\(', code
    )


def test_only_a_familys_folder_knows_which_family_it_is():
    assert {"ML-KEM", "ML-DSA", "SLH-DSA"} <= families()
    outside = sources(*(folder for folder in SRC.iterdir() if folder.name != "families"))
    assert {str(path): found for path, code in outside.items() if (found := family_branches(code))} == {}


def test_nothing_hangs_on_the_spelling_of_a_rule_suite_or_case():
    readers = sources(SRC / "findings", SRC / "report", SRC / "answer")
    assert len(readers) > 30
    assert {str(path): found for path, code in readers.items() if (found := spelling_branches(code))} == {}


@pytest.mark.parametrize(
    "code",
    [
        'set.family->name == "ML-KEM"',
        '"SLH-DSA" != name',
        'algorithm.starts_with("ML-DSA-")',
        "set->name.ends_with('s')",
        'set.name.ends_with("128f")',
        'set.family == find_family("ML-DSA")',
        "family == &families()[2]",
    ],
)
def test_a_branch_on_a_family_is_seen(code):
    assert family_branches(code)


@pytest.mark.parametrize(
    "code",
    [
        'c.rule.id == "exchange"',
        'c.suite != "edge"',
        '"edge" == cell.suite',
        'c.rule.id.starts_with("invalid-")',
        'record->trial.id.find("/ordinary/")',
        'finding.cause() == "pem-layout"',
    ],
)
def test_a_branch_on_spelling_is_seen(code):
    assert spelling_branches(code)


@pytest.mark.parametrize(
    ("file", "header", "allowed"),
    [
        ("suites/a.cpp", "model/b.hpp", True),
        ("families/one/a.cpp", "families/two/b.hpp", True),
        ("model/a.hpp", "suites/b.hpp", False),
        ("engine/a.cpp", "evidence/b.hpp", False),
        ("cli/a.cpp", "families/one/b.hpp", False),
        ("base/a.cpp", "../cli/b.hpp", False),
        ("new/a.cpp", "base/b.hpp", False),
    ],
)
def test_the_build_refuses_an_include_against_the_layers(tmp_path, file, header, allowed):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f'#include <fmt/format.h>\n#include "{header}"\n')
    command = ["cmake", f"-DSOURCES={tmp_path}", "-P", ROOT / "cmake" / "check_layers.cmake"]
    assert (subprocess.run(command, capture_output=True, check=False).returncode == 0) == allowed
