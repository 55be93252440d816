// What a failed step did, in words for a finding's detail. A record's own `reason` only says which check failed.
#pragma once

#include "findings/oracle.hpp"
#include "model/judge.hpp"

namespace pqtrial {

// "signing refuses a message of 33 bytes with the empty context: Invalid data"
[[nodiscard]] std::string refusal_in(const Case& c, int step);
// Of a user's private key: "the key is in the expanded form, and go reads only seeds". Else empty.
[[nodiscard]] std::string key_form_in(const Case& c);
// Whether the library is known to read other forms, and not that one.
[[nodiscard]] bool lacks_form(const Case& c);
// "a message of 200 bytes with the empty context, prehashed with SHA2-512". Empty if the step has none, or a secret
// one.
[[nodiscard]] std::string message_in(const Case& c, int step);
// Of the check that failed, or else the record's reason.
[[nodiscard]] std::string failure_in(const Record& record);

// How a key file that a library wrote departs from the standard's.
struct WrongEncoding {
  std::string predicate;  // for the title
  std::string detail;
  bool holds_wrong_key = false;  // the container is right
};

// Nothing if the step is no export, or if no part can be named.
[[nodiscard]] std::optional<WrongEncoding> wrong_encoding(const StepValues& q, Oracle& oracle);
// What is wrong with the key file that a step was given. Empty if there is none, or nothing is seen.
[[nodiscard]] std::string flaw_in_key_file(const StepValues& q);

}  // namespace pqtrial
