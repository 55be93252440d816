// One key of one set as the reference has it, and the steps that put a library's reading of it to use.
#pragma once

#include "formats/keys/key.hpp"
#include "suites/formats/formats.hpp"

namespace pqtrial::formats {

struct Variant {
  KeyForm form;
  Encoding encoding;

  [[nodiscard]] bool is_public() const { return form == KeyForm::spki; }
  [[nodiscard]] std::string name() const;
};

// How many such calls the implementation gets for one purpose and set. It can be none, but only in a slow family.
[[nodiscard]] std::size_t allowance(const Plan& plan, std::uint64_t slowness, const ParameterSet& set, Op op);

class Sample {
 public:
  Sample(const Plan& plan, const ParameterSet& set);

  // False where the reference's signature costs more than the profile allows.
  [[nodiscard]] bool is_usable() const { return usable_; }
  [[nodiscard]] Bytes der(KeyForm form, bool with_public_key = false) const;
  [[nodiscard]] Call use(Impl impl, const Value& key, Variant variant) const;
  // Adds `use`, and the checks that its result is this key's. `refusal` is the verdict if the library says no.
  StepRef expect_use(Case& c, Impl impl, const Value& key, Variant variant, Verdict refusal, Verdict wrong) const;
  // After `expect_use` with a private key: what only the whole of the right key gives.
  void expect_exact(Case& c, StepRef used, Impl impl, const Value& key, Variant variant) const;

  const ParameterSet& set;
  Value seed;
  reference::KeyPair keys;
  Value certificate;  // of a signature set

 private:
  bool usable_;
  Value pk_, randomness_, sig_;
  Sent sent_;
  Message message_{};
};

// Each adds the cases of one group.
void add_exports(const Plan& plan, const Sample& sample, const std::vector<Impl>& parties, std::vector<Case>& cases);
void add_imports(const Plan& plan, const Sample& sample, Impl impl, std::vector<Case>& cases);
void add_certificates(const Plan& plan, const Sample& sample, const std::vector<Impl>& parties,
                      std::vector<Case>& cases);
void add_messages(const Plan& plan, const Sample& sample, const std::vector<Impl>& parties, std::vector<Case>& cases);

[[nodiscard]] bool has_cms(Impl impl, const Family* family);

}  // namespace pqtrial::formats
