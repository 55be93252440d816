#include "engine/same_build.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "peers/spec.hpp"

namespace pqtrial {
namespace {

void hash_library(std::vector<HashedFile>& files, bool has_launcher) {
  for (HashedFile& file : files) {
    const bool out_of_reach = has_launcher && !std::filesystem::exists(file.path);
    if (!out_of_reach) file.sha256 = to_hex(current_sha256(file.path));
  }
}

std::set<std::string> hashes_of(const std::vector<HashedFile>& files) {
  const auto hashes = mapped(files, &HashedFile::sha256);
  return {hashes.begin(), hashes.end()};
}

std::string digest_unless_empty(std::string_view text) { return text.empty() ? "" : to_hex(sha256(as_bytes(text))); }

[[noreturn]] void changed(const Implementation& impl, std::string_view what) {
  throw TrialError(
      "{}: {} during the run, so its results would be those of two builds. Run again, or restore it and use --resume",
      impl.label, what);
}

void require_unchanged(const Implementation& impl, const std::vector<HashedFile>& files, Missing missing) {
  for (const HashedFile& file : files) {
    if (file.sha256.empty()) continue;
    if (!std::filesystem::exists(file.path)) {
      if (missing == Missing::is_a_change) changed(impl, file.path + " was removed");
    } else if (to_hex(current_sha256(file.path)) != file.sha256) {
      changed(impl, file.path + " changed");
    }
  }
}

}  // namespace

void hash_build(Implementation& impl) {
  hash_library(impl.files, !impl.launcher.empty());
  for (const std::string& path : impl.adapter_paths) add_code_in(impl.setup, path);
  impl.adapter_sha256 = digest_unless_empty(joined(hashes_of(impl.setup.code), "\n"));
  impl.arguments_sha256 = digest_unless_empty(impl.setup.public_words);
}

void require_unchanged_library(const Implementation& impl) { require_unchanged(impl, impl.files, Missing::is_allowed); }

void require_unchanged_files(const Implementation& impl, Missing missing) {
  for (const auto* files : {&impl.files, &impl.setup.code, &impl.setup.settings})
    require_unchanged(impl, *files, missing);
}

void require_same_build(const Implementation& impl, Identity hello) {
  require_unchanged_files(impl, Missing::is_allowed);
  try {
    hash_library(hello.files, !impl.launcher.empty());
  } catch (const InputError& error) {
    changed(impl, fmt::format("its library went out of reach ({})", error.what()));
  }
  if (hello.library != impl.library || hello.version != impl.version) {
    changed(impl, fmt::format("{} {} became {} {}", impl.library, impl.version, hello.library, hello.version));
  }
  if (hashes_of(hello.files) != hashes_of(impl.files)) changed(impl, "the files that its worker loads changed");
  Setup setup = impl.setup;
  for (const std::string& path : hello.adapter_paths) add_code_in(setup, path);
  if (hashes_of(setup.code) != hashes_of(impl.setup.code)) changed(impl, "the files of its adapter changed");
}

}  // namespace pqtrial
