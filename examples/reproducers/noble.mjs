// Shows the defects of X-Wing's encapsulation in @noble/post-quantum 0.5. It prints each, and exits
// with 1 if there was one.
//
//     npm install @noble/post-quantum@0.5.4 && node noble.mjs node_modules/@noble/post-quantum

import { join } from "node:path";
import { pathToFileURL } from "node:url";

const hybrids = await import(pathToFileURL(join(process.argv[2], "hybrid.js")).href);
const xwing = hybrids.ml_kem768_x25519 ?? hybrids.XWing;
const newPublicKey = () => xwing.keygen(new Uint8Array(32)).publicKey;
const newSeed = () => new Uint8Array(64).fill(7);

function report(defect) {
  console.log(defect);
  process.exitCode = 1;
}

const [pk, eseed] = [newPublicKey(), newSeed()];
xwing.encapsulate(pk, eseed);
if (Buffer.compare(pk, newPublicKey())) report("overwrites the caller's public key");
if (Buffer.compare(eseed, newSeed())) report("overwrites the caller's eseed");

try {
  xwing.encapsulate(newPublicKey().fill(0xff, 0, 2), newSeed());
  report("encapsulates to a key whose first coefficient is 4095");
} catch {
  // Section 4 of the draft requires this refusal.
}
