"""A launcher that gives a real library's worker one fault: faulty_signer.py FAULT COMMAND..."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

from native.wire import frame, read_frame

fault, *command = sys.argv[1:]
inner = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
out = sys.stdout.buffer
size = inner.stdout.read(4)
hello = size + inner.stdout.read(int.from_bytes(size, "little"))
out.write(hello.replace(b"reference", b"elsewhere", 1) if fault == "renames" else hello)
out.flush()
if fault == "watches":
    Path("seen").write_text(f"{resource.getrlimit(resource.RLIMIT_CORE)[1]} {os.environ.get('PQTRIAL_PASSWORD')}")
while request := read_frame(sys.stdin.buffer):
    key = request.get("sk") or request["seed"]
    signs = request["op"] == b"sign"
    if signs and fault == "crashes":
        print(key.hex(), file=sys.stderr, flush=True)
        os.kill(os.getpid(), signal.SIGABRT)
    if not signs and fault == "draft":
        request["seed"] = key[::-1][:-1] + b"x"
    if signs and fault == "misreads":
        request["msg"] += b"x"
    inner.stdin.write(frame(request))
    inner.stdin.flush()
    reply = read_frame(inner.stdout)
    if signs and fault in ("refused", "error"):
        reply = {"id": request["id"], "status": fault, "reason": key.hex()}
    out.write(frame(reply))
    out.flush()
