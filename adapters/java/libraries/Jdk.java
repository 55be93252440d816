package libraries;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.security.Key;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.Security;
import java.security.Signature;
import java.security.spec.NamedParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import javax.crypto.KEM;
import pqtrial.Hello;
import pqtrial.Request;
import pqtrial.Result;
import pqtrial.Worker;
import sun.security.pkcs.NamedPKCS8Key;
import sun.security.provider.ML_DSA;
import sun.security.tools.keytool.CertAndKeyGen;
import sun.security.util.DerOutputStream;
import sun.security.util.DerValue;
import sun.security.x509.AlgorithmId;
import sun.security.x509.NamedX509Key;
import sun.security.x509.X500Name;

/** The providers built into a JDK of 24 or later. */
public final class Jdk extends JcaAdapter {
  // From JDK 26 a private key keeps its seed, and has the expanded key beside it.
  private final boolean keepsSeed = Reflect.has(NamedPKCS8Key.class, "getExpanded");

  /** Serves the JDK that runs it. */
  public static void main(String[] arguments) throws IOException {
    Worker.serve(Jdk::new);
  }

  @Override
  public Hello hello() {
    Path lib = Path.of(System.getProperty("java.home"), "lib");
    Hello hello =
        new Hello("JDK", System.getProperty("java.version"))
            .packages("sun.security.provider.", "sun.security.x509.", "sun.security.pkcs.")
            .packages("com.sun.crypto.provider.", "java.security.PEM", "javax.crypto.KEM$")
            .file(lib.resolve("modules"))
            .file(lib.resolve("server/libjvm.so")) // It has the intrinsics for NTT and SHA-3.
            .with("slowness", 2)
            .with("parsing", "outside")
            .with("threads", 1);
    for (Family family : new Family[] {Family.MLKEM, Family.MLDSA}) {
      declare(hello, family);
      hello.cannot(family.label + " key-seed", "it has no call that takes a bare seed");
    }
    return hello
        .can("ML-DSA", "x509-issue")
        .cannot("ML-DSA context", "its Signature takes no parameters")
        .cannot("ML-DSA prehash", "it has no HashML-DSA")
        .cannot("ML-DSA mu", "it takes no external mu")
        .cannot("SLH-DSA", "the JDK does not have it")
        .cannot("X-Wing", "the JDK does not have it");
  }

  @Override
  Provider provider(Family family) {
    return Security.getProvider(family == Family.MLKEM ? "SunJCE" : "SUN");
  }

  @Override
  KeyPairGenerator generator(String set, SecureRandom random) throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(set, provider(Family.of(set)));
    generator.initialize(new NamedParameterSpec(set), random);
    return generator;
  }

  @Override
  byte[] raw(Key key) throws Exception {
    if (key instanceof NamedX509Key named) {
      return named.getRawBytes();
    }
    return (byte[]) Reflect.call(key, keepsSeed ? "getExpanded" : "getRawBytes");
  }

  @Override
  PublicKey rawPublicKey(Request request) {
    return new NamedX509Key(Family.of(request.set()).label, request.set(), request.bytes("pk"));
  }

  /** Goes through PKCS#8, the one form of an expanded key that every release reads. */
  @Override
  PrivateKey rawPrivateKey(Request request) throws Exception {
    DerOutputStream fields = new DerOutputStream().putInteger(0);
    fields.write(AlgorithmId.get(request.set()));
    fields.putOctetString(new DerOutputStream().putOctetString(request.bytes("sk")).toByteArray());
    byte[] pkcs8 = new DerOutputStream().write(DerValue.tag_Sequence, fields).toByteArray();
    return factory(request).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
  }

  private static Object pemCoder(String name) throws Exception {
    Class<?> type = Reflect.find("java.security." + name);
    if (type == null) {
      throw new Unsupported("the JDK reads and writes PEM keys from release 25");
    }
    return Reflect.call(type, "of");
  }

  @Override
  Key readPem(Request request, boolean isPrivate) throws Exception {
    String text = request.text(isPrivate ? "pkcs8" : "spki");
    Class<?> type = isPrivate ? PrivateKey.class : PublicKey.class;
    return (Key) Reflect.call(pemCoder("PEMDecoder"), "decode", text, type);
  }

  @Override
  byte[] writePem(Key key) throws Exception {
    return Reflect.call(pemCoder("PEMEncoder"), "encodeToString", key).toString().getBytes(UTF_8);
  }

  @Override
  PrivateKey inForm(PrivateKey key, Family family, String form) {
    if (keepsSeed) {
      throw new Unsupported("a security property sets the form for the whole process");
    }
    if (!form.equals("expanded")) {
      throw new Unsupported("this release keeps only the expanded key");
    }
    return key;
  }

  @Override
  Call encaps(PublicKey key, byte[] m, Request request) throws Exception {
    KEM kem = KEM.getInstance(request.set(), provider(Family.MLKEM));
    // The JDK promises that one Encapsulator or Decapsulator serves several threads.
    KEM.Encapsulator encapsulator = kem.newEncapsulator(key, random(m));
    return () -> {
      KEM.Encapsulated result = encapsulator.encapsulate();
      return Result.of("ct", result.encapsulation(), "ss", result.key().getEncoded());
    };
  }

  @Override
  Call decaps(PrivateKey key, Request request) throws Exception {
    KEM.Decapsulator decapsulator =
        KEM.getInstance(request.set(), provider(Family.MLKEM)).newDecapsulator(key);
    byte[] ct = request.bytes("ct");
    return () -> Result.of("ss", decapsulator.decapsulate(ct).getEncoded());
  }

  private static ML_DSA internal(Request request) {
    request.route("internal");
    return new ML_DSA(
        switch (request.set()) {
          case "ML-DSA-44" -> 2;
          case "ML-DSA-65" -> 3;
          default -> 5;
        });
  }

  @Override
  Call sign(PrivateKey key, byte[] rnd, Request request) throws Exception {
    byte[] given = request.has("deterministic") ? new byte[32] : rnd;
    if (given != null) {
      request.route("rng");
    }
    String set = request.set();
    Provider provider = provider(Family.MLDSA);
    Ready ready =
        () -> {
          Signature signature = Signature.getInstance(set, provider);
          signature.initSign(key, random(given));
          return signature;
        };
    byte[] msg = request.bytes("msg");
    if (request.text("interface").equals("pure")) {
      return signing(ready, msg);
    }
    ready.signature(); // The internal functions count on the check of the key that this makes.
    ML_DSA scheme = internal(request);
    byte[] sk = raw(key);
    return () -> {
      byte[] drawn = new byte[32];
      random(given).nextBytes(drawn);
      return Result.of("sig", scheme.sigEncode(scheme.signInternal(msg, drawn, sk)));
    };
  }

  @Override
  Call verify(PublicKey key, Request request) throws Exception {
    String set = request.set();
    Provider provider = provider(Family.MLDSA);
    Ready ready =
        () -> {
          Signature signature = Signature.getInstance(set, provider);
          signature.initVerify(key);
          return signature;
        };
    byte[] msg = request.bytes("msg");
    byte[] sig = request.bytes("sig");
    if (request.text("interface").equals("pure")) {
      return verifying(ready, msg, sig);
    }
    ready.signature();
    ML_DSA scheme = internal(request);
    byte[] pk = raw(key);
    return () -> Result.of(scheme.verifyInternal(pk, msg, sig));
  }

  /** The JDK has no public call that issues a certificate. This is the one behind keytool. */
  @Override
  Call issue(Request request) throws Exception {
    CertAndKeyGen issuer = new CertAndKeyGen(request.set(), request.set());
    issuer.setRandom(random(seed(request)));
    issuer.generate(request.set());
    issuer.setRandom(systemRandom); // It draws until it has a serial number that is not zero.
    request.route("internal");
    X500Name name = new X500Name(SUBJECT);
    long seconds = Duration.between(NOT_BEFORE.toInstant(), NOT_AFTER.toInstant()).toSeconds();
    return () ->
        Result.of("cert", issuer.getSelfCertificate(name, NOT_BEFORE, seconds).getEncoded());
  }
}
