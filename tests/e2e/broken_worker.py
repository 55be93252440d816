"""A worker that is the reference's but for one deliberate fault: broken_worker.py REFERENCE FAULT [STATE_FILE].

With `no-id+` before the fault it is an adapter that does not repeat a request's id.
"""

import os
import signal
import subprocess
import sys
import time

from native.wire import frame, read_frame

reference, fault, *state = sys.argv[1:]
echoes, fault = not fault.startswith("no-id+"), fault.removeprefix("no-id+")
inner = subprocess.Popen([reference], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
out = sys.stdout.buffer
first = {}


def flipped(data):
    return data[:-1] + bytes([data[-1] ^ 1])


def die(number):
    print("last words", file=sys.stderr, flush=True)
    os.kill(os.getpid(), number)


def first_time():
    try:
        os.close(os.open(state[0], os.O_CREAT | os.O_EXCL))
    except FileExistsError:
        return False
    return True


def misbehave():
    if fault == "crash":
        die(signal.SIGSEGV)
    elif fault == "exit":
        os._exit(0)
    elif fault == "hang":
        time.sleep(600)
    elif fault == "garbage":
        out.write(b"debug: signing\n")
    elif fault == "short-garbage":
        out.write(b"x\n")
    elif fault == "huge-reply":
        out.write(b"\xff\xff\xff\x7f")
    elif fault == "crash-once" and first_time():
        die(signal.SIGABRT)
    elif fault == "killed-once" and first_time():
        die(signal.SIGKILL)
    elif fault == "exit-143":
        os._exit(143)
    elif fault.startswith("exit-once-") and first_time():
        os._exit(int(fault.removeprefix("exit-once-")))
    while fault == "flood":
        out.write(b"\0" * 4096)
    while fault == "error-flood":
        os.write(2, b"noise " * 10000)
    hoard = []
    while fault == "memory":
        hoard.append(bytes(range(256)) * 4096)
        time.sleep(0.001)


def replies_for(request, reply, guilty):
    strikes = guilty and fault.startswith(("extra", "dropped")) and (not fault.endswith("-once") or first_time())
    if fault.startswith("extra") and (strikes or fault == "extra-always"):
        yield {name: request[name] for name in request.keys() & {"id"}} | {"status": "refused"}
    if not (fault.startswith("dropped") and strikes):
        yield reply


hello = inner.stdout.read(int.from_bytes(inner.stdout.read(4), "little"))
if fault == "unknown-names":
    hello += frame({"set": "HQC-1", "can": "ML-KEM teleport"})[4:]
out.write(len(hello).to_bytes(4, "little") + hello)
out.flush()
while request := read_frame(sys.stdin.buffer):
    op = request["op"]
    if not echoes:
        del request["id"]
    if fault == "always-crash":
        die(signal.SIGSEGV)
    if fault == "always-hang":
        time.sleep(600)
    # Of the first exchanges, only number 2 has a message of 74 bytes.
    guilty = op == b"sign" and len(request.get("msg", b"")) == 74
    if guilty:
        misbehave()
    if fault.startswith("extra"):
        # So that the reply which is left over does not come in one read with those before it.
        time.sleep(0.02)
    if fault == "extra-and-crash" and op == b"sign" and request["msg"] == b"":
        die(signal.SIGSEGV)
    if fault == "own-encoding" and op == b"verify":
        request["sig"] = request["sig"][::-1]
    inner.stdin.write(frame(request))
    inner.stdin.flush()
    reply = read_frame(inner.stdout)
    if fault == "own-encoding" and op == b"sign":
        reply["sig"] = reply["sig"][::-1]
    elif fault == "wrong-byte" and op == b"keygen":
        reply["sk"] = flipped(reply["sk"])
    elif fault in ("always-true", "stays", "fails-at-exit", "prints-at-exit") and op == b"verify":
        reply = {"status": "ok"}
    elif fault == "always-false" and op == b"verify":
        reply = {"status": "refused"}
    elif fault == "unstable-secret" and op == b"decaps" and request["ct"] != first.setdefault("ct", request["ct"]):
        reply["ss"] = os.urandom(32)
    elif fault == "real-secret" and op == b"decaps":
        reply["ss"] = first.setdefault("ss", reply["ss"])
    elif fault == "no-output" and guilty:
        del reply["sig"]
    elif fault == "changed-input" and guilty:
        reply["changed"] = "msg"
    elif fault == "quotes-key-once" and bytes(range(100, 132)) in request.get("pkcs8", b"") and first_time():
        reply = {"status": request["pkcs8"][-32:].hex()}
    elif fault == "unknown-names":
        reply["prepare-ns"] = 5
    elif fault == "unsupported":
        reply = {"status": "unsupported", "reason": "not today"}
    for each in replies_for(request, reply, guilty):
        out.write(frame(each))
        out.flush()
while fault == "stays":
    time.sleep(600)
if fault == "fails-at-exit":
    die(signal.SIGSEGV)
if fault == "prints-at-exit":
    out.write(b"debug: done\n")
