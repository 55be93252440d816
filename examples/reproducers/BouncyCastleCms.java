import java.security.KeyPairGenerator;
import java.security.Security;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.cms.CMSAlgorithm;
import org.bouncycastle.cms.CMSEnvelopedDataGenerator;
import org.bouncycastle.cms.CMSException;
import org.bouncycastle.cms.CMSProcessableByteArray;
import org.bouncycastle.cms.jcajce.JcaSignerInfoGeneratorBuilder;
import org.bouncycastle.cms.jcajce.JceCMSContentEncryptorBuilder;
import org.bouncycastle.cms.jcajce.JceKEMRecipientInfoGenerator;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.operator.jcajce.JcaDigestCalculatorProviderBuilder;

/**
 * Shows where CMS in Bouncy Castle 1.79, which is older than RFC 9882 and RFC 9936, departs from
 * them. It prints each defect, and exits with 1 if there was one.
 *
 * <pre>java -cp bcprov.jar:bcutil.jar:bcpkix.jar BouncyCastleCms.java</pre>
 */
final class BouncyCastleCms {
  private static final byte[] KEY_ID = {1};

  public static void main(String[] arguments) throws Exception {
    Security.insertProviderAt(new BouncyCastleProvider(), 1);
    // The control: the library's default KDF works.
    encrypt(null);
    boolean found = false;
    try {
      encrypt(PKCSObjectIdentifiers.id_alg_hkdf_with_sha256);
    } catch (CMSException refused) {
      System.out.println("ML-KEM in CMS lacks HKDF with SHA-256");
      found = true;
    }
    if (!digestWithoutAttributes().equals(NISTObjectIdentifiers.id_sha512)) {
      System.out.println("an ML-DSA signature with no attributes does not name SHA-512");
      found = true;
    }
    System.exit(found ? 1 : 0);
  }

  private static void encrypt(ASN1ObjectIdentifier kdf) throws Exception {
    var key = KeyPairGenerator.getInstance("ML-KEM-768").generateKeyPair().getPublic();
    var recipient = new JceKEMRecipientInfoGenerator(KEY_ID, key, CMSAlgorithm.AES256_WRAP);
    var generator = new CMSEnvelopedDataGenerator();
    generator.addRecipientInfoGenerator(
        kdf == null ? recipient : recipient.setKDF(new AlgorithmIdentifier(kdf)));
    var cipher = new JceCMSContentEncryptorBuilder(CMSAlgorithm.AES256_CBC).build();
    generator.generate(new CMSProcessableByteArray(new byte[1]), cipher);
  }

  private static ASN1ObjectIdentifier digestWithoutAttributes() throws Exception {
    var key = KeyPairGenerator.getInstance("ML-DSA-44").generateKeyPair().getPrivate();
    return new JcaSignerInfoGeneratorBuilder(new JcaDigestCalculatorProviderBuilder().build())
        .setDirectSignature(true)
        .build(new JcaContentSignerBuilder("ML-DSA-44").build(key), KEY_ID)
        .getDigestAlgorithm()
        .getAlgorithm();
  }
}
