package libraries;

import java.io.ByteArrayInputStream;
import java.security.Key;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.time.Instant;
import java.util.Date;
import pqtrial.Adapter;
import pqtrial.Hello;
import pqtrial.Request;
import pqtrial.Result;

/** What the Java Cryptography Architecture makes the same for every provider. */
abstract class JcaAdapter implements Adapter {
  static final String SUBJECT = "CN=pqtrial";
  static final Date NOT_BEFORE = Date.from(Instant.parse("2025-01-01T00:00:00Z"));
  static final Date NOT_AFTER = Date.from(Instant.parse("2045-01-01T00:00:00Z"));

  final SecureRandom systemRandom = new SecureRandom();

  /** The provider of this family's algorithms. */
  abstract Provider provider(Family family);

  /** The key in the standard's own encoding. */
  abstract byte[] raw(Key key) throws Exception;

  abstract PublicKey rawPublicKey(Request request) throws Exception;

  abstract PrivateKey rawPrivateKey(Request request) throws Exception;

  abstract Key readPem(Request request, boolean isPrivate) throws Exception;

  abstract byte[] writePem(Key key) throws Exception;

  /** The key, set to encode itself in this form of PKCS#8. */
  abstract PrivateKey inForm(PrivateKey key, Family family, String form) throws Exception;

  abstract Call encaps(PublicKey key, byte[] m, Request request) throws Exception;

  abstract Call decaps(PrivateKey key, Request request) throws Exception;

  /** Signs with the given rnd. If that is null, does as the request's `deterministic` says. */
  abstract Call sign(PrivateKey key, byte[] rnd, Request request) throws Exception;

  abstract Call verify(PublicKey key, Request request) throws Exception;

  abstract Call issue(Request request) throws Exception;

  /** Declares the sets that the provider lists, and what every provider offers for them. */
  final void declare(Hello hello, Family family) {
    // The security properties can remove a provider, and a trimmed jar registers less.
    Provider provider = provider(family);
    for (String set : family.sets) {
      if (provider != null && provider.getService("KeyFactory", set) != null) {
        hello.sets(set);
      } else {
        hello.cannot(set, "no provider offers it in this build and configuration");
      }
    }
    hello.can(family.label, "keygen-seed keygen-random key-expanded spki pkcs8");
    hello.can(
        family.label,
        family == Family.MLKEM
            ? "encaps-given encaps-random"
            : "pure internal deterministic hedged x509-verify");
    hello.cannot(family.label + " check-pk", "it has no call that checks a key");
    hello.cannot(family.label + " check-sk", "it has no call that checks a key");
  }

  @Override
  public Call prepare(Request request) throws Exception {
    return switch (request.op()) {
      case "keygen" -> keygen(request);
      case "encaps" -> encaps(publicKey(request), given(request, "m"), request);
      case "decaps" -> decaps(privateKey(request), request);
      case "sign" -> sign(privateKey(request), given(request, "rnd"), request);
      case "verify" -> verify(publicKey(request), request);
      case "export" -> export(request);
      case "issue" -> issue(request);
      case "verify-cert" -> verifyCertificate(request);
      default -> throw new Unsupported("the library has no " + request.op());
    };
  }

  private static byte[] given(Request request, String name) {
    int length = Family.randomBytes(request.set());
    return request.has(name) ? GivenRandom.field(request, name, length) : null;
  }

  final SecureRandom random(byte[] given) {
    return given == null ? systemRandom : new GivenRandom(given);
  }

  /** The seed for key generation to draw, or null. */
  static byte[] seed(Request request) {
    int length = Family.seedBytes(request.set());
    return request.has("seed") ? GivenRandom.field(request, "seed", length) : null;
  }

  /** A generator for the set, that draws from this source. */
  abstract KeyPairGenerator generator(String set, SecureRandom random) throws Exception;

  private Call keygen(Request request) throws Exception {
    String set = request.set();
    byte[] seed = seed(request);
    return () -> {
      // A generator and its source have state, so threads must not share them.
      KeyPair pair = generator(set, random(seed)).generateKeyPair();
      return Result.of("pk", raw(pair.getPublic()), "sk", raw(pair.getPrivate()));
    };
  }

  final KeyFactory factory(Request request) throws Exception {
    Family family = Family.of(request.set());
    // A key for prehashing may have an OID of its own, which the set's factory refuses.
    boolean prehash = request.text("interface").equals("prehash");
    return KeyFactory.getInstance(
        prehash ? "HASH-" + family.label : request.set(), provider(family));
  }

  private static boolean isPem(Request request) {
    return request.text("encoding").equals("pem");
  }

  private PublicKey publicKey(Request request) throws Exception {
    if (!request.has("spki")) {
      return rawPublicKey(request);
    }
    return isPem(request)
        ? (PublicKey) readPem(request, false)
        : factory(request).generatePublic(new X509EncodedKeySpec(request.bytes("spki")));
  }

  final PrivateKey privateKey(Request request) throws Exception {
    if (!request.has("pkcs8")) {
      return rawPrivateKey(request);
    }
    return isPem(request)
        ? (PrivateKey) readPem(request, true)
        : factory(request).generatePrivate(new PKCS8EncodedKeySpec(request.bytes("pkcs8")));
  }

  /** Makes a Signature that is ready for the message. One serves one call, as it has state. */
  interface Ready {
    Signature signature() throws Exception;
  }

  static Call signing(Ready ready, byte[] message) {
    return () -> {
      Signature signature = ready.signature();
      signature.update(message);
      return Result.of("sig", signature.sign());
    };
  }

  static Call verifying(Ready ready, byte[] message, byte[] sig) {
    return () -> {
      Signature signature = ready.signature();
      signature.update(message);
      return Result.of(signature.verify(sig));
    };
  }

  private Call export(Request request) throws Exception {
    KeyPair pair = generator(request.set(), random(seed(request))).generateKeyPair();
    String form = request.text("form");
    Key key =
        switch (form) {
          case "spki" -> pair.getPublic();
          case "default" -> pair.getPrivate();
          default -> inForm(pair.getPrivate(), Family.of(request.set()), form);
        };
    return () -> Result.of("data", isPem(request) ? writePem(key) : key.getEncoded());
  }

  private Call verifyCertificate(Request request) throws Exception {
    Provider provider = provider(Family.MLDSA);
    CertificateFactory factory = CertificateFactory.getInstance("X.509", provider);
    Certificate issuer = certificate(factory, request.bytes("issuer"));
    byte[] encoded = request.bytes("cert");
    return () -> {
      certificate(factory, encoded).verify(issuer.getPublicKey(), provider);
      return Result.of(true);
    };
  }

  private static Certificate certificate(CertificateFactory factory, byte[] der) throws Exception {
    Certificate certificate = factory.generateCertificate(new ByteArrayInputStream(der));
    if (certificate == null) {
      throw new Refused("the library found no certificate");
    }
    return certificate;
  }
}
