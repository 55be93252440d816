"""The reference's worker, careless with keys in one way: careless_worker.py REFERENCE FAULT."""

import base64
import os
import signal
import subprocess
import sys

from native.wire import frame, read_frame

MESSAGE_DIGEST = bytes.fromhex("06092a864886f70d010904")
AES_GCM = bytes.fromhex("060960864801650304012e")
reference, fault = sys.argv[1:]
inner = subprocess.Popen([reference], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
out = sys.stdout.buffer


def raw_frame(stream):
    header = stream.read(4)
    return header + stream.read(int.from_bytes(header, "little"))


def ask(request):
    inner.stdin.write(frame(request))
    inner.stdin.flush()
    return read_frame(inner.stdout)


def answer(request):
    key = request.get("pkcs8") or request.get("sk") or request.get("seed")
    uses_key = key and request["op"] in (b"sign", b"decaps")
    if uses_key and fault == "crash":
        sys.stderr.buffer.write(key[-64:] + key[-64:].hex().encode() + base64.b64encode(key[-64:]))
        sys.stderr.flush()
        os.kill(os.getpid(), signal.SIGABRT)
    if uses_key and fault == "quotes":
        return {"status": "refused", "reason": key[-64:].hex()}
    if fault == "tells-all":
        given = [request.get(name, b"")[-200:].hex() for name in ("msg", "cms")]
        variables = [value for name, value in os.environ.items() if name.startswith("PQTRIAL_")]
        return {"status": "refused", "reason": " ".join(variables + given)}
    if uses_key and fault == "returns":
        return {"status": "ok", "sig": key, "ss": key, "pk": key, "ct": key}
    if uses_key and fault == "ignores-z" and "pkcs8" in request and request["op"] == b"decaps" and len(key) == 86:
        request["pkcs8"] = key[:-32] + bytes(32)
    if uses_key and fault == "misreads" and "pkcs8" in request and len(key) < 100:
        request["pkcs8"] = key[:22] + bytes(len(key) - 22)
    if uses_key and fault == "seed-only" and "pkcs8" in request and len(key) > 200:
        return {"status": "refused"}
    if fault == "trusts-certificates" and request["op"] == b"verify-cert":
        return {"status": "ok"}
    if fault == "trusts-cms" and request["op"] == b"verify-cms":
        return {"status": "ok"}
    if fault == "needs-attributes" and request["op"] == b"verify-cms" and MESSAGE_DIGEST not in request["cms"]:
        return {"status": "refused"}
    if fault == "skips-tag" and request["op"] == b"decrypt-cms" and AES_GCM in request["cms"]:
        return {"status": "ok", "data": ask(request).get("data", b"garbled")}
    if fault == "opens-nothing" and request["op"] == b"decrypt-cms":
        return {"status": "unsupported", "reason": "not today"}
    if fault == "edits-content" and request["op"] in (b"sign-cms", b"encrypt-cms"):
        request["msg"] = request["msg"].replace(b"\r\n", b"\n")
    if fault == "writes-both" and request.get("form") == b"default":
        request["form"] = b"both"
    reply = ask(request)
    if fault == "wrong-oid" and request["op"] == b"export" and "data" in reply:
        reply["data"] = reply["data"].replace(bytes.fromhex("65030403"), bytes.fromhex("65030409"), 1)
    if fault == "bad-signer" and "sig" in reply:
        reply["sig"] = bytes([reply["sig"][0] ^ 1]) + reply["sig"][1:]
    if fault == "lenient" and uses_key and reply["status"] == b"refused":
        return {"status": "ok", "sig": b"x", "ss": b"x"}
    return reply


out.write(raw_frame(inner.stdout))
out.flush()
while request := read_frame(sys.stdin.buffer):
    out.write(frame(answer(request)))
    out.flush()
