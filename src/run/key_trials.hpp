// Trying keys on a library outside the evidence: to learn which forms it reads, and to prove a conversion.
#pragma once

#include "engine/worker_set.hpp"
#include "suites/replay/replay.hpp"

namespace pqtrial {

// The seed comes first, as the RFCs recommend. The last loses it.
inline constexpr KeyForm kStandardForms[] = {KeyForm::seed, KeyForm::both, KeyForm::expanded};

// The reference's worker, which verifies what libraries sign. It is started unless the user named it.
[[nodiscard]] Impl start_checker(Plan& plan, Pool& pool);

[[nodiscard]] Artifact key_in_form(const ParameterSet& set, KeyForm form, ByteView seed, ByteView sk);

class KeyTrials {
 public:
  KeyTrials(const Plan& plan, Impl checker, Pool& pool) : plan_(plan), checker_(checker), workers_(pool) {}

  // The case that `replay` has for a key.
  [[nodiscard]] Record use(const Artifact& key, Impl library);
  // For each library, and each set that has several forms and a private key among the artifacts.
  [[nodiscard]] FormsRead forms_read(const std::vector<Artifact>& artifacts);

 private:
  const Plan& plan_;
  Impl checker_;
  WorkerSet workers_;
};

}  // namespace pqtrial
