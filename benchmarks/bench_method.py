#!/usr/bin/env python3
"""Measures `pqtrial bench` itself. Run it on a quiet machine. It exits 1 if a target is missed.

The part `accuracy` takes about four minutes. It needs the target bench-bare-loop, and the peers liboqs and pqmagic.
The part `busy` takes about two. It times any peers on an idle machine, and beside three busy processes for each core.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
LIBRARIES = ("liboqs", "pqmagic")
BUSY_FOR_EACH_CORE = 3


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    # Status 1 from `diff` is a result.
    if done.returncode > (1 if "diff" in command else 0) or done.returncode < 0:
        sys.exit(f"{shlex.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def lines_of(bundle: Path, kind: str) -> list[dict[str, Any]]:
    lines = map(json.loads, (bundle / "measurements.jsonl").read_text().splitlines())
    return [line for line in lines if line["kind"] == kind]


def means_of(bundle: Path) -> dict[str, float]:
    return {f"{row['impl']}/{row['set']}/{row['op']}": row["mean"] for row in lines_of(bundle, "statistics")}


def contention_in(bundle: Path) -> float:
    return statistics.fmean(launch["contention"] for launch in lines_of(bundle, "launch"))


@contextmanager
def busy_machine() -> Iterator[None]:
    # Each loop ends by itself if this script is killed.
    loop = f"import os\nwhile os.getppid() == {os.getpid()}: sum(range(100_000))"
    with ExitStack() as processes:
        for _ in range(BUSY_FOR_EACH_CORE * len(os.sched_getaffinity(0))):
            process = processes.enter_context(subprocess.Popen([sys.executable, "-c", loop]))
            processes.callback(process.kill)
        yield


class Study:
    def __init__(self, build: Path, folder: Path, batch_ms: float) -> None:
        self.program, self.bare_loop = build / "pqtrial", build / "bench-bare-loop"
        self.folder, self.batch_ms = folder, batch_ms
        self.missed = False

    def report(self, met: bool, text: str) -> None:
        self.missed |= not met
        print(f"{'met   ' if met else 'MISSED'}  {text}", flush=True)

    def bench(self, name: str, *options: str) -> Path:
        output_of(self.program, "bench", *options, "--batch-ms", str(self.batch_ms), "--out", self.folder / name)
        return self.folder / name

    def add_bare_times(self, times: dict[str, list[float]]) -> None:
        peers = json.loads(output_of(self.program, "peers", "list", "--json"))
        paths = [next(p["path"] for p in peers if p["name"] == name and p["default"]) for name in LIBRARIES]
        options = {
            "repetitions": 25,
            # Google Benchmark aims 40% above its least time.
            "min_time": self.batch_ms / 1400,
            "enable_random_interleaving": "true",
            "format": "json",
        }
        text = output_of(self.bare_loop, *(f"--benchmark_{name}={value}" for name, value in options.items()), *paths)
        for run in json.loads(text)["benchmarks"]:
            if run.get("error_occurred"):
                sys.exit(f"{run['name']}: {run['error_message']}")
            if run["run_type"] == "iteration":
                times[run["name"]].append(run["real_time"])

    def agreement(self) -> None:
        """Half of the bare loop's repetitions come before our run and half after, so that drift cancels."""
        bare: dict[str, list[float]] = defaultdict(list)
        self.add_bare_times(bare)
        started = time.monotonic()
        bundle = self.bench("default", *(f"--impl={name}" for name in LIBRARIES))
        seconds = time.monotonic() - started
        self.add_bare_times(bare)

        print(f"{'median, in µs':28}{'pqtrial':>9}{'bare':>9}{'gap':>8}  bare P5 to P95")
        gaps, agreeing = [], 0
        for row in lines_of(bundle, "statistics"):
            name = f"{row['impl']}/{row['set']}/{row['op']}"
            ours, theirs = row["median"], statistics.median(bare[name])
            low, *_, high = statistics.quantiles(bare[name], n=20, method="inclusive")
            gaps.append(abs(ours / theirs - 1))
            agreeing += gaps[-1] <= 0.03 or low <= ours <= high
            spread = f"{low / 1e3:.2f} to {high / 1e3:.2f}"
            print(f"{name:28}{ours / 1e3:9.2f}{theirs / 1e3:9.2f}{ours / theirs - 1:+8.1%}  {spread}")
        self.report(
            agreeing == len(gaps),
            f"{agreeing} of {len(gaps)} medians are within 3% of the bare loop's, or within its P5 to P95; "
            f"{sum(gap <= 0.03 for gap in gaps)} are within 3%. "
            f"The median gap is {statistics.median(gaps):.1%} and the largest {max(gaps):.1%}",
        )
        self.report(seconds < 60, f"two libraries on the six lattice sets take {seconds:.0f} s")

    def rates(self) -> None:
        shim = shlex.join([sys.executable, str(HERE / "bench_slow_shim.py")])
        ratios = []
        for name in LIBRARIES:
            labels = (f"--impl={label}={name}" for label in (name, "again", "slow"))
            ratios += lines_of(self.bench(name, *labels, f"--launcher=slow={shim}"), "ratio")
        again = [ratio for ratio in ratios if ratio["impl"] == "again"]
        same = [ratio["verdict"] in ("faster", "slower") for ratio in again]
        excluding = sum(not ratio["low"] <= 1 <= ratio["high"] for ratio in again)
        slow = [ratio for ratio in ratios if ratio["impl"] == "slow"]
        found = sum(ratio["verdict"] == "slower" for ratio in slow)
        self.report(
            sum(same) <= 0.1 * len(same),
            f"one library under two labels is called different in {sum(same)} of {len(same)} rows; "
            f"the interval excludes 1 in {excluding}",
        )
        self.report(
            found >= 0.9 * len(slow),
            f"a planted slowdown of 10% is found in {found} of {len(slow)} rows, "
            f"with a median ratio of {statistics.median(ratio['ratio'] for ratio in slow):.3f}",
        )

    def busy(self, *options: str) -> None:
        idle = self.bench("idle", *options)
        with busy_machine():
            busy = self.bench("busy", *options)
        walls: dict[str, list[float]] = defaultdict(list)
        for batch in lines_of(busy, "batch"):
            name = f"{batch['impl']}/{batch['set']}/{batch['op']}"
            walls[name].append((batch["ns"] + batch.get("lost", 0)) / batch["calls"])

        print(f"{'mean, in µs':36}{'idle':>10}{'busy':>10}{'gap':>8}{'by the wall clock':>19}")
        under_load, gaps = means_of(busy), []
        for name, mean in means_of(idle).items():
            gaps.append(under_load[name] / mean - 1)
            wall = statistics.fmean(walls[name]) / mean - 1
            print(f"{name:36}{mean / 1e3:10.2f}{under_load[name] / 1e3:10.2f}{gaps[-1]:+8.1%}{wall:+19.0%}")
        self.report(
            contention_in(idle) < 0.15 and contention_in(busy) > 0.5,
            f"a thread lost {contention_in(idle):.0%} of its time in the idle run, "
            f"and {contention_in(busy):.0%} in the busy one",
        )
        close = sum(abs(gap) <= 0.15 for gap in gaps)
        self.report(
            close == len(gaps),
            f"{close} of {len(gaps)} means on the busy machine are within 15% of the idle run's. "
            f"The median gap is {statistics.median(gaps):+.1%} and the largest {max(gaps, key=abs):+.1%}",
        )

    def second_run(self) -> None:
        for name in LIBRARIES:
            text = output_of(self.program, "diff", self.folder / "default", self.folder / name)
            print(f"        {name} against its own earlier run: {text.splitlines()[-1]}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=HERE.parent / "build", help="the build folder")
    parser.add_argument("--batch-ms", type=float, default=20, help="less than 20 only tries this script out")
    parser.add_argument("--out", type=Path, help="keep the bundles in this new folder")
    parser.add_argument("--part", choices=("accuracy", "busy"), help="only this part")
    parser.add_argument("--impl", action="append", help="for `busy`; may be repeated (default: liboqs and pqmagic)")
    parser.add_argument("--set", default="ML-KEM-768,ML-DSA-65", help="for `busy` (default: %(default)s)")
    parser.add_argument("--launches", type=int, default=10, help="for `busy`, each with five batches for a row")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        study = Study(arguments.build, arguments.out or Path(scratch), arguments.batch_ms)
        if arguments.part != "busy":
            study.agreement()
            study.rates()
            study.second_run()
        if arguments.part != "accuracy":
            method = f"--launches={arguments.launches}", f"--batches={5 * arguments.launches}"
            study.busy(*(f"--impl={name}" for name in arguments.impl or LIBRARIES), f"--set={arguments.set}", *method)
    return int(study.missed)


if __name__ == "__main__":
    sys.exit(main())
