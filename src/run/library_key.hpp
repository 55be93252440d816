// A user's post-quantum private key, in the hands of a library that they named. The reference is not hardened, so it
// never gets the key: not to sign, to expand it, or to check it.
#pragma once

#include "run/trial.hpp"
#include "verify/signer.hpp"

namespace pqtrial {

class LibraryKey {
 public:
  // Starts the library. `named` is the public key, if the user gave it. Throws an InputError if the library is the
  // reference or cannot take this key, and a TrialError if it misbehaves.
  LibraryKey(const ImplOptions& options, const PrivateKeyInfo& key, const std::optional<Signer>& named);

  [[nodiscard]] const Signer& signer() const { return *signer_; }
  [[nodiscard]] const Implementation& library() const { return plan_.implementations.front(); }
  // The signature holds under `signer`.
  [[nodiscard]] Bytes sign(ByteView message);

 private:
  void expand_seed();
  void choose_signer(const std::optional<Signer>& named);
  void choose_input();
  [[nodiscard]] Reply ask(Call call);
  [[noreturn]] void refuse_form(std::string_view what_happens) const;

  PrivateKeyInfo key_;  // with what the library derives from its seed
  KeyForm form_;        // of the user's file
  const ParameterSet& set_;
  Plan plan_;
  Pool pool_;
  WorkerSet workers_{pool_};
  std::optional<Signer> signer_;
  std::optional<Input> input_;
};

}  // namespace pqtrial
