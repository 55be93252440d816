#include "suites/vectors/given.hpp"

namespace pqtrial {

Implementation answers_in_a_file(std::string label) {
  Implementation impl;
  impl.label = std::move(label);
  for (const Family& family : families()) {
    if (family.vectors == nullptr) continue;
    for (const Feature feature : all_of<Feature>())
      if (feature <= Feature::check_sk) impl.features.emplace(&family, feature);
  }
  return impl;
}

Reply reply_in(const Vector& answered) {
  if (answered.validity == Validity::invalid) return {.status = Status::refused, .reason = R"("testPassed" is false)"};
  Reply reply{.status = Status::ok};
  for (const Field field : outputs_of(answered.task)) {
    if (const Blob& bytes = answered[field])
      reply.outputs.push_back({field, std::make_shared<const Payload>(*bytes, sha256(*bytes), bytes)});
  }
  return reply;
}

}  // namespace pqtrial
