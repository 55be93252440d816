// What each command does. It takes its options as the user gave them, prints its result, and returns its exit status.
#pragma once

#include "bench/stopwatch.hpp"
#include "report/estimate/estimate.hpp"
#include "run/trial.hpp"

namespace pqtrial {

struct RunOptions : TrialOptions {
  std::vector<std::string> suites, vectors, with;
  std::string keep = "all", shard = "1/1", only, expect;
  std::uint64_t cases = 0;
};
Exit run_suites(RunOptions options);

Exit run_comparison(const std::string& old_spec, const std::string& new_spec, TrialOptions options);

struct ReplayOptions : TrialOptions {
  std::string source;
  std::vector<std::string> password_files;
  bool keep_secrets = false;
};
Exit run_replay(ReplayOptions options);

struct ConvertOptions : ImplOptions {
  std::string source, library, out;
  std::vector<std::string> password_files;
};
Exit convert_keys(ConvertOptions options);

struct BenchOptions : TrialOptions {
  bench::Method method;
  std::string clock = "own";
  std::string published;
};
Exit run_bench(BenchOptions options);

Exit check_adapters(const ImplOptions& options);

Exit merge_shards(const std::vector<std::string>& folders, const std::string& out, const std::string& expect,
                  bool verbose);
// Two benchmarks of different hosts are shown, and then refused with an InputError.
Exit diff_bundles(const std::string& earlier, const std::string& later, double threshold_percent);

// An empty --key, as from a variable that is not set, must not pass for none.
inline constexpr std::string_view kNoKey("\0", 1);

struct VerifyOptions {
  std::string bundle, key{kNoKey};
  std::vector<std::string> vectors, binaries;
  bool reference = false;
};
Exit verify_bundle(const VerifyOptions& options);

struct SignOptions : ImplOptions {
  std::string bundle, key, public_key, spec;
  std::vector<std::string> password_files;
};
Exit verify_and_sign(SignOptions options);

struct ReportOptions {
  std::string bundle, format = "html", expect, key{kNoKey};
};
Exit print_report(const ReportOptions& options);
Exit explain_case(const std::string& folder, const std::string& id, const std::string& out);

// `requests` is a file of the protocol's frames.
Exit debug_worker(const ImplOptions& options, const std::string& requests);

struct EstimateOptions {
  std::vector<std::string> bundles, sets, mix;
  std::uint64_t protocol_bytes = 0, allowance = kDefaultAllowance;
  std::string published;
  bool as_json = false;
};
Exit print_estimate(const EstimateOptions& options);

// These two go on past what they cannot get, so that one command gets all that it can.
Exit fetch_vectors(const std::string& mirror, const std::string& release);
Exit install_peers(const std::vector<std::string>& names);

Exit list_vectors(bool as_json);
// With `only`, that peer's known releases.
Exit list_peers(const std::string& only, bool as_json);
Exit print_toolchain(const std::string& program);
Exit export_vectors(const TrialOptions& options);

}  // namespace pqtrial
