// Which symptoms have one cause. docs/findings.md gives the rules.
#pragma once

#include "findings/diagnosis.hpp"

namespace pqtrial {

// With fewer failures, what they have in common may be chance.
inline constexpr std::uint64_t kEnoughCases = 8;

struct FindingKey {
  Impl culprit;  // null for a pair
  const Family* family;
  std::string_view cause;   // the id of a rule or of a deviation's cause
  std::string_view ending;  // such as "-crash"

  auto operator<=>(const FindingKey&) const = default;
  [[nodiscard]] std::string name() const { return std::string(cause).append(ending); }
  [[nodiscard]] std::string id() const;
};

// The findings that one symptom belongs to, more and more widely seen.
struct Joined {
  FindingKey own;        // that it would make alone
  FindingKey explained;  // whose deviation or rule explains it, or else its own
  FindingKey root;       // at the end of what that one depends on: the one that is reported
};

// One for each. It drops the deviations that nothing backs.
[[nodiscard]] std::vector<Joined> join(std::span<Diagnosis> symptoms);

}  // namespace pqtrial
