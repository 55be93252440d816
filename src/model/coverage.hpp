// Which operations of which implementations a run really tested. Counts of outcomes cannot tell: a library that answers
// only key generation has no failure either.
#pragma once

#include "model/judge.hpp"

namespace pqtrial {

// What a library for this set is for: key generation, and the two operations on its keys.
[[nodiscard]] std::array<Op, 3> main_operations(const ParameterSet& set);
[[nodiscard]] bool is_main_operation(const ParameterSet& set, Op op);

class Coverage {
 public:
  struct Operations {
    std::set<Op> answered;  // in a case that applied
    // On valid input: what the hello does not rule out, and what a case shows working or failing. Signatures count only
    // through the pure interface, where the library has that.
    std::set<Op> asked, accepted;
    // The same for a forged signature, a changed ciphertext or a bad key, of the right length.
    std::set<Op> asked_invalid, judged_invalid;
  };
  // By label, so that the order is the same in every run. The implementations must outlive it.
  using Entries = std::map<std::pair<std::string_view, const ParameterSet*>, Operations>;

  void add(const Record& record);
  void add(const Coverage& other);
  [[nodiscard]] Operations& of(Impl impl, const ParameterSet* set) { return entries_[{impl->label, set}]; }
  [[nodiscard]] const Operations& of(Impl impl, const ParameterSet* set) const;
  [[nodiscard]] const Entries& entries() const { return entries_; }

  // The implementation declared the operation and was asked for it, but no case shows it working or failing.
  [[nodiscard]] bool is_untested(Impl impl, const ParameterSet* set, Op op) const;
  // The same for invalid input.
  [[nodiscard]] bool is_untested_on_invalid(Impl impl, const ParameterSet* set, Op op) const;
  // A case shows the operation working or failing, in one of these sets that is of this family.
  [[nodiscard]] bool is_shown(Impl impl, const std::vector<const ParameterSet*>& sets, const Family* family,
                              Op op) const;

 private:
  Entries entries_;
};

// Each list of operations, with its name in groups.jsonl.
inline constexpr std::pair<const char*, std::set<Op> Coverage::Operations::*> kOperationLists[] = {
    {"answered", &Coverage::Operations::answered},
    {"asked", &Coverage::Operations::asked},
    {"accepted", &Coverage::Operations::accepted},
    {"asked_invalid", &Coverage::Operations::asked_invalid},
    {"judged_invalid", &Coverage::Operations::judged_invalid}};

}  // namespace pqtrial
