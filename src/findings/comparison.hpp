// Whether one implementation can replace another, going by a run that held the two against each other.
#pragma once

#include "findings/findings.hpp"

namespace pqtrial {

// What one side makes of all that the other wrote, for one set.
struct Passage {
  std::uint64_t tried = 0;
  std::map<std::string, std::string> broken;  // what cannot be read → the first reason
  std::set<const Finding*> causes;
  std::set<std::string> read;  // what was read, at least once
};

// One side's private keys in PKCS#8, for one family.
struct KeyForms {
  std::string by_default;
  std::set<KeyForm> writes, reads, misreads;
};

// Inputs of one rule that one side takes and the other refuses.
struct Disagreement {
  std::set<const ParameterSet*> sets;
  std::uint64_t cases = 0;
  std::string example;  // a record's id
};

struct Comparison {
  struct Side {
    Impl impl;
    std::map<const ParameterSet*, Passage> reads;  // of what the other side wrote
    std::map<const Family*, KeyForms> forms;
    std::vector<std::string> lacks;  // capabilities that the other side has
    // What it accepts and the other side refuses, by the rule's words.
    std::map<std::string, Disagreement> invalid_accepted, valid_accepted;

    [[nodiscard]] bool breaks() const;
    [[nodiscard]] std::uint64_t tried() const;
  };
  Side before, after;  // so `after.reads` is the upgrade, and `before.reads` the rollback
  std::vector<const ParameterSet*> sets;
  std::set<const Finding*> regressions;  // where the new side fails and the old one passes
  std::set<const Finding*> new_layouts;  // the same, but about layout alone
  std::set<const Finding*> unsampled;    // where the new side fails, and the old one was too slow to get the case
};

// The plan's first two implementations are the old and the new one. The result points into the plan and the
// findings, which are those of the bundle's tally.
[[nodiscard]] Comparison compare(const Bundle& bundle, const Tally& tally, const std::vector<Finding>& findings);

}  // namespace pqtrial
