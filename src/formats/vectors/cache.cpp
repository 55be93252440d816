#include "formats/vectors/cache.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/system.hpp"

namespace pqtrial {
namespace {

// Tags of NIST's ACVP-Server.
constexpr std::string_view kPaper = "v1.1.0.40";
constexpr std::string_view kNewest = "v1.1.0.43";

constexpr auto kPinned = std::to_array<PinnedFile>({
    {kPaper, "ML-DSA-keyGen-FIPS204", "internalProjection.json",
     "6027a0ad263de2fa4a96a6bc086b17daa494dcadeb4a51e31b1258225c1d382f"},
    {kPaper, "ML-DSA-sigGen-FIPS204", "internalProjection.json",
     "9217e65242588b63fb8169cd64d1d92f6611cf41380802d7e043fffc07b0562a"},
    {kPaper, "ML-DSA-sigVer-FIPS204", "internalProjection.json",
     "85827fd9f058d617b956301d342f2792d66ff188987ccce87f014f0bdb282457"},
    {kPaper, "ML-KEM-encapDecap-FIPS203", "internalProjection.json",
     "e2d53b623c3ff79a52695d72ed10595ee1743ad6260ed0a3ff89d51bb5d474eb"},
    {kPaper, "ML-KEM-keyGen-FIPS203", "internalProjection.json",
     "80a2f859ecdebdba349a55fd3ccb1b8b33ee9c0eab08b171f0ed1a6e3bb45fb9"},
    {kNewest, "ML-DSA-keyGen-FIPS204", "expectedResults.json",
     "361f47ca19d592adcc66ff2cb591686ad785fea157b295648738bed6921a68df"},
    {kNewest, "ML-DSA-keyGen-FIPS204", "prompt.json",
     "43e81ad820e495dbcad086fe27c1008393a8c32100bbbff77c558c3f06dcefef"},
    {kNewest, "ML-DSA-sigGen-FIPS204", "expectedResults.json",
     "228d011bbe274aeb93e22eea1e0d57b78f43795cf6a64fb5ef1e626485a0bedb"},
    {kNewest, "ML-DSA-sigGen-FIPS204", "prompt.json",
     "447749d72817b211160d243311ce32302f3023e59c355b0f70be2bd3e9e7830d"},
    {kNewest, "ML-DSA-sigGen-FIPS204-tr1", "expectedResults.json",
     "8d86d120d128d2f2d29afb7843b7351677ac0f1bf649295d85b7bf3dd533949c"},
    {kNewest, "ML-DSA-sigGen-FIPS204-tr1", "prompt.json",
     "0a81a213fb4825f0a9d8893a20445a3fed88a6f1832703548120b9588c74a08e"},
    {kNewest, "ML-DSA-sigVer-FIPS204", "expectedResults.json",
     "e1d84ef1b2f35196278ab0b0ed6a46ec62cc03d2dfa92c564199e1999bfb8ea6"},
    {kNewest, "ML-DSA-sigVer-FIPS204", "prompt.json",
     "e2cba4589389756fa0bea1a7e6837138bf0a81f9d14234c9ee8f6d33caa1654e"},
    {kNewest, "ML-KEM-encapDecap-FIPS203", "expectedResults.json",
     "9089ec6ff2424da9f2782b89b2f831a329a3e28d6e5e24b802b78ff36ac61cdf"},
    {kNewest, "ML-KEM-encapDecap-FIPS203", "prompt.json",
     "998e22dfb12efb14ce9fdff911ca634b13612819a1806f25da69adba7e16db91"},
    {kNewest, "ML-KEM-encapDecap-FIPS203-tr1", "expectedResults.json",
     "aa846067d30bebcfe4e839b076b1df5cdeb14332912b3e02dfe8d00c614098b4"},
    {kNewest, "ML-KEM-encapDecap-FIPS203-tr1", "prompt.json",
     "a25430d886a8212a21ed0d4015eb91aa30d555588465d47da04ffb45236d27fd"},
    {kNewest, "ML-KEM-keyGen-FIPS203", "expectedResults.json",
     "a253d0ad91c95ebea5b409673defef0aa49d65d4ed72286399e2e798ddf073a4"},
    {kNewest, "ML-KEM-keyGen-FIPS203", "prompt.json",
     "3f9ce34f6c836c77958bad2729e837c3b213f44ac36c3065976e7acca6389523"},
    {kNewest, "SLH-DSA-keyGen-FIPS205", "expectedResults.json",
     "f35f74b6676d6b369c87e88c36698f28c14d5929d31e507d910288c69258afee"},
    {kNewest, "SLH-DSA-keyGen-FIPS205", "prompt.json",
     "bce170976f257ee3dfc8c54ea46722ccb553539847daa6d8048f0216cc28b51c"},
    {kNewest, "SLH-DSA-sigGen-FIPS205", "expectedResults.json",
     "71e8e0f7e4b0cfd1747314299204d9d4d50968d200a4ae873921eaa7aabeaad1"},
    {kNewest, "SLH-DSA-sigGen-FIPS205", "prompt.json",
     "afa673eacdf0aec53512a159159b7632684adfcd0d88f8640a7f6f5796aacdc8"},
    {kNewest, "SLH-DSA-sigVer-FIPS205", "expectedResults.json",
     "259f5e2a0665de0adc0fefa45b5db3a2a6ed13c3c44d14bdaf64a80aee12c687"},
    {kNewest, "SLH-DSA-sigVer-FIPS205", "prompt.json",
     "4e7beb1233e47baa0acdd36417c66c45811aa40a4e32ffdb1a35d93b13b289fb"},
});

bool is_present(const PinnedFile& file) {
  std::error_code ignored;
  return std::filesystem::exists(file.cached_path(), ignored);
}

}  // namespace

std::string PinnedFile::relative_path() const { return fmt::format("acvp-{}/{}/{}", release, folder, name); }

Path PinnedFile::cached_path() const { return vector_cache() / relative_path(); }

std::string PinnedFile::upstream_address() const {
  return fmt::format("https://raw.githubusercontent.com/usnistgov/ACVP-Server/{}/gen-val/json-files/{}/{}", release,
                     folder, name);
}

std::span<const PinnedFile> pinned_files() { return kPinned; }

Path vector_cache() { return cache_folder() / "vectors"; }

CacheState state_of(const PinnedFile& file) {
  if (!is_present(file)) return CacheState::missing;
  return to_hex(sha256_of_file(file.cached_path())) == file.sha256 ? CacheState::cached : CacheState::damaged;
}

VectorFiles load_cached_vectors(std::string_view release) {
  std::map<std::string, const PinnedFile*> pins;
  std::vector<std::string> paths;
  std::set<std::string_view> lacking;
  for (const PinnedFile& file : kPinned)
    if (file.release == release && !is_present(file)) lacking.insert(file.folder);
  for (const PinnedFile& file : kPinned) {
    if (file.release == release && !lacking.contains(file.folder)) pins[paths.emplace_back(file.cached_path())] = &file;
  }

  constexpr std::string_view kRemedy = "Run `pqtrial vectors fetch` to replace it";
  VectorFiles loaded;
  try {
    loaded = load_vectors(paths);
  } catch (const InputError& error) {
    throw InputError("{}. {}", error.what(), kRemedy);
  }
  for (const HashedFile& file : loaded.files) {
    if (file.sha256 != pins.at(file.path)->sha256) {
      throw InputError("{} is not the file that NIST published. {}", file.path, kRemedy);
    }
  }
  for (VectorSet& set : loaded.sets) {
    set.file = fmt::format("{}-{}-{}/{}", set.algorithm, set.mode, set.revision, Path(set.file).filename().string());
  }
  loaded.lacking.assign(lacking.begin(), lacking.end());
  return loaded;
}

}  // namespace pqtrial
