// Every command's options and help, and the one call that it makes.
#include <algorithm>

#include "acvp/commands.hpp"
#include "cli/command.hpp"
#include "formats/vectors/cache.hpp"
#include "run/commands.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial::cli {
namespace {

using Options = std::vector<Option>;
using Texts = std::vector<std::string>;

Options all_options(std::initializer_list<Options> lists) {
  Options options;
  for (const Options& list : lists) options.insert(options.end(), list.begin(), list.end());
  return options;
}

Options without(std::string_view name, Options options) {
  std::erase_if(options, [&](const Option& option) { return option.name == name; });
  return options;
}

// With --impl, a command also reads pqtrial.toml.
Options impl_options(ImplOptions& o) {
  return {
      {"--impl", "SPEC", "A library, as [LABEL=]NAME[@VERSION][:PATH]; may be repeated", &o.specs},
      {"--launcher", "[LABEL=]COMMAND", "Start the worker through this command, such as an emulator or ssh",
       &o.launchers},
      {"--env", "LABEL=NAME=VALUE", "Set a variable for the worker", &o.environment},
      {"--wraps", "LABEL=LIBRARY", "Declare that the implementation is a layer over that library", &o.wraps},
      {"--slowness", "LABEL=N", "It is about N times slower than portable C, so it gets fewer cases and more time",
       &o.slowness},
      {"--timeout", "SECONDS", "Time for one request, on top of a multiple of its usual cost (default 10)", &o.timeout},
      {"--memory", "MIB", "Memory for one worker (default 4096)", &o.memory_mib}};
}

Option verbose_option(bool& verbose) {
  return {"--verbose", "", "Print every finding and table, and not only what fits a screen", &verbose};
}

Options trial_options(TrialOptions& o) {
  return {{"--set", "NAME|GLOB,...", "Parameter sets, such as ML-KEM-768 or 'ML-DSA-*'", &o.sets, kCommaSeparated},
          {"--seed", "TEXT", "All inputs derive from it (default: pqtrial)", &o.seed},
          {"--jobs", "N", "Threads, each with its own workers (default: one for each core)", &o.jobs},
          {"--out", "DIR", "A new or empty folder for the bundle (default: a new one in pqtrial-out)", &o.out},
          verbose_option(o.verbose)};
}

Option bundle_argument(std::string& folder) { return {"BUNDLE", "DIR", "The bundle's folder", &folder, kRequired}; }

Option password_option(Texts& files) {
  return {"--password-file", "FILE", "Its first line opens encrypted files; may be repeated. Or set PQTRIAL_PASSWORD",
          &files};
}

Option expect_option(std::string& path) {
  return {"--expect", "FILE", "Known findings, with reasons: a new one fails, and so does one that has gone", &path};
}

Option choice(const char* name, const char* help, std::string& target, Texts choices) {
  return {name, "NAME", help, &target, 0, std::move(choices)};
}

// The commands that try libraries.

Command run_command() {
  static RunOptions o;
  const Texts profiles(kNames<Profile>.begin(), kNames<Profile>.end());
  return {"run", "Put libraries on trial, and write the evidence",
          all_options({impl_options(o),
                       trial_options(o),
                       {{"--suite", "NAME,...", "Only these suites", &o.suites, kCommaSeparated, suite_names()},
                        choice("--profile", "How much to try (default: standard)", o.profile, profiles),
                        {"--vectors", "PATH", "A vector file, folder or archive; may be repeated", &o.vectors},
                        {"--cases", "N", "Exchanges for each set and ordered pair", &o.cases},
                        {"--only", "ID", "Just the case with this id", &o.only},
                        {"--with", "ID", "With --only: this case too, in the same worker; may be repeated", &o.with},
                        {"--shard", "I/N", "Only the Ith of N equal parts", &o.shard},
                        {"--strict", "", "LENIENT fails the run too", &o.strict},
                        expect_option(o.expect),
                        {"--keep", "WHAT", "Which records to store (default: all)", &o.keep, 0, {"all", "findings"}},
                        {"--resume", "", "Go on with the unfinished run in --out", &o.resume}}}),
          [] { return run_suites(o); }};
}

Command replay_command() {
  static ReplayOptions o;
  return {
      "replay", "Have libraries consume stored keys, ciphertexts, signatures and certificates",
      all_options({{{"SOURCE", "PATH", "A bundle; or a folder, archive or file of your own", &o.source, kRequired}},
                   impl_options(o),
                   trial_options(o),
                   {password_option(o.password_files),
                    {"--strict", "", "LENIENT findings count as failures in the reports", &o.strict},
                    {"--keep-secrets", "", "For test keys only: store private keys and libraries' words in the bundle",
                     &o.keep_secrets}}}),
      [] { return run_replay(o); }};
}

Command convert_command() {
  static ConvertOptions o;
  return {"convert", "Write each key that a library cannot read in a standard form that it can",
          all_options(
              {{{"SOURCE", "PATH", "A folder, archive or file of your own; it is never changed", &o.source, kRequired},
                {"--for", "SPEC", "The library that must read the keys", &o.library, kRequired},
                {"--out", "DIR", "A new or empty folder for the converted files", &o.out, kRequired},
                password_option(o.password_files)},
               without("--impl", impl_options(o))}),
          [] { return convert_keys(o); }};
}

Command compare_command() {
  static TrialOptions o;
  static std::string before, after;
  return {"compare", "Say whether one library or version can replace another",
          all_options(
              {{{"OLD", "SPEC", "The library in use", &before, kRequired},
                {"NEW", "SPEC", "The one to replace it", &after, kRequired},
                choice("--profile", "How much to try (default: standard)", o.profile, {"quick", "standard", "full"})},
               without("--impl", impl_options(o)),
               trial_options(o)}),
          [] { return run_comparison(before, after, o); }};
}

Command bench_command() {
  static BenchOptions o;
  const Texts profiles{"standard", "selected", "full"};
  return {
      "bench", "Time libraries side by side, once each agrees with itself",
      all_options(
          {impl_options(o),
           // Only one call runs at a time, or they would slow each other.
           without("--jobs", trial_options(o)),
           {choice("--profile", "Sets to time without --set (default: standard)", o.profile, profiles),
            {"--launches", "N", "Independent starts of each worker (default: 10)", &o.method.launches},
            {"--batches", "N", "Timed batches for each row, over all launches (default: 50)", &o.method.batches},
            {"--batch-ms", "MS", "A batch is doubled to about this time (default: 20)", &o.method.batch_ms},
            {"--budget", "SECONDS", "A row that would take longer gets a reduced n (default: 5)", &o.method.budget},
            choice("--clock", "wall also counts time lost to other processes (default: own)", o.clock, {"own", "wall"}),
            {"--published", "CSV", "Show others' figures beside ours", &o.published}}}),
      [] { return run_bench(o); }};
}

Command doctor_command() {
  static ImplOptions o;
  return {"doctor", "Check an adapter with known answers, and say what is wrong with it", impl_options(o),
          [] { return check_adapters(o); }};
}

// The commands that take bundles.

Command explain_command() {
  static std::string bundle, id, out;
  return {"explain",
          "List a bundle's findings, or show one case step by step",
          {bundle_argument(bundle),
           {"ID", "TEXT", "A case's id, or a finding's for its smallest case", &id},
           {"--out", "DIR", "Write the case's inputs and outputs to this new or empty folder", &out}},
          [] { return explain_case(bundle, id, out); }};
}

Command debug_command() {
  static ImplOptions o;
  static std::string requests;
  Options options = impl_options(o);
  std::erase_if(options, [](const Option& option) { return option.name != "--impl" && option.name != "--env"; });
  options.push_back({"REQUEST", "FILE", "The request.bin that `explain --out` wrote", &requests, kRequired});
  return {"debug", "Run the request behind a crash or a hang under gdb", options,
          [] { return debug_worker(o, requests); }};
}

Command verify_command() {
  static VerifyOptions o;
  return {
      "verify",
      "Check every hash of a bundle and judge every record again, with no library",
      {bundle_argument(o.bundle),
       {"--key", "PUBLIC_KEY", "It must be signed by this key, or this certificate's, and hold no other file", &o.key},
       {"--vectors", "PATH", "Its vector cases must be those of these files; may be repeated", &o.vectors},
       {"--reference", "", "Its expected results must be those of pqtrial's reference", &o.reference},
       {"--binary", "[LABEL=]PATH", "The run must have loaded this file, or from this folder; may be repeated",
        &o.binaries}},
      [] { return verify_bundle(o); }};
}

Command estimate_command() {
  static EstimateOptions o;
  return {"estimate",
          "Sizes, the time and bytes of a workload, and a deployment checklist",
          {{"BUNDLE", "DIR", "Bundles from bench, run, replay or compare", &o.bundles},
           {"--set", "NAME|GLOB,...", "Parameter sets (default: those that were timed)", &o.sets, kCommaSeparated},
           {"--mix", "[SET:]NAME=COUNT[/s],...", "Calls of keygen, encaps, decaps, sign, verify; pk, ct, sig sent",
            &o.mix, kCommaSeparated},
           {"--protocol-bytes", "N", "What the protocol adds to the whole workload (default: 0)", &o.protocol_bytes},
           {"--allowance", "BYTES", "A certificate's size beyond its key and signature (default: 300)", &o.allowance},
           {"--published", "CSV", "Show others' figures beside ours", &o.published},
           {"--json", "", "Only the table of --mix, as JSON", &o.as_json}},
          [] { return print_estimate(o); }};
}

Command report_command() {
  static ReportOptions o;
  const Texts formats{"html", "text", "junit", "markdown", "csv", "json", "cyclonedx", "expect"};
  return {"report",
          "Verify a bundle, and print its report",
          {bundle_argument(o.bundle),
           choice("--format", "What to print (default: html)", o.format, formats),
           expect_option(o.expect),
           {"--key", "PUBLIC_KEY", "It must be signed by this PEM key; the page then says so", &o.key}},
          [] { return print_report(o); }};
}

Command sign_command() {
  static SignOptions o;
  return {"sign", "Verify a bundle, and sign its manifest",
          all_options(
              {{bundle_argument(o.bundle),
                {"--key", "PRIVATE_KEY", "A file or a pipe: ML-DSA, SLH-DSA, Ed25519, Ed448, ECDSA or RSA", &o.key,
                 kRequired},
                password_option(o.password_files),
                {"--public-key", "FILE", "For an expanded ML-DSA key: its public key or certificate", &o.public_key},
                {"--impl", "SPEC", "The library that signs with a post-quantum key; never the reference", &o.spec,
                 kNoConfig}},
               without("--impl", without("--wraps", without("--slowness", impl_options(o))))}),
          [] { return verify_and_sign(o); }};
}

Command merge_command() {
  static Texts bundles;
  static std::string out, expect;
  static bool verbose = false;
  return {"merge",
          "Join the shards of a run into one bundle",
          {{"BUNDLE", "DIR", "Every shard's bundle, in any order", &bundles, kRequired},
           {"--out", "DIR", "A new or empty folder", &out, kRequired},
           expect_option(expect),
           verbose_option(verbose)},
          [] { return merge_shards(bundles, out, expect, verbose); }};
}

Command diff_command() {
  static std::string before, after;
  static double threshold = 10;
  return {"diff",
          "Show new failures, fixes and lost coverage between two runs, or two benchmarks' changes",
          {{"BEFORE", "DIR", "The earlier bundle", &before, kRequired},
           {"AFTER", "DIR", "The later bundle", &after, kRequired},
           {"--threshold", "PERCENT", "For benchmarks, the slowdown that fails (default: 10)", &threshold}},
          [] { return diff_bundles(before, after, threshold); }};
}

// The commands about vectors, peers and pqtrial itself.

Command acvp_command() {
  static acvp::AnswerOptions o;
  static Texts sets;
  static acvp::CheckOptions c;
  const Command check{
      "check",
      "Grade a module's response with the reference",
      {{"PROMPT", "", "The prompt's file, or a folder or archive of them", &c.prompt, kRequired},
       {"RESPONSE", "", "The same for the response; it may be the same folder", &c.response, kRequired},
       {"--jobs", "N", "Threads (default: one for each core)", &c.jobs},
       {"--out", "DIR", "A new or empty folder for the bundle (default: a new one in pqtrial-out)", &c.out},
       verbose_option(c.verbose)},
      [] { return acvp::check_response(c); }};
  const Command answer{
      "answer", "Write an implementation's response to a prompt",
      all_options(
          {{{"PROMPT", "", "The prompt's file, or a folder or archive of them", &o.prompt, kRequired},
            {"--out", "PATH", "A new file for the response; for a folder of prompts, a folder", &o.out, kRequired},
            {"--bundle", "DIR", "A new or empty folder for the evidence", &o.bundle},
            {"--partial", "", "Write it even if some cases have no answer", &o.partial}},
           impl_options(o)}),
      [] { return acvp::answer_prompt(o); }};
  const Command registration{
      "register", "Print the registration for what an implementation can do",
      all_options({impl_options(o), {{"--set", "NAME|GLOB,...", "Only these parameter sets", &sets, kCommaSeparated}}}),
      [] { return acvp::print_registration(o, sets); }};
  return {
      "acvp", "Answer ACVP prompts, grade responses, and write registrations", {}, {}, {answer, check, registration}};
}

Command vectors_command() {
  static std::string mirror, release;
  static bool json = false;
  static TrialOptions o{.profile = "quick"};
  const Texts releases{std::string(traits_of(Profile::selected).vector_release),
                       std::string(traits_of(Profile::standard).vector_release)};
  const Command fetch{"fetch",
                      "Download NIST's pinned files into the cache, where `run` finds them",
                      {{"--mirror", "ADDRESS", "A server with the names that `vectors list` shows", &mirror},
                       {"--release", "TAG", "Only this release", &release, 0, releases}},
                      [] { return fetch_vectors(mirror, release); }};
  const Command list{
      "list", "Show the pinned files, and which are in the cache", {{"--json", "", "As a JSON array", &json}}, [] {
        return list_vectors(json);
      }};
  const Command write{
      "export",
      "Write the constructed cases as Wycheproof files",
      {{"--out", "DIR", "A new or empty folder", &o.out, kRequired},
       {"--set", "NAME|GLOB,...", "Parameter sets (default: all of ML-KEM and ML-DSA)", &o.sets, kCommaSeparated},
       choice("--profile", "How many cases (default: quick)", o.profile, {"quick", "standard", "full"}),
       {"--seed", "TEXT", "All inputs derive from it (default: pqtrial)", &o.seed}},
      [] { return export_vectors(o); }};
  return {"vectors", "Get, list and export test vectors", {}, {}, {fetch, list, write}};
}

Command peers_command() {
  static std::string name;
  static Texts names;
  static bool json = false;
  const Command list{"list",
                     "Show each peer and its state, or one peer's releases",
                     {{"NAME", "", "Show the releases of this peer that are known to work", &name},
                      {"--json", "", "As a JSON array", &json}},
                     [] { return list_peers(name, json); }};
  const Command install{"install",
                        "Install peers from their makers' packages, and any toolchain that they lack",
                        {{"NAME", "NAME[@VERSION]", "A peer, or `all`", &names, kRequired}},
                        [] { return install_peers(names); }};
  const Command toolchain{
      "toolchain",
      "Print the folder of a compiler or runtime, and fetch a pinned one if the machine has no good one",
      {{"PROGRAM", "PROGRAM[@OLDEST_VERSION]", "Such as go@1.25", &name, kRequired}},
      [] { return print_toolchain(name); }};
  return {"peers", "List and install the libraries that pqtrial knows", {}, {}, {list, install, toolchain}};
}

Command manual_command() {
  static std::string form;
  return {"manual",
          "Print the man page, or Bash's completion",
          {{"FORM", "", "Which", &form, kRequired, {"man", "bash"}}},
          [] { return print_manual(form); }};
}

}  // namespace

const Option* Command::option(std::string_view option_name) const {
  const auto found = std::ranges::find(options, option_name, &Option::name);
  return found == options.end() ? nullptr : &*found;
}

Command root_command() {
  return {.name = "pqtrial",
          .help = "Puts ML-KEM, ML-DSA, SLH-DSA and X-Wing libraries on trial, and keeps the evidence.",
          .commands = {run_command(), explain_command(), debug_command(), verify_command(), replay_command(),
                       convert_command(), compare_command(), bench_command(), estimate_command(), acvp_command(),
                       report_command(), peers_command(), vectors_command(), sign_command(), merge_command(),
                       diff_command(), doctor_command(), manual_command()}};
}

}  // namespace pqtrial::cli
