"""Does what a request's `act` says, to test the SDK. test_sdks.py lists the acts."""

import itertools
import os
import sys
import time

import fakelib
import pqtrial


class Transcript:
    ended = 0
    text = b""

    def close(self):
        Transcript.ended += 1


class Fake(pqtrial.Adapter):
    library, version = "fake", "1"
    files = pqtrial.files_of("fakelib")

    def __init__(self):
        if not sys.argv[1:]:
            self.session_state = Transcript
        elif sys.argv[1] != "no-sessions":
            raise OSError(sys.argv[1])
        self.sets = ["ML-DSA-44"]
        self.can = {"ML-DSA": "pure context"}
        self.cannot = {"ML-KEM": "it only signs"}

    def sign(self, request):
        calls = itertools.count(1)
        if request.text("act") == "bad-key":
            fakelib.refuse()

        def call():
            count = next(calls)
            match request.text("act"):
                case "print":
                    print("noise", flush=True)
                    os.write(1, b"noise")
                case "refuse":
                    fakelib.refuse()
                case "refuse-second" if count == 2:
                    return False
                case "alert":
                    raise pqtrial.Refused("no", data=request["msg"])
                case "own-error":
                    raise ValueError("no")
                case "misuse":
                    fakelib.length(None)
                case "no-result":
                    return None
                case "unsupported":
                    request.route = "rng"
                    raise pqtrial.Unsupported("not here")
                case "wipe":
                    request.buffer("sk")[0] ^= 1
                case "allocate":
                    return {"sig": bytes(bytearray(1_000_000)[:1])}
                case "count":
                    return {"sig": b"%d" % count}
                case "ended":
                    return {"sig": b"%d" % Transcript.ended}
                case "append":
                    request.session.text += request["msg"]
                    return {"sig": request.session.text}
                case "sleep":
                    time.sleep(0.025)
                case "die":
                    os._exit(9)
            return {"sig": request["msg"]}

        return call


pqtrial.serve(Fake)
