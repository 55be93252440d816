// Does what a request's `act` says, to test the SDK. test_sdks.py lists the acts.

import { loadedFiles, Refused, serve, Unsupported } from "../../../../adapters/javascript/pqtrial.mjs";
import * as fakelib from "./fakelib/index.mjs";

import { writeSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

let ended = 0;

function sign(request) {
  if (request.text("act") === "bad-key") fakelib.refuse();
  const echo = { sig: request.bytes("msg") };
  let calls = 0;
  const acts = {
    print() {
      console.log("noise");
      writeSync(1, "noise");
      return echo;
    },
    refuse: fakelib.refuse,
    "refuse-second": () => ++calls !== 2 && echo,
    alert() {
      throw new Refused("no", { data: echo.sig });
    },
    count: () => ({ sig: Buffer.from(String(++calls)) }),
    ended: () => ({ sig: Buffer.from(String(ended)) }),
    append: () => ({ sig: Buffer.from((request.session.text += request.text("msg"))) }),
    "own-error"() {
      throw new RangeError("no");
    },
    misuse: () => fakelib.length(undefined),
    "no-result": () => undefined,
    unsupported() {
      request.route = "rng";
      throw new Unsupported("not here");
    },
    wipe() {
      request.bytes("sk")[0] ^= 1;
      return echo;
    },
    allocate: () => ({ sig: new Uint8Array(1_000_000).subarray(0, 1) }),
    sleep: () => setTimeout(25, echo),
    die: () => process.exit(9),
  };
  return acts[request.text("act")] ?? (() => echo);
}

await serve(() => {
  const argument = process.argv[2];
  if (argument && argument !== "no-sessions") throw new Error(argument);
  return {
    library: "fake",
    version: "1",
    files: loadedFiles(new URL("fakelib", import.meta.url)),
    sets: ["ML-DSA-44"],
    can: { "ML-DSA": "pure context" },
    cannot: { "ML-KEM": "it only signs" },
    handlers: { sign },
    newSession: argument ? undefined : () => ({ text: "", close: () => ended++ }),
  };
});
