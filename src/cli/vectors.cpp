#include <fmt/core.h>

#include <algorithm>

#include "base/download.hpp"
#include "base/error.hpp"
#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/progress.hpp"
#include "formats/vectors/cache.hpp"

namespace pqtrial::cli {
namespace {

// Twice the largest pinned file.
constexpr std::uint64_t kMaxDownload = 64 << 20;

struct FetchOptions {
  std::string mirror, release;
};

std::string address_of(const PinnedFile& file, std::string_view mirror) {
  if (mirror.empty()) return file.upstream_address();
  return fmt::format("{}{}{}", mirror, mirror.ends_with('/') ? "" : "/", file.relative_path());
}

// Goes on past a file that the server lacks, so that one command gets all that it can.
Exit fetch(const FetchOptions& options) {
  if (!options.mirror.empty() && options.mirror.find("://") == std::string::npos) {
    throw InputError("--mirror must be an address that starts with https://, http:// or file://");
  }
  make_folder(vector_cache());
  FolderLock lock(vector_cache());
  if (!lock.try_lock()) {
    tell("waiting for another fetch ...");
    lock.lock();
  }

  std::vector<PinnedFile> files(pinned_files().begin(), pinned_files().end());
  std::erase_if(files,
                [&](const PinnedFile& file) { return !options.release.empty() && file.release != options.release; });
  const std::size_t wanted = files.size();
  std::erase_if(files, [](const PinnedFile& file) { return state_of(file) == CacheState::cached; });
  std::size_t lacking = files.size();
  for (std::size_t i = 0; i < files.size(); ++i) {
    const PinnedFile& file = files[i];
    Download got = [&] {
      Progress progress;
      return download(address_of(file, options.mirror), kMaxDownload, [&](std::uint64_t bytes) {
        progress.show(static_cast<double>(i) / static_cast<double>(files.size()),
                      fmt::format("{} kB · {}", with_commas(bytes / 1000), file.relative_path()));
      });
    }();
    if (const std::string hash = to_hex(sha256(as_bytes(got.content))); got.failure.empty() && hash != file.sha256) {
      got.failure = fmt::format("its SHA-256 is {}, not the pinned {}", hash, file.sha256);
    }
    if (!got.failure.empty()) {
      tell(fmt::format("error: {}: {}", file.relative_path(), got.failure));
      if (got.reached) continue;
      tell("Check the network, or name a server that you can reach with --mirror ADDRESS");
      break;
    }
    make_folder(file.cached_path().parent_path());
    write_file(file.cached_path(), got.content);
    --lacking;
    print(fmt::format("[{}/{}] fetched {}\n", i + 1, files.size(), file.relative_path()));
  }
  print(fmt::format("{} of {} files are in {}\n", wanted - lacking, wanted, printable(vector_cache().string())));
  return lacking == 0 ? Exit::ok : Exit::not_held;
}

Exit list(bool as_json) {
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
  print(as_json ? text + '\n' : table);
  return Exit::ok;
}

const Registered kVectors(65, [] {
  auto options = std::make_shared<FetchOptions>();
  auto json = std::make_shared<bool>(false);
  const std::vector<std::string> releases{std::string(release_for(Profile::selected)),
                                          std::string(release_for(Profile::standard))};
  return Command{"vectors",
                 "Get, list and export test vectors",
                 {},
                 {},
                 {{"fetch",
                   "Download NIST's pinned files into the cache, where `run` finds them",
                   {{"--mirror", "ADDRESS", "A server with the names that `vectors list` shows", &options->mirror},
                    {"--release", "TAG", "Only this release", &options->release, 0, releases}},
                   [options] { return fetch(*options); }},
                  {"list",
                   "Show the pinned files, and which are in the cache",
                   {{"--json", "", "As a JSON array", json.get()}},
                   [json] { return list(*json); }}}};
});

}  // namespace
}  // namespace pqtrial::cli
