"""The packages work away from the checkout, read-only, for a user who is not root."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from conftest import BUILD, ROOT
from machines import path_without

NOBODY = 65534


def output(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix():
    """The .deb's /usr. pytest's own folders are closed to other users."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        output("cpack", "-G", "DEB", "-B", folder / "packages", "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=gzip", cwd=BUILD)
        (package,) = folder.glob("packages/*.deb")
        needs = output("dpkg-deb", "--field", package, "Depends")
        assert "libssl" in needs and "python3-pip" in needs
        output("dpkg-deb", "--extract", package, folder / "root")
        output("chmod", "-R", "a-w", folder / "root")
        yield folder / "root/usr"
        output("chmod", "-R", "u+w", folder)


@pytest.mark.peers
def test_a_user_with_no_toolchain_installs_a_peer_and_runs_it(prefix):
    home = prefix.parents[1] / "home"
    home.mkdir()
    home.chmod(0o777)
    # The registry's address is the only setting that the user takes over.
    registry = output("npm", "config", "get", "registry").strip()
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    env = {**os.environ, "HOME": str(home), "PQTRIAL_CACHE": str(home / "cache"), "npm_config_registry": registry}
    env["PATH"] = path_without(home / "bin", "node", "nodejs", "npm", "micromamba")
    options = {"cwd": home, "env": env, **user}
    program = prefix / "bin/pqtrial"
    install = subprocess.run([program, "peers", "install", "noble"], capture_output=True, text=True, **options)
    assert install.returncode == 0, install.stderr
    assert re.findall(r"==> fetching the toolchain (\w+)", install.stderr) == ["node", "micromamba"]
    output(program, "run", "--impl", "noble", "--profile", "quick", "--set", "ML-KEM-512", "--out", "out", **options)
    output(program, "verify", "out", "--reference", **options)
    assert str(ROOT) not in (home / "out/plan.json").read_text()
    assert not [path for path in prefix.rglob("*") if path.is_symlink() or path.name == "__pycache__"]


def test_the_sdk_links(prefix, tmp_path):
    output("cc", "-c", f"-I{prefix}/include/pqtrial/sdk", ROOT / "tests/e2e/sdk_fakes/c/fake.c", cwd=tmp_path)
    output("c++", "fake.o", f"-L{prefix}/lib", "-lpqtrial_adapter", "-pthread", cwd=tmp_path)
    assert b"library" in subprocess.run(tmp_path / "a.out", input=b"", capture_output=True, check=False).stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("rep", {"replay", "report"}),
        ("peers ''", {"list", "install", "toolchain"}),
        ("run --out run --exp", {"--expect"}),
        ("report out --format j", {"junit", "json"}),
        ("verify ''", set()),
    ],
)
def test_completion(prefix, typed, offered):
    script = (
        f'. "$0"; COMP_WORDS=(pqtrial {typed}); COMP_CWORD={len(typed.split())}; _pqtrial; echo "${{COMPREPLY[@]}}"'
    )
    assert set(output("bash", "-c", script, prefix / "share/bash-completion/completions/pqtrial").split()) == offered


def test_the_man_page(prefix):
    if not shutil.which("groff"):
        pytest.skip("groff is not installed")
    command = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix / "share/man/man1/pqtrial.1"]
    page = subprocess.run(command, capture_output=True, text=True, check=True)
    assert page.stderr == ""
    assert "pqtrial peers install" in page.stdout
    assert "--expect FILE" in page.stdout
