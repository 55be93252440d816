// @noble/post-quantum, from 0.2.0. The one argument is the package's folder.

import { loadedFiles, serve, Unsupported } from "./pqtrial.mjs";

import { webcrypto } from "node:crypto";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

/**
 * @typedef {import("./pqtrial.mjs").Request} Request
 * @typedef {import("./pqtrial.mjs").Call} Call
 */

const SLH_SIZES = ["128s", "128f", "192s", "192f", "256s", "256f"];
const FIPS_SETS = {
  "ML-KEM": ["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"],
  "ML-DSA": ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87"],
  "SLH-DSA": ["SHA2", "SHAKE"].flatMap((hash) =>
    SLH_SIZES.map((size) => `SLH-DSA-${hash}-${size}`),
  ),
};

/** The names in @noble/hashes. @type {Record<string, string>} */
const HASHES = {
  "SHA2-224": "sha224",
  "SHA2-256": "sha256",
  "SHA2-384": "sha384",
  "SHA2-512": "sha512",
  "SHA2-512/224": "sha512_224",
  "SHA2-512/256": "sha512_256",
  "SHA3-224": "sha3_224",
  "SHA3-256": "sha3_256",
  "SHA3-384": "sha3_384",
  "SHA3-512": "sha3_512",
  "SHAKE-128": "shake128_32",
  "SHAKE-256": "shake256_64",
};

/** @param {string} folder */
async function load(folder) {
  const manifest = join(folder, "package.json");
  const { name, version } = existsSync(manifest) ? JSON.parse(readFileSync(manifest, "utf8")) : {};
  if (name !== "@noble/post-quantum") {
    throw new Error(`${folder} is not a folder such as node_modules/@noble/post-quantum`);
  }
  // Node 18 does not have this global, where the library looks for randomness.
  if (!("crypto" in globalThis)) Object.assign(globalThis, { crypto: webcrypto });

  const { resolve } = createRequire(realpathSync(manifest));
  const importFile = (/** @type {string} */ path) => import(pathToFileURL(path).href);
  /** @type {Record<string, any>} */
  const schemes = {};
  for (const [family, sets] of Object.entries(FIPS_SETS)) {
    // A vendored copy may hold only the families and sets that its user needs.
    const file = join(folder, `${family.toLowerCase()}.js`);
    const module = existsSync(file) ? await importFile(file) : {};
    for (const set of sets) {
      const exported = set.toLowerCase().replaceAll("-", "_");
      const scheme = module[family === "SLH-DSA" ? exported : exported.replace(/_(?=\d)/, "")];
      if (scheme) schemes[set] = scheme;
    }
  }
  const [first] = Object.values(schemes);
  if (!first) throw new Error(`${folder} has no ML-KEM, ML-DSA or SLH-DSA`);
  // X-Wing came with 0.5.0, as `XWing`. Its module is built on two sets of ML-KEM.
  const hybrids = join(folder, "hybrid.js");
  if (existsSync(hybrids) && schemes["ML-KEM-768"] && schemes["ML-KEM-1024"]) {
    const { ml_kem768_x25519, XWing } = await importFile(hybrids);
    const scheme = ml_kem768_x25519 ?? XWing;
    if (scheme) schemes["X-Wing"] = scheme;
  }
  // 0.5.0 added `lengths`. It also put the key last, options in an object, and hashes by value.
  const modern = "lengths" in first;
  const sha3 = resolve(modern ? "@noble/hashes/sha3.js" : "@noble/hashes/sha3");
  const hashes = modern && {
    ...(await importFile(sha3)),
    ...(await importFile(resolve("@noble/hashes/sha2.js"))),
  };
  const curves = (resolve.paths(name) ?? []).map((modules) => join(modules, "@noble/curves"));
  const files = loadedFiles(folder, dirname(sha3), ...curves.filter(existsSync));
  return { name, version, schemes, modern, hashes, files };
}

/** @param {Record<string, any>} schemes */
function features(schemes) {
  /** @type {Record<string, string>} */
  const can = {};
  /** @type {Record<string, string>} */
  const cannot = {};
  for (const [family, sets] of Object.entries({ ...FIPS_SETS, "X-Wing": ["X-Wing"] })) {
    for (const set of sets) if (!schemes[set]) cannot[set] = "this copy does not have it";
    const scheme = sets.map((set) => schemes[set]).find(Boolean);
    if (!scheme) continue;
    /** @param {string} names @param {unknown} present @param {string} [why] */
    const offer = (names, present, why = "this release does not have it") => {
      if (present) can[family] = `${can[family] ?? ""} ${names}`;
      else for (const name of names.split(" ")) cannot[`${family} ${name}`] = why;
    };
    const { internal, prehash } = scheme;
    offer("keygen-seed keygen-random key-expanded", true);
    offer("key-seed", false, "a seed is only an input to keygen");
    offer("check-pk check-sk", false, "it has no call that checks a key");
    offer("spki pkcs8", false, "it has only raw keys");
    if (scheme.encapsulate) {
      offer("encaps-given encaps-random", true);
      continue;
    }
    offer("pure deterministic hedged", true);
    // Each family got contexts together with `internal`, and external mu came with `prehash`.
    offer("internal context", internal);
    offer("prehash", prehash);
    if (family === "ML-DSA") offer("mu", prehash);
    offer("x509-issue x509-verify", false, "it has no certificates");
  }
  return { can, cannot };
}

await serve(async () => {
  const { name, version, schemes, modern, hashes, files } = await load(process.argv[2]);

  /** @param {any} scheme @param {string} hash */
  function prehashing(scheme, hash) {
    if (!modern) return scheme.prehash(hash);
    if (!hashes[HASHES[hash]]) throw new Unsupported(`@noble/hashes has no ${hash}`);
    return scheme.prehash(hashes[HASHES[hash]]);
  }

  /** The object that signs and verifies for the request's interface. @param {Request} request */
  function signing(request) {
    const scheme = schemes[request.set];
    const kind = request.text("interface");
    const externalMu = kind === "mu";
    const msg = request.bytes(externalMu ? "mu" : "msg");
    if (kind === "internal" || externalMu) {
      request.route = "internal";
      return { signer: scheme.internal, msg, options: externalMu ? { externalMu } : {} };
    }
    const signer = kind === "prehash" ? prehashing(scheme, request.text("hash")) : scheme;
    return { signer, msg, options: scheme.internal ? { context: request.optional("ctx") } : {} };
  }

  /** @type {Record<string, (request: Request) => Call>} */
  const handlers = {
    keygen(request) {
      const [scheme, seed] = [schemes[request.set], request.optional("seed")];
      return () => {
        const { publicKey, secretKey } = scheme.keygen(seed);
        return { pk: publicKey, sk: secretKey };
      };
    },
    encaps(request) {
      const [scheme, pk, m] = [schemes[request.set], request.bytes("pk"), request.optional("m")];
      return () => {
        const { cipherText, sharedSecret } = scheme.encapsulate(pk, m);
        return { ct: cipherText, ss: sharedSecret };
      };
    },
    decaps(request) {
      const [scheme, ct, sk] = [schemes[request.set], request.bytes("ct"), request.bytes("sk")];
      return () => ({ ss: scheme.decapsulate(ct, sk) });
    },
    sign(request) {
      const { signer, msg, options } = signing(request);
      const [sk, rnd] = [request.bytes("sk"), request.optional("rnd")];
      if (modern) {
        const all = { ...options, extraEntropy: request.has("deterministic") ? false : rnd };
        return () => ({ sig: signer.sign(msg, sk, all) });
      }
      // Before 0.5.0, signing is deterministic unless it is given randomness.
      const rest = "context" in options ? [options.context, rnd] : [rnd, options.externalMu];
      return () => ({ sig: signer.sign(sk, msg, ...rest) });
    },
    verify(request) {
      const { signer, msg, options } = signing(request);
      const [pk, sig] = [request.bytes("pk"), request.bytes("sig")];
      if (modern) return () => signer.verify(sig, msg, pk, options);
      return () => signer.verify(pk, msg, sig, options.context ?? options.externalMu);
    },
  };

  const sets = Object.keys(schemes);
  const slowness = version.localeCompare("0.8", "en", { numeric: true }) < 0 ? 15 : 5;
  return { library: name, version, files, sets, ...features(schemes), slowness, handlers };
});
