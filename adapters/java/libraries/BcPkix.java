package libraries;

import java.io.IOException;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.Provider;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** Certificates, from bcpkix. The adapter is built without this file for a user's own bcprov. */
final class BcPkix {
  private BcPkix() {}

  static byte[] selfSigned(KeyPair pair, Provider provider)
      throws IOException, OperatorCreationException {
    X500Name name = new X500Name(JcaAdapter.SUBJECT);
    var signer = new JcaContentSignerBuilder(pair.getPrivate().getAlgorithm());
    return new JcaX509v3CertificateBuilder(
            name,
            BigInteger.ONE,
            JcaAdapter.NOT_BEFORE,
            JcaAdapter.NOT_AFTER,
            name,
            pair.getPublic())
        .build(signer.setProvider(provider).build(pair.getPrivate()))
        .getEncoded();
  }
}
