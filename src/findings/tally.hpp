// What reports need of a run's records, in memory that does not grow with the run.
#pragma once

#include "evidence/bundle.hpp"

namespace pqtrial {

// The cases of one suite, set and list of implementations.
struct Cell {
  std::string_view suite;
  const ParameterSet* set;
  std::vector<Impl> impls;
  Counts counts;
  std::map<std::string_view, Counts> rules;  // the same, by the rule's id
  // The first few cases of each verdict.
  std::vector<std::pair<std::string, Verdict>> examples;
  // The first few reasons for NOT_APPLICABLE, by their position among the tally's gaps, and the cases of each.
  std::map<std::size_t, std::uint64_t> gaps;
};

// FAIL or LENIENT records of one cell that look alike: the same verdict and rule, decided by the same step, on inputs
// with the same flaw and properties.
struct Symptom {
  Record smallest;
  std::size_t cell;  // its position in the tally
  std::size_t size;  // of the smallest record's inputs
  std::uint64_t count = 0;
  bool file_is_wrong = false;  // the reference sides with the library against a vector file
};

// NOT_APPLICABLE records with one reason.
struct Gap {
  Impl impl;
  std::string reason;
  std::set<std::string_view> suites;
  std::set<const ParameterSet*> sets;
  std::uint64_t count = 0;
};

// Everything is in the order of its first record.
class Tally {
 public:
  static constexpr std::uint64_t kExamples = 8;

  void add(const Record& record);
  void add_dropped(const GroupEntry& group);

  [[nodiscard]] const Counts& counts() const { return counts_; }
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }
  [[nodiscard]] const std::vector<Symptom>& symptoms() const { return symptoms_; }
  [[nodiscard]] const std::vector<Gap>& gaps() const { return gaps_; }
  [[nodiscard]] const Coverage& coverage() const { return coverage_; }
  // False if the bundle has dropped records, and does not say which rules and operations they tested.
  [[nodiscard]] bool knows_coverage() const { return knows_coverage_; }
  // Null for a record that is neither FAIL nor LENIENT, or was not added.
  [[nodiscard]] const Symptom* symptom_of(const Record& record) const;

 private:
  std::size_t cell_of(std::string_view suite, const ParameterSet* set, const std::vector<Impl>& impls);
  void add_symptom(std::size_t cell, const Record& record);
  void add_gap(Cell& cell, const Record& record);
  [[nodiscard]] std::string looks_of(const Record& record) const;

  Counts counts_;
  std::vector<Cell> cells_;
  std::vector<Symptom> symptoms_;
  std::vector<Gap> gaps_;
  Coverage coverage_;
  bool knows_coverage_ = true;
  std::set<std::string> wrong_vectors_;  // the ids of their records
  std::size_t last_cell_ = 0;
  std::map<std::tuple<std::string_view, const ParameterSet*, std::vector<Impl>>, std::size_t> cell_index_;
  std::map<std::pair<std::size_t, std::string>, std::size_t> symptom_index_;
  std::map<std::pair<Impl, std::string>, std::size_t> gap_index_;
};

// The tally points into the bundle's plan.
[[nodiscard]] Tally tally_of(const Bundle& bundle);

// The implementation whose step decided the record, or else its last one.
[[nodiscard]] Impl deciding_impl(const Record& record);

}  // namespace pqtrial
