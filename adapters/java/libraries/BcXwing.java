package libraries;

import java.security.SecureRandom;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.AsymmetricCipherKeyPairGenerator;
import org.bouncycastle.crypto.EncapsulatedSecretExtractor;
import org.bouncycastle.crypto.EncapsulatedSecretGenerator;
import org.bouncycastle.crypto.KeyGenerationParameters;
import org.bouncycastle.crypto.SecretWithEncapsulation;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import pqtrial.Adapter.Call;
import pqtrial.Adapter.Unsupported;
import pqtrial.Hello;
import pqtrial.Request;
import pqtrial.Result;

/**
 * One request for X-Wing, put to Bouncy Castle's lightweight API: the provider of 1.83 does not
 * have it. The classes are found by name, because a trimmed jar may lack them.
 */
record BcXwing(Request request, SecureRandom systemRandom) {
  static final String NAME = "X-Wing";
  private static final String CLASSES = "org.bouncycastle.pqc.crypto.xwing.XWing";
  private static final int SEED_BYTES = 32;
  private static final int ESEED_BYTES = 64;

  static void declare(Hello hello) {
    Class<?> privateKey = Reflect.find(CLASSES + "PrivateKeyParameters");
    if (privateKey == null) {
      hello.cannot(NAME, "this jar does not have it");
    } else if (!Reflect.has(privateKey, "getSeed")) {
      hello.cannot(NAME, "before 1.81 it has an early draft, whose keys and secrets differ");
    } else {
      hello
          .sets(NAME)
          .can(NAME, "keygen-seed keygen-random key-expanded encaps-given encaps-random")
          .cannot(NAME + " check-pk", "it has no call that checks a key")
          .cannot(NAME + " check-sk", "it has no call that checks a key");
    }
  }

  Call prepare() throws Exception {
    return switch (request.op()) {
      case "keygen" -> keygen();
      case "encaps" -> encaps();
      case "decaps" -> decaps();
      default -> throw new Unsupported("X-Wing has no " + request.op());
    };
  }

  private static Object create(String role, Object... arguments) throws Exception {
    return Reflect.create(Class.forName(CLASSES + role), arguments);
  }

  /** A source that yields this field, if the request has it. */
  private SecureRandom random(String field, int length) {
    return request.has(field)
        ? new GivenRandom(GivenRandom.field(request, field, length))
        : systemRandom;
  }

  private Call keygen() throws Exception {
    var generator = (AsymmetricCipherKeyPairGenerator) create("KeyPairGenerator");
    SecureRandom random = random("seed", SEED_BYTES);
    generator.init((KeyGenerationParameters) create("KeyGenerationParameters", random));
    return () -> {
      AsymmetricCipherKeyPair pair = generator.generateKeyPair();
      return Result.of("pk", encoded(pair.getPublic()), "sk", encoded(pair.getPrivate()));
    };
  }

  private static byte[] encoded(AsymmetricKeyParameter key) throws Exception {
    return (byte[]) Reflect.call(key, "getEncoded");
  }

  private Call encaps() throws Exception {
    var key = (AsymmetricKeyParameter) create("PublicKeyParameters", request.bytes("pk"));
    var generator = (EncapsulatedSecretGenerator) create("KEMGenerator", random("m", ESEED_BYTES));
    return () -> {
      SecretWithEncapsulation secret = generator.generateEncapsulated(key);
      return Result.of("ct", secret.getEncapsulation(), "ss", secret.getSecret());
    };
  }

  private Call decaps() throws Exception {
    Object key = create("PrivateKeyParameters", request.bytes("sk"));
    var extractor = (EncapsulatedSecretExtractor) create("KEMExtractor", key);
    byte[] ct = request.bytes("ct");
    return () -> Result.of("ss", extractor.extractSecret(ct));
  }
}
