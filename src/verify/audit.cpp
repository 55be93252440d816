#include "verify/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "bench/results.hpp"

namespace pqtrial {
namespace {

// Another compiler or processor may round the last digits differently.
constexpr double kTolerance = 1e-9;

std::string subject_of(const Json& line) {
  return fmt::format("the {} of {} {}{}", line["kind"].text(), line["impl"].text(), line.text_or("family"),
                     line.find("set") ? fmt::format("{} {}", line["set"].text(), line["op"].text()) : "");
}

void require_equal(const Json& stored, const Json& computed) {
  const std::vector<Json> members = computed.members();
  for (const Json& expected : members) {
    const Json found = stored[expected.key()];
    const bool agrees = expected.is_text() ? found.text() == expected.text()
                                           : std::abs(found.number() - expected.number()) <=
                                                 kTolerance * std::max(std::abs(expected.number()), 1.0);
    if (!agrees) {
      throw InputError("\"{}\" is {}, but the observations give {} for {}", expected.key(), found.minified(),
                       expected.minified(), subject_of(computed));
    }
  }
  if (stored.members().size() != members.size()) {
    throw InputError("it has figures that the observations do not give for {}", subject_of(computed));
  }
}

// A benchmark's stored statistics must follow from its raw observations.
void check_statistics(const Bundle& bundle) {
  const std::vector<std::string> computed = bench::derived_lines(bench::read_results(bundle));
  JsonDocument document;
  auto next = computed.begin();
  bundle.for_each_line(kMeasurementsFile, [&](const Json& line) {
    if (!bench::is_derived(line["kind"].text())) return;
    if (next == computed.end()) throw InputError("no observations give this line");
    require_equal(line, document.parse(*next++));
  });
  if (next != computed.end()) throw InputError("{} lacks {}", kMeasurementsFile, subject_of(document.parse(*next)));
}

}  // namespace

Audit full_audit(const Path& folder) {
  Audit result = audit(folder, core_count());
  if (!result.problems.empty()) return result;
  const Bundle bundle(folder);
  if (bench::is_benchmark(bundle.plan())) result.attempt([&] { check_statistics(bundle); });
  return result;
}

std::string check_against_binary(const Plan& plan, const std::string& named, Audit& audit) {
  const std::size_t equals = named.find('=');
  const Impl only = equals == std::string::npos ? nullptr : plan.labelled(named.substr(0, equals));
  const std::string path = only ? named.substr(equals + 1) : named;
  const bool is_folder = std::filesystem::is_directory(path);
  std::set<std::string> hashes;
  if (is_folder) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(path)) {
      if (file.is_regular_file()) hashes.insert(to_hex(sha256_of_file(file)));
    }
  } else {
    hashes.insert(to_hex(sha256_of_file(path)));
  }

  std::vector<std::string> matches;
  for (const Implementation& impl : plan.implementations) {
    const std::size_t found =
        std::ranges::count_if(impl.files, [&](const HashedFile& file) { return hashes.contains(file.sha256); });
    if ((only && only != &impl) || found == 0 || (is_folder && found < impl.files.size())) continue;
    matches.push_back(fmt::format("{} ({} of its {})", impl.label, found, counted(impl.files.size(), "file")));
  }
  if (!only && !is_folder && hashes.contains(plan.tool_sha256)) matches.emplace_back("pqtrial itself");
  if (matches.empty()) {
    audit.add(fmt::format("{} {} that {} loaded", path, is_folder ? "does not hold all the files" : "is not a file",
                          only ? only->label : "one of the run's implementations"));
  }
  return fmt::format("{} has the recorded SHA-256 of {}.", path, joined(matches));
}

}  // namespace pqtrial
