"""A crash leads to the line: its function, its buffer, its backtrace, and a debugger."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from conftest import BUILD, PROGRAM, ROOT

CASE = "edge/ML-KEM-512/mine/keygen/ordinary/keygen"
ONE_CASE = ("--suite", "edge", "--set", "ML-KEM-512", "--profile", "quick", "--only", CASE)
SDK = ROOT / "adapters/native/sdk"

pytestmark = pytest.mark.skipif(
    b"__asan_init" in (BUILD / "libpqtrial_adapter.a").read_bytes(), reason="the tests choose the sanitizers themselves"
)


def build(folder, *flags):
    source = ROOT / "tests/e2e/crashing_adapter.c"
    command = [
        "cc",
        "-g",
        *flags,
        f"-I{SDK}",
        source,
        BUILD / "libpqtrial_adapter.a",
        "-lstdc++",
        "-o",
        folder / "adapter",
    ]
    subprocess.run(command, check=True)
    return folder / "adapter"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return build(tmp_path_factory.mktemp("plain"))


@pytest.fixture(scope="module")
def sanitized(tmp_path_factory):
    return build(tmp_path_factory.mktemp("sanitized"), "-fsanitize=address,undefined", "-fno-sanitize-recover=all")


def crash(pqtrial, command, *options):
    """The run, its one finding, and what `explain` says of that."""
    run = pqtrial.run("--impl", f"mine=exec:{command}", *ONE_CASE, *options)
    (finding,) = json.loads(pqtrial("report", run.out, "--format", "json").stdout)["findings"]
    return run, finding, pqtrial("explain", run.out, finding["id"]).stdout


@pytest.mark.parametrize(
    ("fault", "detail", "caller"),
    [
        ("overread", r"absorb reads 21 bytes past the end of seed \(64 bytes\)", "generate"),
        ("overwrite", r"pack_key writes 300 bytes past the end of pk \(800 bytes\)", "generate"),
        ("read-then-write", r"absorb reads at least 1 byte .*; pack_key writes 300 bytes past it", "generate"),
        ("null", "absorb dereferences a null pointer", "generate"),
        ("recursion", "the worker was ended by SIGSEGV in descend", "descend"),
        ("assertion", "the worker was ended by SIGABRT in generate; it wrote: .*Assertion .* failed.", "call"),
    ],
)
def test_a_native_crash_names_its_function_and_buffer(pqtrial, plain, fault, detail, caller):
    run, finding, explained = crash(pqtrial, f"{plain} {fault}")
    assert re.fullmatch(detail, finding["detail"])
    assert re.search(rf"^  #[1-9] {caller} \(adapter\+0x[0-9a-f]{{1,6}}\)$", explained, re.MULTILINE)
    assert "\\x0a" not in run.text + explained
    assert pqtrial("verify", run.out).code == 0


def test_a_crash_s_record_repeats_from_run_to_run(pqtrial, plain):
    first, second = (crash(pqtrial, f"{plain} overwrite")[0].records for _ in range(2))
    assert "pack_key" in first[0]["steps"][0]["reason"]
    assert first == second


def test_a_stripped_program_gives_offsets_that_lead_to_the_line(pqtrial, plain, tmp_path):
    subprocess.run(["strip", "-o", tmp_path / "adapter", plain], check=True)
    detail = crash(pqtrial, f"{tmp_path / 'adapter'} overread")[1]["detail"]
    offset = re.fullmatch(r"adapter\+(0x\w+) reads 21 bytes past the end of seed .*", detail)[1]
    assert subprocess.check_output(["addr2line", "-fe", plain, offset], text=True).startswith("absorb\n")


@pytest.mark.parametrize(
    ("fault", "detail", "more"),
    [
        (
            "stack",
            r"AddressSanitizer: stack-buffer-overflow in absorb \(crashing_adapter.c:.*, a read of 1 byte",
            "'scratch'",
        ),
        (
            "heap",
            r"AddressSanitizer: heap-buffer-overflow in absorb \(crashing_adapter.c:.*, a read of 1 byte",
            "24-byte",
        ),
        ("shift", r"UndefinedBehaviorSanitizer: shift exponent 40 .*, at crashing_adapter.c:\d+:\d+", "under gdb"),
        ("overread", r"absorb reads 21 bytes past the end of seed \(64 bytes\)", "#1 generate"),
    ],
)
def test_a_sanitizer_s_report_is_the_detail(pqtrial, sanitized, fault, detail, more):
    _, finding, explained = crash(pqtrial, f"{sanitized} {fault}")
    assert re.fullmatch(detail, finding["detail"])
    assert more in explained
    assert not re.search(r"0x[0-9a-f]{9}|==\d+==|Shadow", explained)


@pytest.mark.parametrize(
    ("words", "gist"),
    [
        (
            'Traceback (most recent call last):\n  File "/a/b.py", line 3, in f\n    g()\n'
            '  File "/a/c.py", line 9, in g\n    x[5]\n    ~^^^\nIndexError: out of range\n',
            "IndexError: out of range (c.py:9)",
        ),
        (
            "\nthread 'main' (4711) panicked at src/hint.rs:8:3:\nindex out of bounds\nnote: no backtrace\n",
            "panicked at hint.rs:8:3: index out of bounds",
        ),
        (
            "panic: runtime error: index out of range\n\ngoroutine 1:\nmain.f(0xc000012345)\n\t/a/b.go:7 +0x1d\n",
            "panic: runtime error: index out of range",
        ),
        ("one\ntwo\nthree\nfour\n", "two / three / four"),
    ],
)
def test_many_lines_of_last_words_give_one_line_of_detail(pqtrial, tmp_path, words, gist):
    hello = {"protocol": 1, "library": "mine", "set": "ML-KEM-512", "can": "ML-KEM keygen-seed"}
    (tmp_path / "dies.py").write_text(
        f"import sys; sys.path.insert(0, {str(ROOT / 'tests/e2e')!r}); from native.wire import frame\n"
        f"sys.stdout.buffer.write(frame({hello!r})); sys.stdout.flush(); sys.stdin.buffer.read(1); sys.exit({words!r})"
    )
    _, finding, explained = crash(pqtrial, f"{sys.executable} -S {tmp_path / 'dies.py'}")
    assert finding["detail"] == f"the worker exited with status 1; it wrote: {gist}"
    assert f" {words.splitlines()[-1].strip()}\n" in explained.partition("last words")[2]
    assert not re.search(r"\\x0|4711\)|0xc000", explained)


@pytest.mark.skipif(not shutil.which("gdb"), reason="gdb is not installed")
def test_the_printed_commands_reach_the_line_under_gdb(pqtrial, plain):
    run, _, explained = crash(pqtrial, plain, "--env", "mine=FAULT=overread")
    assert b"overread" not in (run.out / "records.jsonl").read_bytes()
    commands = explained.partition("under gdb:\n")[2].replace("  pqtrial ", f"{shlex.quote(str(PROGRAM))} ")
    session = subprocess.run(
        ["sh", "-ec", commands],
        cwd=pqtrial.folder,
        env={**os.environ, "FAULT": "overread"},
        input="print size\n",
        capture_output=True,
        text=True,
        check=True,
    )
    assert re.search(r"#0 .*absorb \([^#]* at \S*crashing_adapter.c:\d+", session.stdout)
    assert "$1 = 85" in session.stdout


@pytest.mark.skipif(not shutil.which("qemu-x86_64"), reason="qemu-x86_64 is not installed")
def test_a_build_that_cannot_run_without_avx2_shows_nothing_of_the_cpu(pqtrial, plain):
    run, finding, explained = crash(pqtrial, f"{plain} needs-avx2")
    assert finding["id"] == "mine/ML-KEM/keygen"
    assert json.loads((run.out / "measurements.jsonl").read_text()) == {
        "kind": "retrial",
        "case": CASE,
        "recurs": "alone",
    }
    assert "AVX2" not in explained


def test_an_overrun_in_a_real_library_is_measured(pqtrial, peers):
    peers("gcrypt")
    case = "edge/ML-KEM-512/gcrypt/ciphertext-length/decaps/empty"
    run = pqtrial.run("--impl", "gcrypt", *ONE_CASE[:-1], case)
    explained = pqtrial("explain", run.out, case).stdout
    assert re.search(r"past the end of ct \(0 bytes\); \w+ reads 768 bytes past it", explained)
    assert re.search(r"#\d+ gcry_kem_decap \(libgcrypt", explained)
