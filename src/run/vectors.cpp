// `vectors fetch`, `list` and `export`.
#include <fmt/core.h>

#include <algorithm>

#include "base/console.hpp"
#include "base/download.hpp"
#include "base/json.hpp"
#include "base/json_writer.hpp"
#include "base/parallel.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "formats/vectors/cache.hpp"
#include "formats/wycheproof/wycheproof.hpp"
#include "run/commands.hpp"

namespace pqtrial {
namespace {

// Twice the largest pinned file.
constexpr std::uint64_t kMaxDownload = 64 << 20;

std::string address_of(const PinnedFile& file, std::string_view mirror) {
  if (mirror.empty()) return file.upstream_address();
  return fmt::format("{}{}{}", mirror, mirror.ends_with('/') ? "" : "/", file.relative_path());
}

// The cases are built for a library that takes just what Wycheproof's schemas can say. It has no call that checks keys,
// so bad keys go to ordinary use.
Implementation vector_reader(const ParameterSet& set) {
  Implementation impl;
  impl.label = "wycheproof";
  impl.sets = {&set};
  for (const Feature feature : {Feature::keygen_seed, Feature::key_expanded, Feature::encaps_given, Feature::pure,
                                Feature::mu, Feature::context, Feature::deterministic, Feature::hedged}) {
    impl.features.emplace(set.family, feature);
  }
  return impl;
}

wycheproof::Export export_set(const TrialOptions& options, const ParameterSet& set) {
  Plan plan;
  plan.seed = options.seed;
  plan.profile = *named<Profile>(options.profile);
  plan.sets = {&set};
  plan.implementations.push_back(vector_reader(set));
  Schedule schedule;
  edge_groups(plan, schedule);
  std::vector<Case> cases;
  for (const Group& group : schedule.groups) std::ranges::move(group.build(), std::back_inserter(cases));
  return wycheproof::export_cases(set, cases,
                                  fmt::format("Made by: pqtrial vectors export --set {} --profile {} --seed {}",
                                              set.name, options.profile, shell_quoted(options.seed)));
}

}  // namespace

Exit fetch_vectors(const std::string& mirror, const std::string& release) {
  if (!mirror.empty() && mirror.find("://") == std::string::npos) {
    throw InputError("--mirror must be an address that starts with https://, http:// or file://");
  }
  make_folder(vector_cache());
  FolderLock lock(vector_cache());
  if (!lock.try_lock()) {
    log_to_stderr("waiting for another fetch ...");
    lock.lock();
  }

  std::vector<PinnedFile> files(pinned_files().begin(), pinned_files().end());
  std::erase_if(files, [&](const PinnedFile& file) { return !release.empty() && file.release != release; });
  const std::size_t wanted = files.size();
  std::erase_if(files, [](const PinnedFile& file) { return state_of(file) == CacheState::cached; });
  std::size_t lacking = files.size();
  for (std::size_t i = 0; i < files.size(); ++i) {
    const PinnedFile& file = files[i];
    Download got = [&] {
      Progress progress;
      return download(address_of(file, mirror), kMaxDownload, [&](std::uint64_t bytes) {
        progress.show(i, files.size(), fmt::format("{} kB · {}", with_commas(bytes / 1000), file.relative_path()));
      });
    }();
    if (const std::string hash = to_hex(sha256(as_bytes(got.content))); got.failure.empty() && hash != file.sha256) {
      got.failure = fmt::format("its SHA-256 is {}, not the pinned {}", hash, file.sha256);
    }
    if (!got.failure.empty()) {
      log_to_stderr("error: {}: {}", file.relative_path(), got.failure);
      if (got.reached) continue;
      log_to_stderr("Check the network, or name a server that you can reach with --mirror ADDRESS");
      break;
    }
    make_folder(file.cached_path().parent_path());
    write_file(file.cached_path(), got.content);
    --lacking;
    write_stdout(fmt::format("[{}/{}] fetched {}\n", i + 1, files.size(), file.relative_path()));
  }
  write_stdout(fmt::format("{} of {} files are in {}\n", wanted - lacking, wanted, printable(vector_cache().string())));
  return lacking == 0 ? Exit::ok : Exit::cannot_say;
}

Exit list_vectors(bool as_json) {
  std::string table;
  std::string text;
  JsonWriter json(text, 2);
  json.array();
  bool whole = true;
  for (const PinnedFile& file : pinned_files()) {
    const CacheState state = state_of(file);
    whole = whole && state == CacheState::cached;
    json.object().member("name", file.relative_path()).member("release", file.release).member("state", name_of(state));
    json.member("path", file.cached_path().string()).member("address", file.upstream_address());
    json.member("sha256", file.sha256).end_object();
    table += fmt::format("{:<8} {}\n", name_of(state), file.relative_path());
  }
  json.end_array();
  table += fmt::format("The cache is {}.{}\n", printable(vector_cache().string()),
                       whole ? "" : " Run `pqtrial vectors fetch` to fill it.");
  write_stdout(as_json ? text + '\n' : table);
  return Exit::ok;
}

Exit export_vectors(const TrialOptions& options) {
  if (valid_utf8(options.seed) != options.seed) throw InputError("--seed must be UTF-8 text");
  std::vector<const ParameterSet*> sets = choose_sets(options.sets);
  constexpr auto has_schemas = [](const Family& family) {
    return family.vectors && !family.vectors->wycheproof.empty();
  };
  const std::size_t others = std::erase_if(sets, [&](const ParameterSet* set) { return !has_schemas(*set->family); });
  if (sets.empty())
    throw InputError("Wycheproof's format holds only {}. Name one of them with --set",
                     family_names(has_schemas, "and"));
  if (options.out.empty()) throw InputError("--out needs the name of a new or empty folder");
  require_vacant(options.out);
  make_folder(options.out);

  std::size_t files = 0;
  wycheproof::Export all;
  run_in_order(sets.size(), core_count(), [&]() -> Lane {
    return [&](std::size_t index) -> Product {
      wycheproof::Export one = export_set(options, *sets[index]);
      for (const auto& [name, text] : one.files) write_file(Path(options.out) / name, text);
      return {[&, written = one.files.size(), tests = one.tests, left_out = one.left_out] {
        files += written;
        all.tests += tests;
        all.left_out += left_out;
      }};
    };
  });
  write_stdout(fmt::format("Wrote {} in {} to {}.\n", counted(all.tests, "test"), counted(files, "file"),
                           printable(options.out)));
  write_stdout(
      fmt::format("The format has no place for {} more: those of prehashes, behaviour and the longest messages{}.\n",
                  with_commas(all.left_out), others > 0 ? "; nor for the other families" : ""));
  return Exit::ok;
}

}  // namespace pqtrial
