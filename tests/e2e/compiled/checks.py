"""How the tests build Go adapters, and what the peers in compiled languages are all held to."""

import os
import subprocess

from conftest import ROOT

KEYS = {"keygen-seed", "keygen-random", "key-expanded", "key-seed", "check-pk", "check-sk", "spki", "pkcs8"}
SIGNING = KEYS | {"pure", "prehash", "internal", "context", "deterministic", "hedged", "x509-issue", "x509-verify"}
FEATURES = {"ML-KEM": KEYS | {"encaps-given", "encaps-random"}, "ML-DSA": SIGNING | {"mu"}, "SLH-DSA": SIGNING}


def go(folder, *arguments):
    environment = {**os.environ, "CGO_ENABLED": "0"}
    return subprocess.run(["go", *arguments], cwd=folder, env=environment, capture_output=True, check=True).stdout


def build_go(folder, source):
    (folder / "main.go").write_text(source)
    go(folder, "mod", "init", "mine")
    go(folder, "mod", "edit", "-require", "pqtrial@v0.0.0", "-replace", f"pqtrial={ROOT}/adapters/go/pqtrial")
    go(folder, "build", "-trimpath")
    return folder / "mine"


def try_peer(pqtrial, vectors, spec):
    """Every suite on the smallest sets, against the reference. It checks that each gap has its reason."""
    sets = "ML-KEM-768,ML-DSA-44,SLH-DSA-SHA2-128f"
    files = vectors / "acvp-v1.1.0.43"
    result = pqtrial.run("--impl", spec, "--impl", "reference", "--profile", "quick", "--set", sets, "--vectors", files)
    assert result.code in (0, 1), result
    declared = result.plan["implementations"][0]
    for family, features in FEATURES.items():
        if family not in declared["cannot"]:
            gaps = {feature for feature in features if f"{family} {feature}" in declared["cannot"]}
            assert gaps == features - set(declared["can"][family])
    passed = {record["suite"] for record in result.having(outcome="PASS") if declared["label"] in record["impls"]}
    assert passed >= {"vectors", "interop"}
    return result


def failures(result):
    return {(record["set"][:6], record["class"], record["rule"]) for record in result.having(outcome="FAIL")}
