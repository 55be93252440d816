#!/usr/bin/env python3
"""A worker with toy cryptography and a clock of its own, so that every timing is known beforehand.

COST is a call's mean time in microseconds, FAULT names what it does wrong, and LOG is a file for what it is asked.
On top of COST a call spends QUEUED waiting for a CPU, and ASLEEP waiting for something else. Meanwhile its other
threads work for HELPERS_CPU and are queued for HELPERS_QUEUED. With SCHEDSTAT=none, the kernel keeps no count.
"""

import hashlib
import os
import random
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "adapters/python"))
import pqtrial

COST = 1000 * float(os.environ.get("COST", 2000))
FAULT = os.environ.get("FAULT", "")
COLD_CALLS = 200 if FAULT == "jit" else 0
clock = calls = 0
QUEUED, ASLEEP, HELPERS_CPU, HELPERS_QUEUED = (
    1000 * int(os.environ.get(name, 0)) for name in ("QUEUED", "ASLEEP", "HELPERS_CPU", "HELPERS_QUEUED")
)
time.perf_counter_ns = lambda: clock + calls * (QUEUED + ASLEEP)
time.thread_time_ns = lambda: clock
pqtrial._thread_times = lambda: None if os.environ.get("SCHEDSTAT") == "none" else (clock, calls * QUEUED)
pqtrial._helper_times = lambda: (calls * HELPERS_CPU, calls * HELPERS_QUEUED)


def digest(*parts):
    return hashlib.sha256(b"".join(parts)).digest()


def log(*words):
    if "LOG" in os.environ:
        with open(os.environ["LOG"], "a") as file:
            print(os.getpid(), *words, file=file)


def ticking(request, work):
    op, measure = request.text("op"), request.text("measure")
    if measure == "time" and FAULT == "refuses-when-timed" and op == "decaps":
        raise pqtrial.Refused("no")
    if measure == "time" and FAULT == "crashes-when-timed" and op == "decaps":
        os.abort()
    if measure == "time" and FAULT == "cannot-be-timed":
        raise pqtrial.Unsupported("it has no clock")
    log(op, measure or "-", request.text("vary") or "-")
    jitter = random.Random(calls).uniform(0.98, 1.02)

    def call():
        global clock, calls
        calls += 1
        clock += int(COST * jitter * (1 + max(0, COLD_CALLS - calls) / 10))
        return work()

    return call


class Clockwork(pqtrial.Adapter):
    library = os.environ.get("LIBRARY", "clockwork")
    version = "1"
    variant = os.environ.get("VARIANT", "")
    parsing = os.environ.get("PARSING", "inside")

    def __init__(self):
        self.sets = ["ML-KEM-512", "ML-DSA-44"]
        self.can = {"ML-KEM": "keygen-random key-expanded encaps-random", "ML-DSA": "keygen-random key-expanded pure"}

    def keygen(self, r):
        return ticking(r, lambda: {"pk": b"key" * 10, "sk": b"key" * 10})

    def encaps(self, r):
        if FAULT == "quick-error":
            return lambda: False
        return ticking(r, lambda: {"ct": b"ct" * 20, "ss": digest(r["pk"], b"ct" * 20)})

    def decaps(self, r):
        skips = FAULT == "wrong-secret" or (FAULT == "skips-when-timed" and "measure" in r)
        ct = b"ct" * 20 if FAULT == "ignores-ciphertext" else r["ct"]
        return ticking(r, lambda: {"ss": bytes(32) if skips else digest(r["sk"], ct)})

    def sign(self, r):
        first = r["msg"]
        return ticking(r, lambda: {"sig": digest(r["sk"], first if r["msg"] and FAULT == "one-message" else r["msg"])})

    def verify(self, r):
        return ticking(r, lambda: FAULT == "always-true" or r["sig"] == digest(r["pk"], r["msg"]))


pqtrial.serve(Clockwork)
