package libraries;

import java.security.PrivateKey;
import java.security.Provider;
import java.security.cert.X509Certificate;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1InputStream;
import org.bouncycastle.asn1.cms.AuthEnvelopedData;
import org.bouncycastle.asn1.cms.CMSObjectIdentifiers;
import org.bouncycastle.asn1.cms.ContentInfo;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cms.CMSAlgorithm;
import org.bouncycastle.cms.CMSAuthEnvelopedData;
import org.bouncycastle.cms.CMSEnvelopedData;
import org.bouncycastle.cms.CMSEnvelopedDataGenerator;
import org.bouncycastle.cms.CMSException;
import org.bouncycastle.cms.CMSProcessableByteArray;
import org.bouncycastle.cms.CMSSignedData;
import org.bouncycastle.cms.CMSSignedDataGenerator;
import org.bouncycastle.cms.KEMRecipientInformation;
import org.bouncycastle.cms.RecipientInformation;
import org.bouncycastle.cms.RecipientInformationStore;
import org.bouncycastle.cms.SignerInformation;
import org.bouncycastle.cms.jcajce.JcaSignerInfoGeneratorBuilder;
import org.bouncycastle.cms.jcajce.JcaSimpleSignerInfoVerifierBuilder;
import org.bouncycastle.cms.jcajce.JceCMSContentEncryptorBuilder;
import org.bouncycastle.cms.jcajce.JceKEMEnvelopedRecipient;
import org.bouncycastle.cms.jcajce.JceKEMRecipient;
import org.bouncycastle.cms.jcajce.JceKEMRecipientInfoGenerator;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.operator.jcajce.JcaDigestCalculatorProviderBuilder;
import pqtrial.Adapter.Call;
import pqtrial.Adapter.Refused;
import pqtrial.Adapter.Unsupported;
import pqtrial.Request;
import pqtrial.Result;

/** CMS, which is in bcpkix. The adapter is built without this file for a user's own bcprov. */
final class BcCms {
  private static final Class<?> AUTH_RECIPIENT =
      Reflect.find("org.bouncycastle.cms.jcajce.JceKEMAuthEnvelopedRecipient");

  private final Request request;
  private final Provider provider;
  private final X509CertificateHolder holder;

  private BcCms(Request request, Provider provider) throws Exception {
    this.request = request;
    this.provider = provider;
    holder = request.has("cert") ? new X509CertificateHolder(request.bytes("cert")) : null;
  }

  /** The key is null for the two operations that take none. */
  static Call prepare(Request request, PrivateKey key, Provider provider) throws Exception {
    BcCms cms = new BcCms(request, provider);
    return switch (request.op()) {
      case "sign-cms" -> () -> cms.sign(key);
      case "verify-cms" -> cms::verify;
      case "encrypt-cms" -> cms::encrypt;
      default -> () -> cms.decrypt(key);
    };
  }

  private X509Certificate certificate() throws Exception {
    return new JcaX509CertificateConverter().setProvider(provider).getCertificate(holder);
  }

  private CMSProcessableByteArray content() {
    return new CMSProcessableByteArray(request.bytes("msg"));
  }

  private Result sign(PrivateKey key) throws Exception {
    var digests = new JcaDigestCalculatorProviderBuilder().setProvider(provider).build();
    var signer = new JcaContentSignerBuilder(key.getAlgorithm()).setProvider(provider).build(key);
    var generator = new CMSSignedDataGenerator();
    generator.addSignerInfoGenerator(
        new JcaSignerInfoGeneratorBuilder(digests)
            .setDirectSignature(request.has("no-attributes"))
            .build(signer, holder));
    generator.addCertificate(holder);
    CMSSignedData message = generator.generate(content(), !request.has("detached"));
    return Result.of("cms", message.getEncoded(ASN1Encoding.DER));
  }

  private Result verify() throws Exception {
    byte[] ber = request.bytes("cms");
    var message = request.has("msg") ? new CMSSignedData(content(), ber) : new CMSSignedData(ber);
    // A verifier that is built from the certificate would judge its dates too.
    var verifier =
        new JcaSimpleSignerInfoVerifierBuilder()
            .setProvider(provider)
            .build(certificate().getPublicKey());
    boolean hasSigner = false;
    for (SignerInformation signer : message.getSignerInfos()) {
      if (signer.getSID().match(holder)) {
        if (!signer.verify(verifier)) {
          return Result.of(false);
        }
        hasSigner = true;
      }
    }
    return Result.of(hasSigner);
  }

  /** EnvelopedData, which every release reads. */
  private Result encrypt() throws Exception {
    // RFC 9936 names this KDF, which is not the default in every release, and these key wraps.
    var kdf = new AlgorithmIdentifier(PKCSObjectIdentifiers.id_alg_hkdf_with_sha256);
    var wrap =
        request.set().equals("ML-KEM-512") ? CMSAlgorithm.AES128_WRAP : CMSAlgorithm.AES256_WRAP;
    var generator = new CMSEnvelopedDataGenerator();
    generator.addRecipientInfoGenerator(
        new JceKEMRecipientInfoGenerator(certificate(), wrap).setKDF(kdf).setProvider(provider));
    var cipher = new JceCMSContentEncryptorBuilder(CMSAlgorithm.AES256_CBC).setProvider(provider);
    return Result.of("cms", generator.generate(content(), cipher.build()).getEncoded());
  }

  private Result decrypt(PrivateKey key) throws Exception {
    byte[] ber = request.bytes("cms");
    var info = ContentInfo.getInstance(new ASN1InputStream(ber).readObject());
    RecipientInformationStore recipients;
    JceKEMRecipient reader = new JceKEMEnvelopedRecipient(key);
    if (info != null && CMSObjectIdentifiers.authEnvelopedData.equals(info.getContentType())) {
      recipients = new CMSAuthEnvelopedData(ber).getRecipientInfos();
      if (AUTH_RECIPIENT != null) {
        reader = (JceKEMRecipient) Reflect.create(AUTH_RECIPIENT, key);
      } else if (AuthEnvelopedData.getInstance(info.getContent()).getAuthAttrs() != null) {
        // The plain reader checks the tag, but over the content alone.
        throw new Unsupported("this release reads no authenticated attributes for a KEM recipient");
      }
    } else {
      recipients = new CMSEnvelopedData(ber).getRecipientInfos();
    }
    reader.setProvider(provider);
    Exception failure = new Refused("the message has no such recipient");
    for (RecipientInformation recipient : recipients) {
      if (recipient instanceof KEMRecipientInformation && isNamed(recipient)) {
        try {
          return Result.of("data", recipient.getContent(reader));
        } catch (CMSException refusal) {
          failure = refusal;
        }
      }
    }
    throw failure;
  }

  @SuppressWarnings("unchecked") // RecipientId is a raw Selector
  private boolean isNamed(RecipientInformation recipient) {
    return holder == null || recipient.getRID().match(holder);
  }
}
