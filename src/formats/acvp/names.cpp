// ACVP's words for fields, tasks and revisions.

#include "formats/acvp/acvp.hpp"

namespace pqtrial::acvp {
namespace {

// In the order of Task.
constexpr auto kModes = spelled("keyGen", "encapDecap", "encapDecap", "encapDecap", "encapDecap", "sigGen", "sigVer");
constexpr auto kFunctions =
    spelled("", "encapsulation", "decapsulation", "encapsulationKeyCheck", "decapsulationKeyCheck", "", "");

}  // namespace

std::string_view field_name(const Family* family, Field field) {
  const auto name = family->vectors->acvp_fields.find(field);
  return name == family->vectors->acvp_fields.end() ? "" : name->second;
}

std::string_view mode_of(Task task) { return kModes.at(static_cast<std::size_t>(task)); }

std::string_view function_of(Task task) { return kFunctions.at(static_cast<std::size_t>(task)); }

std::string revision_of(const Family* family, bool with_seed_keys) {
  return std::string(family->vectors->acvp_revision) + (with_seed_keys ? "-tr1" : "");
}

}  // namespace pqtrial::acvp
