import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.OutputStream;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Security;
import java.util.Arrays;
import java.util.Date;
import java.util.Hashtable;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.cms.AttributeTable;
import org.bouncycastle.asn1.cms.CMSAttributes;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509v2CRLBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.cms.CMSAlgorithm;
import org.bouncycastle.cms.CMSAuthEnvelopedDataStreamGenerator;
import org.bouncycastle.cms.CMSEnvelopedDataStreamGenerator;
import org.bouncycastle.cms.CMSSignedDataStreamGenerator;
import org.bouncycastle.cms.RecipientInfoGenerator;
import org.bouncycastle.cms.SimpleAttributeTableGenerator;
import org.bouncycastle.cms.jcajce.JcaSignerInfoGeneratorBuilder;
import org.bouncycastle.cms.jcajce.JceCMSContentEncryptorBuilder;
import org.bouncycastle.cms.jcajce.JceKEKRecipientInfoGenerator;
import org.bouncycastle.cms.jcajce.JceKEMRecipientInfoGenerator;
import org.bouncycastle.cms.jcajce.JceKeyTransRecipientInfoGenerator;
import org.bouncycastle.jcajce.spec.MLKEMParameterSpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.operator.OutputAEADEncryptor;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.operator.jcajce.JcaDigestCalculatorProviderBuilder;
import org.bouncycastle.util.test.FixedSecureRandom;

/** Writes this folder's messages. Run it here, with the three jars of Bouncy Castle 1.87. */
final class Write {
  private static final byte[] KEY_ID = {1};
  private static final int CHUNK = 8;

  public static void main(String[] arguments) throws Exception {
    Security.insertProviderAt(new BouncyCastleProvider(), 1);
    var sha256 = new AlgorithmIdentifier(NISTObjectIdentifiers.id_sha256);
    var hkdf = new AlgorithmIdentifier(PKCSObjectIdentifiers.id_alg_hkdf_with_sha512);
    var kdf2 = new AlgorithmIdentifier(X9ObjectIdentifiers.id_kdf_kdf2, sha256);
    var kdf3 = new AlgorithmIdentifier(X9ObjectIdentifiers.id_kdf_kdf3, sha256);
    var kmac128 = new AlgorithmIdentifier(NISTObjectIdentifiers.id_Kmac128);
    var kmac256 =
        new AlgorithmIdentifier(NISTObjectIdentifiers.id_Kmac256, new DEROctetString(KEY_ID));
    var wrap = CMSAlgorithm.AES128_WRAP;
    envelope("hkdf512-cbc", CMSAlgorithm.AES256_CBC, kem(hkdf, CMSAlgorithm.AES256_WRAP));
    envelope("kdf2-gcm-appended", CMSAlgorithm.AES128_GCM, kem(kdf2, wrap));
    envelope(
        "kmac128-wrap-pad",
        CMSAlgorithm.AES128_CBC,
        kem(kmac128, NISTObjectIdentifiers.id_aes128_wrap_pad));
    envelope("kmac256-cbc", CMSAlgorithm.AES192_CBC, kem(kmac256, CMSAlgorithm.AES192_WRAP));
    envelope(
        "ccm-and-others",
        CMSAlgorithm.AES128_CCM,
        kem(hkdf, wrap),
        new JceKEKRecipientInfoGenerator(KEY_ID, new SecretKeySpec(new byte[16], "AES")),
        new JceKeyTransRecipientInfoGenerator(KEY_ID, pair("RSA").getPublic()));

    var authenticated = new CMSAuthEnvelopedDataStreamGenerator();
    authenticated.setBufferSize(CHUNK);
    authenticated.addRecipientInfoGenerator(kem(kdf3, wrap));
    var attributes =
        new AttributeTable(new Hashtable<>())
            .add(CMSAttributes.contentType, PKCSObjectIdentifiers.data);
    authenticated.setAuthenticatedAttributeGenerator(new SimpleAttributeTableGenerator(attributes));
    var gcm =
        (OutputAEADEncryptor) new JceCMSContentEncryptorBuilder(CMSAlgorithm.AES128_GCM).build();
    send(authenticated.open(file("kdf3-gcm-attributes"), gcm));
    twoSigners();
  }

  private static RecipientInfoGenerator kem(AlgorithmIdentifier kdf, ASN1ObjectIdentifier wrap)
      throws Exception {
    byte[] seed = new byte[64];
    Arrays.fill(seed, (byte) 7);
    KeyPairGenerator generator = KeyPairGenerator.getInstance("ML-KEM");
    generator.initialize(MLKEMParameterSpec.ml_kem_512, new FixedSecureRandom(seed));
    return new JceKEMRecipientInfoGenerator(KEY_ID, generator.generateKeyPair().getPublic(), wrap)
        .setKDF(kdf);
  }

  private static void envelope(
      String name, ASN1ObjectIdentifier cipher, RecipientInfoGenerator... recipients)
      throws Exception {
    var generator = new CMSEnvelopedDataStreamGenerator();
    generator.setBufferSize(CHUNK);
    Arrays.stream(recipients).forEach(generator::addRecipientInfoGenerator);
    send(generator.open(file(name), new JceCMSContentEncryptorBuilder(cipher).build()));
  }

  private static void twoSigners() throws Exception {
    KeyPair pair = pair("ML-DSA-44");
    var signer = new JcaContentSignerBuilder("ML-DSA-44").build(pair.getPrivate());
    var classical = new JcaContentSignerBuilder("SHA256withECDSA").build(pair("EC").getPrivate());
    var name = new X500Name("CN=signer");
    var past = new Date(0);
    var certificate =
        new JcaX509v3CertificateBuilder(name, BigInteger.TEN, past, past, name, pair.getPublic())
            .build(classical);
    var infos = new JcaSignerInfoGeneratorBuilder(new JcaDigestCalculatorProviderBuilder().build());
    var generator = new CMSSignedDataStreamGenerator();
    generator.setBufferSize(CHUNK);
    generator.addSignerInfoGenerator(infos.build(classical, KEY_ID));
    infos.setContentDigest(new AlgorithmIdentifier(NISTObjectIdentifiers.id_shake256));
    generator.addSignerInfoGenerator(infos.build(signer, certificate));
    generator.addCertificate(certificate);
    generator.addCRL(new X509v2CRLBuilder(name, past).build(classical));
    send(generator.open(file("two-signers"), true));
  }

  private static KeyPair pair(String algorithm) throws Exception {
    return KeyPairGenerator.getInstance(algorithm).generateKeyPair();
  }

  private static OutputStream file(String name) throws Exception {
    return new FileOutputStream(name + ".ber");
  }

  private static void send(OutputStream stream) throws Exception {
    stream.write("Sent in several chunks, as a stream is.".getBytes(UTF_8));
    stream.close();
  }
}
