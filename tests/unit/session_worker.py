"""The worker of sessions_test.cpp: session_worker.py FOLDER [no-sessions] [no-id].

`sign` adds `msg` to its session's transcript, and gives that as `sig`. A `msg` may also be one of the orders below.
"""

import os
import signal
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "e2e"))
from native.wire import frame, read_frame

folder, *quirks = sys.argv[1:]
transcripts = {}
damaged = False


def send(fields):
    sys.stdout.buffer.write(frame(fields))
    sys.stdout.buffer.flush()


def first_time(order):
    mark = Path(folder, order.decode())
    is_first = not mark.exists()
    mark.touch()
    return is_first


def die_if(condition, number=signal.SIGSEGV):
    if condition:
        os.kill(os.getpid(), number)


def answer(request, session):
    global damaged
    if request["op"] == b"end":
        transcript = transcripts.pop(session)
        die_if(b"crash-at-end" in transcript)
        return {"status": "error" if b"error-at-end" in transcript else "ok"}
    order = request["msg"]
    before = transcripts.get(session, b"")
    transcript = before + (os.urandom(8) if order == b"nonce" else order)
    if session:
        transcripts[session] = transcript
    damaged |= order == b"damage-process"
    die_if(order == b"crash" or (order == b"trip" and (damaged or b"damage-session" in before)))
    die_if(order == b"crash-once" and first_time(order))
    die_if(order == b"killed-once" and first_time(order), signal.SIGKILL)
    if order == b"hang":
        time.sleep(600)
    if order == b"extra" or (order == b"extra-once" and first_time(order)):
        send({name: request[name] for name in request.keys() & {"id"}} | {"status": "refused"})
    if order == b"alert" or (order.startswith(b"yours:") and order[6:14] != before[:8]):
        return {"status": "refused", "reason": f"after {before}", "data": b"alert", "sig": b"rubbish"}
    if order == b"unsupported":
        return {"status": "unsupported", "data": b"rubbish"}
    return {"status": "ok", "sig": {b"count": str(len(transcripts)), b"set": request["set"]}.get(order, transcript)}


hello = {"protocol": 1, "library": "fake", "sessions": int("no-sessions" not in quirks)}
repeated = [("set", "ML-DSA-44"), ("set", "ML-DSA-65"), ("can", "ML-DSA internal"), ("can", "ML-DSA key-seed")]
body = b"".join(frame({name: value})[4:] for name, value in [*hello.items(), *repeated])
sys.stdout.buffer.write(len(body).to_bytes(4, "little") + body)
sys.stdout.buffer.flush()
while request := read_frame(sys.stdin.buffer):
    die_if("session" in request and "no-sessions" in quirks)
    if "no-id" in quirks:
        del request["id"]
    send({name: request[name] for name in request.keys() & {"id"}} | answer(request, request.get("session")))
