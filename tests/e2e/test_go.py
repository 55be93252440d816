"""The Go manual's example, CIRCL and Go's standard library."""

import json
import re
import subprocess

import pytest
from compiled.checks import build_go, failures, go, try_peer
from conftest import ROOT
from native.wire import talk


def test_the_manuals_example_decapsulates(tmp_path):
    worker = build_go(tmp_path, re.search(r"```go\n(.*?)```", (ROOT / "docs/sdk/go.md").read_text(), re.DOTALL)[1])
    request = {"op": "decaps", "set": "ML-KEM-768", "seed": bytes(64)}
    _, _, [whole, short] = talk([worker], request | {"ct": bytes(1088)}, request | {"ct": bytes(1087)})
    assert (len(whole["ss"]), short["status"]) == (32, b"refused")


def test_the_standard_library(pqtrial, peers, vectors):
    peers("go")
    assert failures(try_peer(pqtrial, vectors, "go")) == set()


def test_circl_fails_only_as_its_reproducer_does(pqtrial, peers, vectors):
    peers("circl")
    with pytest.raises(subprocess.CalledProcessError) as shown:
        go(ROOT / "adapters/go/circl", "run", "-trimpath", ROOT / "examples/reproducers/circl.go")
    assert b"ML-DSA-44 PRIVATE KEY" in shown.value.stderr
    assert failures(try_peer(pqtrial, vectors, "circl")) == {("ML-DSA", "VECTOR_MISMATCH", "pem-layout")}


def test_circl_1_6_1_ignores_bytes_after_a_signature(pqtrial, peers):
    peers("circl@1.6.1")
    result = pqtrial.run("--impl", "circl@1.6.1", "--suite", "mutation", "--profile", "quick", "--set", "ML-DSA-44")
    assert failures(result) == {("ML-DSA", "ACCEPTED_INVALID", "signature-length")}


def test_an_own_circl_folder_is_the_one_on_trial(pqtrial, tmp_path):
    folder = json.loads(go(tmp_path, "mod", "download", "-json", "github.com/cloudflare/circl@v1.5.0"))["Dir"]
    result = pqtrial.run("--impl", f"circl:{folder}", "--suite", "mutation", "--profile", "quick", "--set", "ML-DSA-44")
    assert failures(result) == {("ML-DSA", "ACCEPTED_INVALID", "signature-length")}


@pytest.mark.parametrize(("name", "advice"), [("circl", "is not CIRCL"), ("go", "go env GOROOT")])
def test_a_wrong_folder_is_explained(pqtrial, tmp_path, name, advice):
    result = pqtrial.run("--impl", f"{name}:{tmp_path}")
    assert result.code == 3
    assert advice in result.stderr
