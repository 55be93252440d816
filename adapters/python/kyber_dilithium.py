"""kyber-py and dilithium-py, from 1.0."""

import copy
import importlib
import importlib.metadata
from collections.abc import Callable
from typing import Any

import pqtrial
from pqtrial import Call, Refused, Request, Unsupported

SIZES = {"ML-KEM": (512, 768, 1024), "ML-DSA": (44, 65, 87)}
MODULES = {"ML-KEM": "kyber_py.ml_kem", "ML-DSA": "dilithium_py.ml_dsa"}
FEATURES = {
    "ML-KEM": "keygen-random key-expanded encaps-given encaps-random",
    "ML-DSA": "keygen-random key-expanded pure internal context deterministic hedged",
}
# The features that the first releases lack, and the method that came with each.
LATER_METHODS = {
    "ML-KEM": {"keygen-seed": "key_derive"},
    "ML-DSA": {"keygen-seed": "key_derive", "mu": "sign_external_mu"},
}
GAPS = {
    "key-seed": "a seed is only an input to key_derive",
    "check-pk": "it has no call that checks a key",
    "check-sk": "it has no call that checks a key",
}
# What each library's pkcs module calls a key, as in ek_from_der.
KEY_NAMES = {"ML-KEM": {"spki": "ek", "pkcs8": "dk"}, "ML-DSA": {"spki": "pk", "pkcs8": "sk"}}
INTERNAL_HASHES = {"SHA2-256": "SHA256", "SHAKE-128": "SHAKE128"}


def family_of(request: Request) -> str:
    return request.set.rpartition("-")[0]


class KyberDilithium(pqtrial.Adapter):
    library = "kyber-py+dilithium-py"
    slowness = 80

    def __init__(self) -> None:
        self.modules: dict[str, Any] = {}
        self.pkcs: dict[str, Any] = {}
        self.can: dict[str, str] = {}
        self.cannot: dict[str, str] = dict.fromkeys(["SLH-DSA", "X-Wing"], "neither library has it")
        for family, name in MODULES.items():
            try:
                self.modules[family] = importlib.import_module(name)
            except ModuleNotFoundError:
                self.cannot[family] = f"{name} is not in this environment"
            else:
                self.declare(family)
        if not self.modules:
            raise ImportError("this environment has neither kyber-py nor dilithium-py")
        package = "dilithium-py" if "ML-DSA" in self.modules else "kyber-py"
        self.version = importlib.metadata.version(package)
        self.sets = [f"{family}-{size}" for family in self.modules for size in SIZES[family]]
        self.files = pqtrial.files_of("kyber_py", "dilithium_py", "ecdsa", "xoflib")

    def declare(self, family: str) -> None:
        features, gaps = FEATURES[family], dict(GAPS)
        scheme = getattr(self.modules[family], f"{family}-{SIZES[family][0]}".replace("-", "_"))
        for feature, method in LATER_METHODS[family].items():
            if hasattr(scheme, method):
                features += f" {feature}"
            else:
                gaps[feature] = f"this release has no {method}"
        try:
            self.pkcs[family] = importlib.import_module(f"{MODULES[family]}.pkcs")
            features += " spki pkcs8"
        except ModuleNotFoundError:
            gaps["spki"] = gaps["pkcs8"] = "this release has no pkcs module"
        except ImportError as error:
            gaps["spki"] = gaps["pkcs8"] = str(error)
        if family == "ML-DSA":
            gaps["x509-issue"] = gaps["x509-verify"] = "it has no certificates"
            if hasattr(self.modules[family], "HASH_ML_DSA_44_WITH_SHA512"):
                features += " prehash"
            else:
                gaps["prehash"] = "this release has no HashML-DSA"
        self.can[family] = features
        self.cannot.update({f"{family} {feature}": why for feature, why in gaps.items()})

    def scheme(self, request: Request, randomness: str = "") -> Any:
        """The set's object; a copy that draws the named field, if the request has that."""
        name = request.set.replace("-", "_")
        if request.text("interface") == "prehash":
            name = f"HASH_{name}_WITH_SHA512"
        scheme = getattr(self.modules[family_of(request)], name)
        if randomness not in request:
            return scheme
        given = request[randomness]
        if len(given) != 32:
            raise Unsupported(f"the library draws {randomness} itself, as 32 bytes")
        scheme = copy.copy(scheme)
        scheme.random_bytes = lambda _: given
        request.route = "rng"
        return scheme

    def coder(self, request: Request, container: str, direction: str) -> Any:
        family = family_of(request)
        name = f"{KEY_NAMES[family][container]}_{direction}_{request.text('encoding')}"
        return getattr(self.pkcs[family], name)

    def key(self, request: Request, raw: str, container: str) -> bytes:
        if container not in request:
            return request[raw]
        parse, encoded = self.coder(request, container, "from"), request[container]
        try:
            key: bytes = parse(encoded)[1]
        except TypeError as error:  # Its one argument is bytes, so this is about their content.
            raise Refused(f"TypeError: {error}") from error
        return key

    def keygen(self, request: Request) -> Call:
        scheme, seed = self.scheme(request), request.get("seed")

        def call() -> pqtrial.Outputs:
            pk, sk = scheme.keygen() if seed is None else scheme.key_derive(seed)
            return {"pk": pk, "sk": sk}

        return call

    def encaps(self, request: Request) -> Call:
        scheme, pk = self.scheme(request, "m"), self.key(request, "pk", "spki")

        def call() -> pqtrial.Outputs:
            ss, ct = scheme.encaps(pk)
            return {"ct": ct, "ss": ss}

        return call

    def decaps(self, request: Request) -> Call:
        scheme, sk = self.scheme(request), self.key(request, "sk", "pkcs8")
        return lambda: {"ss": scheme.decaps(sk, request["ct"])}

    def sign(self, request: Request) -> Call:
        scheme, sk = self.scheme(request, "rnd"), self.key(request, "sk", "pkcs8")
        ctx, fixed = request.get("ctx") or b"", "deterministic" in request
        interface = request.text("interface")
        if interface == "mu":
            return signed(lambda: scheme.sign_external_mu(sk, request["mu"], fixed))
        if interface == "internal":
            request.route = "internal"
            draw = bytes if fixed else scheme.random_bytes
            return signed(lambda: scheme._sign_internal(sk, request["msg"], draw(32)))
        if name := internal_hash(request):
            return signed(lambda: scheme._sign_with_pre_hash(sk, request["msg"], name, ctx, fixed))
        return signed(lambda: scheme.sign(sk, request["msg"], ctx, fixed))

    def verify(self, request: Request) -> Call:
        scheme, pk = self.scheme(request), self.key(request, "pk", "spki")
        ctx, sig = request.get("ctx") or b"", request["sig"]
        interface = request.text("interface")
        if interface == "mu":
            raise Unsupported("dilithium-py signs an external mu, but has no call to verify one")
        if interface == "internal":
            request.route = "internal"
            return lambda: scheme._verify_internal(pk, request["msg"], sig)
        if name := internal_hash(request):
            return lambda: scheme._verify_with_pre_hash(pk, request["msg"], sig, name, ctx)
        return lambda: scheme.verify(pk, request["msg"], sig, ctx)

    def export(self, request: Request) -> Call:
        scheme, seed, form = self.scheme(request), request["seed"], request.text("form")
        pk, sk = scheme.key_derive(seed)
        encode = self.coder(request, "spki" if form == "spki" else "pkcs8", "to")
        if form == "spki":
            return lambda: {"data": encode(scheme, pk)}
        return lambda: {"data": encode(scheme, sk, seed, None if form == "default" else form)}


def signed(sign: Callable[[], bytes]) -> Call:
    return lambda: {"sig": sign()}


def internal_hash(request: Request) -> str | None:
    """The library's name for a prehash that only its private methods offer."""
    name = request.text("hash")
    if request.text("interface") != "prehash" or name == "SHA2-512":
        return None
    if name not in INTERNAL_HASHES:
        raise Unsupported("dilithium-py prehashes only with SHA2-256, SHA2-512 and SHAKE-128")
    request.route = "internal"
    return INTERNAL_HASHES[name]


if __name__ == "__main__":
    pqtrial.serve(KyberDilithium)
