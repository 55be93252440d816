// plan.json and the lines of records.jsonl. docs/evidence.md describes them.
#pragma once

#include "base/json.hpp"
#include "evidence/pack.hpp"
#include "model/judge.hpp"
#include "model/plan.hpp"

namespace pqtrial {

// The check is the writer's to make: the plan's own is left out.
[[nodiscard]] std::string plan_to_json(const Plan& plan, std::string_view secrets_check = {});
[[nodiscard]] Plan read_plan(const Json& json);

// The first thing in which two plans differ that would change their records. The host, the time, the shard and the
// places of files do not. Secret values would, and are the caller's to compare: see secrets_check.hpp.
[[nodiscard]] std::optional<std::string> first_difference(const Plan& a, const Plan& b);

// Appends the record's line, with its line feed, and the payloads that it names. Secrets are in neither.
void append_record(std::string& out, const Record& record, std::vector<const Payload*>& payloads);

// With the judgement as stored. The line is untrusted: whatever is wrong with it is an InputError.
[[nodiscard]] Record read_record(const Json& line, const Plan& plan, const Pack& pack);

}  // namespace pqtrial
