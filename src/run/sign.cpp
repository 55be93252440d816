// `sign`: a bundle that verifies gets a signature, from libcrypto or from the library that the user names.
#include "base/console.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "findings/diagnosis.hpp"
#include "run/commands.hpp"
#include "run/library_key.hpp"
#include "verify/audit.hpp"
#include "verify/signature.hpp"

namespace pqtrial {

Exit verify_and_sign(SignOptions options) {
  forbid_core_dumps();
  Password password(options.password_files);
  const std::string& folder = options.bundle;
  const auto key = read_private_key(options.key, password);
  const auto* classical = std::get_if<SigningKey>(&key);
  if (classical && !(options.spec.empty() && options.public_key.empty())) {
    throw InputError(
        "--impl and --public-key are for post-quantum keys. libcrypto signs with this one, so leave them out");
  }
  if (!classical && options.spec.empty()) {
    throw InputError("this is an {} key. Name the library that is to sign with it, as in --impl openssl",
                     std::get<PrivateKeyInfo>(key).algorithm.name);
  }
  const auto named = options.public_key.empty() ? std::nullopt : std::optional{Signer::read(options.public_key)};

  Audit result = full_audit(folder);
  if (!result.problems.empty()) {
    log_to_stderr("error: {} does not verify, so it is not signed: {}", folder, result.problems[0]);
    return Exit::failed;
  }
  std::erase(result.unlisted, kSignatureFile);
  if (!result.unlisted.empty()) {
    throw InputError("{} holds files that are not evidence: {}. Move them out, and sign again", folder,
                     joined(result.unlisted));
  }

  const Bundle bundle(folder);
  const auto sign = [&](const Signer& signer, const SignBytes& sign_bytes, const std::string& how) {
    sign_bundle(bundle, signer, sign_bytes);
    write_stdout(printable_line("Signed {}{} with the key whose SHA-256 is {}.", folder, how, signer.id()));
  };
  if (classical) {
    sign(Signer(*classical), [&](ByteView message) { return classical->sign(message); }, "");
  } else {
    options.specs = {options.spec};
    LibraryKey held(options, std::get<PrivateKeyInfo>(key), named);
    sign(
        held.signer(), [&](ByteView message) { return held.sign(message); },
        " through " + display_name(held.library()));
  }
  return Exit::ok;
}

}  // namespace pqtrial
