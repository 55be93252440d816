// Each implementation on trial consumes artifacts that were stored earlier.
#pragma once

#include "evidence/bundle.hpp"
#include "formats/artifacts/files.hpp"
#include "suites/suite.hpp"

namespace pqtrial {

struct Stored {
  Impl producer;
  Artifact artifact;
  std::optional<Step> origin;  // the producer's own step, where the artifact is its output
  // Completes the artifact once its group is built, so that the reference's work is shared among the threads.
  void (*prepare)(Artifact&) = nullptr;
};

// By library and set, the names of the forms of private key that it reads: "seed both".
using FormsRead = std::map<std::pair<Impl, const ParameterSet*>, std::string>;

// `checker` is the reference's worker, which verifies what consumers sign.
void replay_groups(const Plan& plan, Impl checker, std::vector<Stored> stored, Schedule& schedule,
                   const FormsRead& forms = {});
[[nodiscard]] std::vector<Case> replay_cases(const Plan& plan, const Stored& stored, Impl consumer, Impl checker);

// These add the producers to the plan, under labels that are still free. The bundle must outlive the run.
[[nodiscard]] std::vector<Stored> stored_in(const Bundle& bundle, Plan& plan, Schedule& schedule);
[[nodiscard]] std::vector<Stored> stored_in(const Inventory& inventory, Plan& plan, Schedule& schedule);

}  // namespace pqtrial
