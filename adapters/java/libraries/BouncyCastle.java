package libraries;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.security.Key;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import javax.crypto.KeyGenerator;
import org.bouncycastle.jcajce.SecretKeyWithEncapsulation;
import org.bouncycastle.jcajce.spec.ContextParameterSpec;
import org.bouncycastle.jcajce.spec.KEMExtractSpec;
import org.bouncycastle.jcajce.spec.KEMGenerateSpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;
import pqtrial.Hello;
import pqtrial.Request;
import pqtrial.Result;
import pqtrial.Worker;

/**
 * Bouncy Castle from 1.79, through its JCA provider. The lightweight API beneath it supplies raw
 * keys, the internal interface and X-Wing.
 */
public final class BouncyCastle extends JcaAdapter {
  private static final String EXTERNAL_MU = "ML-DSA-EXTERNAL-MU";
  private static final int SECRET_BITS = 256;

  private final Provider provider = new BouncyCastleProvider();
  private final Class<?> pkix = Reflect.find("libraries.BcPkix");
  private final Class<?> cms = Reflect.find("libraries.BcCms");

  /** Serves the bcprov jar on the class path. */
  public static void main(String[] arguments) throws IOException {
    Worker.serve(BouncyCastle::new);
  }

  @Override
  public Hello hello() throws Exception {
    // The provider's version has no patch number, but its description has.
    String version = provider.getInfo().replaceFirst(".* v", "");
    Hello hello =
        new Hello("Bouncy Castle", version)
            .packages("org.bouncycastle.")
            .jarOf(BouncyCastleProvider.class)
            .with("slowness", 3)
            .with("parsing", "outside");
    for (Family family : Family.values()) {
      declare(hello, family);
    }
    for (String family : new String[] {"ML-DSA", "SLH-DSA"}) {
      hello.can(family, "context prehash");
    }
    if (pkix == null) {
      // Nothing is said of reading CMS: `compare` would take it for something that this jar lost.
      for (String subject :
          new String[] {
            "ML-DSA x509-issue",
            "SLH-DSA x509-issue",
            "ML-DSA cms-sign",
            "SLH-DSA cms-sign",
            "ML-KEM cms-encrypt"
          }) {
        hello.cannot(subject, "that is in bcpkix, and only bcprov was given");
      }
    } else {
      hello
          .can("ML-DSA", "x509-issue cms-sign cms-verify")
          .can("SLH-DSA", "x509-issue cms-sign cms-verify")
          .can("ML-KEM", "cms-encrypt cms-decrypt")
          .jarOf(Reflect.find("org.bouncycastle.cert.X509v3CertificateBuilder"));
    }
    if (provider.getService("Signature", EXTERNAL_MU) == null) {
      hello.cannot("ML-DSA mu", "this release takes no external mu");
    } else {
      hello.can("ML-DSA", "mu");
    }
    BcXwing.declare(hello);
    return hello
        .can("ML-KEM", "key-seed")
        .can("ML-DSA", "key-seed")
        .cannot("SLH-DSA key-seed", "a private key always holds its root");
  }

  @Override
  public Call prepare(Request request) throws Exception {
    if (cms != null && request.op().endsWith("-cms")) {
      PrivateKey key = request.has("pkcs8") ? privateKey(request) : null;
      if (request.has("seed")) {
        key = generator(request.set(), random(seed(request))).generateKeyPair().getPrivate();
      }
      return (Call) Reflect.call(cms, "prepare", request, key, provider);
    }
    boolean isXwing = request.set().equals(BcXwing.NAME);
    return isXwing ? new BcXwing(request, systemRandom).prepare() : super.prepare(request);
  }

  @Override
  Provider provider(Family family) {
    return provider;
  }

  @Override
  KeyPairGenerator generator(String set, SecureRandom random) throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(Family.of(set).label, provider);
    generator.initialize((AlgorithmParameterSpec) BcClasses.parameterSpec(set), random);
    return generator;
  }

  private static Object lightweight(Key key) throws Exception {
    return Reflect.call(key, "getKeyParams");
  }

  @Override
  byte[] raw(Key key) throws Exception {
    return (byte[]) Reflect.call(lightweight(key), "getEncoded");
  }

  private static Object key(String set, String role, Object... arguments) throws Exception {
    Family family = Family.of(set);
    Object key = Reflect.create(BcClasses.lightweight(family, role + "Parameters"), arguments);
    return Reflect.create(BcClasses.providerKey(family, role), key);
  }

  @Override
  PublicKey rawPublicKey(Request request) throws Exception {
    String set = request.set();
    return (PublicKey) key(set, "PublicKey", BcClasses.parameters(set), request.bytes("pk"));
  }

  @Override
  PrivateKey rawPrivateKey(Request request) throws Exception {
    String set = request.set();
    Object parameters = BcClasses.parameters(set);
    byte[] bytes = request.bytes(request.has("sk") ? "sk" : "seed");
    // In 1.79, ML-DSA's constructor with two arguments takes only a seed.
    boolean withPublicKey = Family.of(set) == Family.MLDSA && request.has("sk");
    return (PrivateKey)
        (withPublicKey
            ? key(set, "PrivateKey", parameters, bytes, null)
            : key(set, "PrivateKey", parameters, bytes));
  }

  @Override
  Key readPem(Request request, boolean isPrivate) throws Exception {
    String text = request.text(isPrivate ? "pkcs8" : "spki");
    PemObject pem = new PemReader(new StringReader(text)).readPemObject();
    if (pem == null) {
      throw new Refused("PemReader found no object");
    }
    return isPrivate
        ? factory(request).generatePrivate(new PKCS8EncodedKeySpec(pem.getContent()))
        : factory(request).generatePublic(new X509EncodedKeySpec(pem.getContent()));
  }

  @Override
  byte[] writePem(Key key) throws IOException {
    StringWriter text = new StringWriter();
    try (PemWriter writer = new PemWriter(text)) {
      String label = key instanceof PrivateKey ? "PRIVATE KEY" : "PUBLIC KEY";
      writer.writeObject(new PemObject(label, key.getEncoded()));
    }
    return text.toString().getBytes(UTF_8);
  }

  @Override
  PrivateKey inForm(PrivateKey key, Family family, String form) throws Exception {
    Class<?> type = BcClasses.lightweight(family, "PrivateKeyParameters");
    if (!Reflect.has(type, "getParametersWithFormat")) {
      throw new Unsupported("this release writes such a key in only one form");
    }
    String constant =
        switch (form) {
          case "seed" -> "SEED_ONLY";
          case "expanded" -> "EXPANDED_KEY";
          default -> "BOTH";
        };
    Object format = type.getField(constant).get(null);
    Object formed = Reflect.call(lightweight(key), "getParametersWithFormat", format);
    return (PrivateKey) Reflect.create(key.getClass(), formed);
  }

  private KeyGenerator kem(AlgorithmParameterSpec spec, byte[] m, Request request)
      throws Exception {
    KeyGenerator generator = KeyGenerator.getInstance(request.set(), provider);
    generator.init(spec, random(m));
    return generator;
  }

  @Override
  Call encaps(PublicKey key, byte[] m, Request request) throws Exception {
    var spec = new KEMGenerateSpec.Builder(key, "Generic", SECRET_BITS).withNoKdf().build();
    KeyGenerator generator = kem(spec, m, request);
    return () -> {
      var secret = (SecretKeyWithEncapsulation) generator.generateKey();
      return Result.of("ct", secret.getEncapsulation(), "ss", secret.getEncoded());
    };
  }

  @Override
  Call decaps(PrivateKey key, Request request) throws Exception {
    var spec = new KEMExtractSpec.Builder(key, request.bytes("ct"), "Generic", SECRET_BITS);
    KeyGenerator generator = kem(spec.withNoKdf().build(), null, request);
    return () -> Result.of("ss", generator.generateKey().getEncoded());
  }

  @Override
  Call sign(PrivateKey key, byte[] rnd, Request request) throws Exception {
    if (request.text("interface").equals("internal")) {
      return signInternal(key, rnd, request);
    }
    // Without a random source, which is the default, Bouncy Castle signs deterministically.
    Start start =
        rnd == null ? signer -> signer.initSign(key) : signer -> signer.initSign(key, random(rnd));
    return signing(ready(request, start), message(request));
  }

  @Override
  Call verify(PublicKey key, Request request) throws Exception {
    byte[] message = message(request);
    byte[] sig = request.bytes("sig");
    if (request.text("interface").equals("internal")) {
      Object signer = internalSigner(key, request);
      return () ->
          Result.of((boolean) Reflect.call(signer, "internalVerifySignature", message, sig));
    }
    return verifying(ready(request, signature -> signature.initVerify(key)), message, sig);
  }

  private static byte[] message(Request request) {
    return request.bytes(request.text("interface").equals("mu") ? "mu" : "msg");
  }

  private interface Start {
    void init(Signature signature) throws Exception;
  }

  private Ready ready(Request request, Start start) {
    String algorithm =
        switch (request.text("interface")) {
          case "mu" -> EXTERNAL_MU;
          case "prehash" -> prehashAlgorithm(request);
          default -> request.set();
        };
    byte[] context = request.has("ctx") ? request.bytes("ctx") : new byte[0];
    return () -> {
      Signature signature = Signature.getInstance(algorithm, provider);
      start.init(signature);
      if (context.length > 0) {
        signature.setParameter(new ContextParameterSpec(context)); // An init would reset it.
      }
      return signature;
    };
  }

  private static String prehashAlgorithm(Request request) {
    String set = request.set();
    boolean small = Family.randomBytes(set) == 16;
    String sha2 = small ? "SHA2-256" : "SHA2-512";
    String hash = !set.contains("SHAKE") ? sha2 : small ? "SHAKE-128" : "SHAKE-256";
    if (!request.text("hash").equals(hash)) {
      throw new Unsupported("Bouncy Castle has only the prehash that has an OID with this set");
    }
    return "HASH-" + Family.of(set).label;
  }

  private static Object internalSigner(Key key, Request request) throws Exception {
    request.route("internal");
    Object signer = Reflect.create(BcClasses.lightweight(Family.of(request.set()), "Signer"));
    Reflect.call(signer, "init", key instanceof PrivateKey, lightweight(key));
    return signer;
  }

  private Call signInternal(PrivateKey key, byte[] rnd, Request request) throws Exception {
    Object signer = internalSigner(key, request);
    boolean hashBased = Family.of(request.set()) == Family.SLHDSA;
    byte[] fixed =
        hashBased ? (byte[]) Reflect.call(lightweight(key), "getPublicSeed") : new byte[32];
    byte[] used = rnd == null ? fixed : rnd;
    byte[] msg = request.bytes("msg");
    return () ->
        Result.of("sig", (byte[]) Reflect.call(signer, "internalGenerateSignature", msg, used));
  }

  @Override
  Call issue(Request request) throws Exception {
    KeyPair pair = generator(request.set(), random(seed(request))).generateKeyPair();
    return () -> Result.of("cert", (byte[]) Reflect.call(pkix, "selfSigned", pair, provider));
  }
}
