"""The reference's worker, with a fault that one request alone does not show: stateful_worker.py REFERENCE FAULT."""

import os
import random
import signal
import subprocess
import sys

from native.wire import frame, read_frame

reference, fault = sys.argv[1:]
inner = subprocess.Popen([reference], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
out = sys.stdout.buffer
size = inner.stdout.read(4)
out.write(size + inner.stdout.read(int.from_bytes(size, "little")))
out.flush()
has_refused = has_accepted = False
while request := read_frame(sys.stdin.buffer):
    inner.stdin.write(frame(request))
    inner.stdin.flush()
    reply = read_frame(inner.stdout)
    if request["op"] == b"verify":
        is_valid = reply["status"] == b"ok"
        if is_valid and has_refused and fault == "dies-after-refusal":
            os.kill(os.getpid(), signal.SIGSEGV)
        if is_valid and (has_refused if fault == "stale-error" else fault == "chance" and random.random() < 0.5):
            reply["status"] = b"refused"
        if has_accepted and fault == "stale-success":
            reply["status"] = b"ok"
        has_refused, has_accepted = not is_valid, is_valid
    out.write(frame(reply))
    out.flush()
