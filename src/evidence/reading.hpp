// The model's names, read from untrusted JSON. An unknown one is an InputError.
#pragma once

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "model/plan.hpp"

namespace pqtrial {

template <class T>
[[nodiscard]] T known(T found, std::string_view name, std::string_view where) {
  if (!found) throw InputError('"' + std::string(where) + "\" has the unknown value \"" + std::string(name) + '"');
  return found;
}

template <class Enum>
[[nodiscard]] Enum read_name(const Json& json) {
  return *known(named<Enum>(json.text()), json.text(), json.key());
}

template <class Enum>
[[nodiscard]] Enum read_key(const Json& member) {
  return *known(named<Enum>(member.key()), member.key(), "a key");
}

[[nodiscard]] inline const ParameterSet* read_set(const Json& json) {
  return known(find_set(json.text()), json.text(), json.key());
}

[[nodiscard]] inline Impl read_impl(const Json& json, const Plan& plan) {
  return known(plan.labelled(json.text()), json.text(), json.key());
}

[[nodiscard]] inline std::vector<Impl> read_impls(const Json& json, const Plan& plan) {
  std::vector<Impl> impls = mapped(json.items(), [&](const Json& label) { return read_impl(label, plan); });
  if (impls.empty()) throw InputError("\"impls\" is empty");
  return impls;
}

[[nodiscard]] inline Digest read_digest(const Json& json) {
  Digest digest;
  if (!decode_hex(json.text(), digest)) throw InputError('"' + std::string(json.key()) + "\" is not a SHA-256 in hex");
  return digest;
}

}  // namespace pqtrial
