import java.security.SecureRandom;
import java.util.Arrays;
import org.bouncycastle.pqc.crypto.xwing.XWingKEMExtractor;
import org.bouncycastle.pqc.crypto.xwing.XWingKEMGenerator;
import org.bouncycastle.pqc.crypto.xwing.XWingKeyGenerationParameters;
import org.bouncycastle.pqc.crypto.xwing.XWingKeyPairGenerator;
import org.bouncycastle.pqc.crypto.xwing.XWingPrivateKeyParameters;

/**
 * Shows that X-Wing in Bouncy Castle 1.81 to 1.87 takes a ciphertext that is too long, and a
 * private key of any length. Section 5.1 of the draft fixes them at 1,120 and 32 bytes. It prints
 * each defect, and exits with 1 if there was one.
 *
 * <pre>java -cp bcprov-jdk18on-1.87.jar BouncyCastleLengths.java</pre>
 */
final class BouncyCastleLengths {
  private static boolean found;

  public static void main(String[] arguments) {
    var random = new SecureRandom();
    var generator = new XWingKeyPairGenerator();
    generator.init(new XWingKeyGenerationParameters(random));
    var pair = generator.generateKeyPair();
    byte[] sk = ((XWingPrivateKeyParameters) pair.getPrivate()).getEncoded();
    var sent = new XWingKEMGenerator(random).generateEncapsulated(pair.getPublic());
    byte[] ct = sent.getEncapsulation();

    mustRefuse(sk, Arrays.copyOf(ct, ct.length + 1));
    mustRefuse(Arrays.copyOf(sk, sk.length + 1), ct);
    mustRefuse(new byte[0], ct);
    System.exit(found ? 1 : 0);
  }

  private static void mustRefuse(byte[] sk, byte[] ct) {
    try {
      new XWingKEMExtractor(new XWingPrivateKeyParameters(sk)).extractSecret(ct);
    } catch (IllegalArgumentException refused) {
      return;
    }
    System.out.printf(
        "decapsulates %d bytes of ciphertext with a private key of %d%n", ct.length, sk.length);
    found = true;
  }
}
