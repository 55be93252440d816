// The reference's opinion of one reply, given the inputs that the step really got.
#pragma once

#include "model/step_values.hpp"
#include "reference/reference.hpp"

namespace pqtrial {

struct Opinion {
  enum Kind { unknown, right, wrong };
  Kind kind = unknown;
  std::string why;  // it is wrong
};

class Oracle {
 public:
  // Of a slow family's signature, only whether it is valid and starts rightly.
  [[nodiscard]] Opinion opinion(const StepValues& q);
  // Of all the bytes of such a signature. `opinion` must have found it right.
  [[nodiscard]] Opinion second_opinion(const StepValues& q);

  // Remembered. Nothing for a bad seed, and once the slow families have used up their allowance of time.
  [[nodiscard]] const std::optional<reference::KeyPair>& keys(const ParameterSet& set, ByteView seed);
  // Expanded, and the public key that belongs to it.
  [[nodiscard]] std::optional<reference::KeyPair> keys_used(const StepValues& q);

 private:
  [[nodiscard]] bool affords(const ParameterSet& set, Op op);
  [[nodiscard]] Opinion of_cms(const StepValues& q);
  [[nodiscard]] Opinion of_keygen(const StepValues& q);
  [[nodiscard]] Opinion of_private_operation(const StepValues& q);

  std::map<std::pair<const ParameterSet*, Bytes>, std::optional<reference::KeyPair>> keys_;
  std::uint64_t spent_ = 0;
};

[[nodiscard]] reference::Message message_of(const StepValues& q);
// How the reply's signature differs from the one that the key makes with `rnd`; empty if it does not. In a slow family
// only the start is compared.
[[nodiscard]] std::string signing_difference(const StepValues& q, ByteView sk, std::optional<ByteView> rnd);

}  // namespace pqtrial
