// Folders and archives as users have them.
#include "base/user_files.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace pqtrial::user_files_test {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

constexpr std::size_t kMiB = 1 << 20;
constexpr UserLimits kSmall{.file = kMiB, .archive = 2 * kMiB, .expansion = 8 * kMiB, .linked_names = 100};

struct Item {
  enum Type { file, link, hard_link, fifo };
  std::string name, content;
  Type type = file;
};

// `suffix` picks the format: ".zip", ".tar", ".tar.gz", or ".gz" for one compressed file.
std::string packed(const std::string& suffix, const std::vector<Item>& items, const char* options = "") {
  std::string bytes;
  const std::unique_ptr<archive, decltype(&archive_write_free)> owner(archive_write_new(), archive_write_free);
  archive* writer = owner.get();
  if (suffix == ".gz") {
    archive_write_set_format_raw(writer);
    archive_write_add_filter_gzip(writer);
  } else {
    EXPECT_EQ(archive_write_set_format_filter_by_ext(writer, ("a" + suffix).c_str()), ARCHIVE_OK);
  }
  archive_write_set_passphrase(writer, "password");
  EXPECT_EQ(archive_write_set_options(writer, options), ARCHIVE_OK);
  archive_write_set_bytes_in_last_block(writer, 1);
  const auto append = [](archive*, void* to, const void* data, std::size_t size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  archive_write_open(writer, &bytes, nullptr, append, nullptr);
  for (const auto& [name, content, type] : items) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), 0644 | (type == Item::link   ? AE_IFLNK
                                                : type == Item::fifo ? AE_IFIFO
                                                                     : AE_IFREG));
    if (type == Item::link) archive_entry_set_symlink(entry.get(), content.c_str());
    if (type == Item::hard_link) archive_entry_set_hardlink(entry.get(), content.c_str());
    archive_entry_set_size(entry.get(), type == Item::file ? static_cast<la_int64_t>(content.size()) : 0);
    EXPECT_EQ(archive_write_header(writer, entry.get()), ARCHIVE_OK);
    if (type == Item::file) archive_write_data(writer, content.data(), content.size());
  }
  archive_write_close(writer);
  return bytes;
}

std::string incompressible(std::size_t size) {
  std::string text;
  while (text.size() < size) text += as_text(sha256(as_bytes(std::to_string(text.size()))));
  return text;
}

class UserFiles : public testing::Test {
 protected:
  void make(const std::vector<Item>& items) const {
    for (const auto& [name, content, type] : items) {
      make_folder((root / name).parent_path());
      if (type == Item::file) write_file(root / name, content);
      if (type == Item::link) fs::create_symlink(content, root / name);
      if (type == Item::hard_link) fs::create_hard_link(root / content, root / name);
      if (type == Item::fifo) ::mkfifo((root / name).c_str(), 0600);
    }
  }

  // "name=content", "name/" for an archive, and "name: cause" without the remedy and libarchive's words.
  static Lines seen(const Path& source, const UserLimits& limits = {}) {
    Lines lines;
    const auto add = [&](const UserFile& file) {
      const std::string name = file.entry.name + (file.is_archive ? "/" : "");
      if (!file.problem.empty()) {
        EXPECT_NE(file.problem.find(". "), std::string::npos) << "no remedy: " << file.problem;
        lines.push_back(name + ": " + file.problem.substr(0, file.problem.find_first_of(".,:")));
      } else {
        lines.push_back(file.is_archive ? name : name + "=" + std::string(as_text(file.entry.bytes).substr(0, 8)));
      }
    };
    for_each_user_file(source, add, limits);
    return lines;
  }

  // Without the first line, which is the archive's own.
  [[nodiscard]] Lines seen_in_tar(const std::vector<Item>& items) const {
    write_file(scratch.path() / "a.tar", packed(".tar", items));
    const Lines lines = seen(scratch.path() / "a.tar");
    return {lines.begin() + 1, lines.end()};
  }

  ScratchFolder scratch;
  Path root = scratch.path() / "source";
};

TEST_F(UserFiles, AnArchiveComesBeforeItsMembersAndAllGoByName) {
  const std::string jar = packed(".zip", {{"z", "1"}, {"m/k", "2"}, {"__MACOSX/._z", "3"}});
  const std::string tar = packed(".tar.gz", {{"./lib.jar", jar}, {"/etc/key", "4"}});
  make({{"b.tar.gz", tar}, {"c.gz", packed(".gz", {{"c", "5"}})}, {"a", "6"}, {".env", "7"}, {".git/HEAD", "8"}});
  EXPECT_EQ(seen(root), (Lines{".env=7", "a=6", "b.tar.gz/", "b.tar/etc/key=4", "b.tar/lib.jar/", "b.tar/lib.jar/m/k=2",
                               "b.tar/lib.jar/z=1", "c.gz/", "c=5"}));
  std::vector<UserFile> kept;
  for_each_user_file(root / "b.tar.gz", [&](UserFile file) { kept.push_back(std::move(file)); });
  EXPECT_EQ(as_text(kept.at(0).entry.bytes), tar);
  EXPECT_EQ(kept.at(3).entry.name, "lib.jar/m/k");
  EXPECT_EQ(kept.at(3).entry.place, root / "b.tar.gz/lib.jar/m/k");
  EXPECT_EQ(as_text(kept.at(3).entry.bytes), "2");
  EXPECT_EQ(as_text(kept.at(3).entry.file_bytes), tar);
}

TEST_F(UserFiles, AKeptMemberHoldsNeitherItsNeighboursNorTheJarAroundIt) {
  const std::string jar = packed(".zip", {{"a", std::string(1000, 'a')}, {"b", "key"}});
  make({{"app.war", packed(".zip", {{"lib.jar", jar}, {"other", std::string(1000, 'o')}})}});
  std::map<std::string, std::weak_ptr<const void>> owners;
  Entry key;
  for_each_user_file(root / "app.war", [&](const UserFile& file) {
    owners[file.entry.name] = file.entry.owner;
    if (file.entry.name == "lib.jar/b") key = file.entry;
  });
  EXPECT_EQ(as_text(key.bytes), "key");
  EXPECT_TRUE(owners.at("lib.jar").expired());
  // A copy is followed by its padding, and the unpacked jar by the next record.
  EXPECT_EQ(as_text(ByteView(key.bytes.data() + 3, 64)), std::string(64, ' '));
}

TEST_F(UserFiles, TheLimitsAreForEachFileAndArchive) {
  const std::string full(kMiB, 'x');
  Lines expected;
  for (char name = 'a'; name < 'm'; ++name) {
    make({{{name}, packed(".zip", {{"x", full}})}});
    expected.insert(expected.end(), {std::string{name} + "/", std::string{name} + "/x=xxxxxxxx"});
  }
  EXPECT_EQ(seen(root, kSmall), expected);
}

TEST_F(UserFiles, AHugeFileKeepsItsBytesAndAHugeMemberIsPassedOver) {
  const std::vector<Item> items{{"big", std::string(3 * kMiB, 'x')}, {"key", "1"}};
  make({{"a.zip", packed(".zip", items)}, {"b.tar.xz", packed(".tar.xz", items)}, {"c.gz", packed(".gz", {items[0]})}});
  const std::string large = ": it is larger than the limit of 1 MiB";
  EXPECT_EQ(seen(root, kSmall), (Lines{"a.zip/", "a.zip/big" + large, "a.zip/key=1", "b.tar.xz/", "b.tar/big" + large,
                                       "b.tar/key=1", "c.gz/", "c" + large}));
  make({{"disk", "start"}});
  fs::resize_file(root / "disk", 300 * kMiB);
  UserFile disk;
  for_each_user_file(root / "disk", [&](UserFile file) { disk = std::move(file); });
  EXPECT_TRUE(disk.problem.starts_with("it is larger than the limit of 256 MiB"));
  EXPECT_TRUE(as_text(disk.entry.bytes).starts_with("start"));
}

TEST_F(UserFiles, MembersBeforeTheDamageAreVisited) {
  const std::string cut = ": it is cut short or damaged";
  for (const std::string suffix : {".zip", ".tar", ".tar.gz", ".tar.xz"}) {
    const std::string whole = packed(suffix, {{"a", "1"}, {"b", incompressible(400'000)}, {"c", "3"}});
    make({{"x", whole.substr(0, whole.size() / 2)}, {"y", "4"}});
    EXPECT_EQ(seen(root), (Lines{"x/" + cut, "x/a=1", "x/b" + cut, "y=4"})) << suffix;
  }
  std::string zip = packed(".zip", {{"a", "spoilt"}, {"b", "2"}}, "compression=store");
  zip[zip.find("spoilt")] = 'S';
  std::string tar = packed(".tar.gz", {{"a", "1"}});
  tar[tar.size() - 8] ^= 1;
  make({{"x", zip}, {"y", tar}});
  EXPECT_EQ(seen(root), (Lines{"x/", "x/a" + cut, "x/b=2", "y/" + cut, "y/a=1"}));
}

TEST_F(UserFiles, EncryptedMembersAndNamesThatClimbOutHaveAProblem) {
  make({{"a.zip", packed(".zip", {{"k", "1"}}, "encryption=zipcrypt")},
        {"b.zip", packed(".zip", {{"../k", "1"}, {"l", "2"}})}});
  EXPECT_EQ(seen(root), (Lines{"a.zip/", "a.zip/k: it is encrypted", "b.zip/",
                               "b.zip/../k: its name leads out of the archive", "b.zip/l=2"}));
}

TEST_F(UserFiles, WhatCannotBeOpenedEndsTheRunOnlyAsTheSource) {
  make({{"closed/key", "1"}, {"key", "2"}, {"open", "3"}});
  for (const Path& path : {scratch.path(), root, root / "open"}) ::chmod(path.c_str(), 0755);
  for (const char* name : {"closed", "key"}) ::chmod((root / name).c_str(), 0);
  // Root may read anything.
  const bool is_root = ::geteuid() == 0;
  if (is_root && ::seteuid(65534) != 0) GTEST_SKIP() << "there is no other user";
  EXPECT_EQ(seen(root), (Lines{"closed: it cannot be opened", "key: it cannot be opened", "open=3"}));
  for (const char* name : {"closed", "key", "absent"}) EXPECT_THROW(seen(root / name), InputError) << name;
  ASSERT_TRUE(!is_root || ::seteuid(0) == 0);
  ::chmod((root / "closed").c_str(), 0700);
}

TEST_F(UserFiles, DeepNestingHasAProblem) {
  std::string nested = "1";
  for (int depth = 0; depth <= kMaxArchiveDepth; ++depth) nested = packed(".zip", {{"a", nested}});
  std::string deep = "d";
  for (int depth = 1; depth < kMaxFolderDepth; ++depth) deep += "/d";
  make({{"a", nested}, {deep + "/key", "2"}, {"z", "3"}});
  EXPECT_EQ(seen(root), (Lines{"a/", "a/a/", "a/a/a/", "a/a/a/a/", "a/a/a/a/a/: archives nest past 4 deep",
                               deep + ": it nests past 32 deep", "z=3"}));
  EXPECT_EQ(seen_in_tar({{deep + "/key", "2"}}), Lines{deep + "/key: it nests past 32 deep"});
}

TEST_F(UserFiles, BombsEndInAProblem) {
  const Item part{"x", std::string(kMiB - 100, 'x')};
  std::vector<Item> many, links{part};
  for (int i = 10; i < 60; ++i) {
    many.push_back({std::to_string(i), packed(".zip", {part})});
    links.push_back({std::to_string(i), "x", Item::link});
  }
  const std::string wide = packed(".zip", {{"a", part.content}, {"b", part.content}, {"c", part.content}});
  const std::string long_member = packed(".tar.gz", {{"a", "1"}, {"b", std::string(9 * kMiB, 'x')}});
  for (const std::string& bomb : {packed(".zip", many), packed(".tar.gz", links), wide, long_member}) {
    make({{"bomb", bomb}, {"key.zip", packed(".zip", {{"k", "1"}})}});
    const Lines lines = seen(root, kSmall);
    EXPECT_LT(lines.size(), 25U);
    EXPECT_TRUE(std::ranges::any_of(lines, [](auto& line) { return line.find("unpacks to more") != line.npos; }));
    EXPECT_TRUE(std::ranges::any_of(
        lines, [](auto& line) { return line.starts_with("bomb/") && line.find('=') != line.npos; }));
    EXPECT_EQ(lines.back(), "key.zip/k=1");
  }
}

TEST_F(UserFiles, LongNamesDoNotFillTheMemory) {
  std::string tail;
  for (int depth = 0; depth < 30; ++depth) tail += '/' + std::string(100, 'd');
  std::vector<Item> items;
  for (int i = 100; i < 200; ++i) items.push_back({std::to_string(i) + tail, "1"});
  make({{"a.tar.gz", packed(".tar.gz", items)}});
  const Lines lines = seen(root, kSmall);
  EXPECT_LT(lines.size(), 20U);
  EXPECT_TRUE(lines.at(1).ends_with("=1"));
  EXPECT_TRUE(lines.back().ends_with("its archive has too many names"));
}

TEST_F(UserFiles, LinksThatDoubleAtEachLevelEndInAProblem) {
  for (int level = 10; level < 40; ++level) {
    for (const char* name : {"/a", "/b"})
      make({{std::to_string(level) + name, "../" + std::to_string(level + 1), Item::link}});
  }
  make({{"40/key", "1"}});
  const Lines lines = seen(root, kSmall);
  EXPECT_EQ(std::ranges::count_if(lines, [](auto& line) { return line.ends_with("limit of 100 names"); }), 1);
  EXPECT_EQ(lines.back(), "40/key=1");
}

TEST_F(UserFiles, LinksThatStayInsideAreFollowedInFoldersAndArchives) {
  const std::vector<Item> items{{"v2/key", "1"},
                                {"current", "v2", Item::link},
                                {"live/key", "../current/./key", Item::link},
                                {"twin", "v2/key", Item::hard_link}};
  const Lines expected{"current/key=1", "live/key=1", "twin=1", "v2/key=1"};
  make(items);
  EXPECT_EQ(seen(root), expected);
  EXPECT_EQ(seen_in_tar(items), expected);
  make({{"../door", "source", Item::link}, {"whole", root / "twin", Item::link}});
  EXPECT_EQ(seen(scratch.path() / "door").back(), "whole=1");
  EXPECT_EQ(seen(root / "live/key"), Lines{"key=1"});
}

TEST_F(UserFiles, AKubernetesMountShowsEachFileOnce) {
  const std::vector<Item> items{
      {"s/..2027_01_04_10_00_00.1/tls.key", "1"},  {"s/..2027_01_04_10_00_00.1/ca/root.crt", "2"},
      {"s/..2027_01_04_10_00_00.1/new", "3"},      {"s/..data", "..2027_01_04_10_00_00.1", Item::link},
      {"s/tls.key", "..data/tls.key", Item::link}, {"s/ca", "..data/ca", Item::link}};
  const Lines expected{"s/..data/new=3", "s/ca/root.crt=2", "s/tls.key=1"};
  make(items);
  EXPECT_EQ(seen(root), expected);
  EXPECT_EQ(seen_in_tar(items), expected);
}

TEST_F(UserFiles, OtherLinksAndSpecialFilesAreNotOpened) {
  const std::vector<Item> items{{"a", "../source2/key", Item::link},
                                {"b", scratch.path() / "source2", Item::link},
                                {"c", "absent", Item::link},
                                {"d", "d", Item::link},
                                {"e/up", "..", Item::link},
                                {"f", "", Item::fifo},
                                {"g", "f", Item::link}};
  const auto expected = [](const std::string& place, const std::string& pipe) {
    const std::string link = ": it is a link ";
    return Lines{"a" + link + "that leads out of the " + place,
                 "b" + link + "that leads out of the " + place,
                 "c" + link + "to a file that does not exist",
                 "d" + link + "that leads in a loop",
                 "e/up" + link + "that leads in a loop",
                 "f: it is " + pipe,
                 "g: it is " + pipe};
  };
  make({{"../source2/key", "1"}});
  make(items);
  EXPECT_EQ(seen(root), expected("folder", "a pipe"));
  EXPECT_EQ(seen_in_tar(items), expected("archive", "a pipe or a device"));
}

TEST_F(UserFiles, FilesOfOneNameAreToldApart) {
  EXPECT_EQ(seen_in_tar({{"k.pem", "1"}, {"old", "k.pem", Item::hard_link}, {"./k.pem", "2"}, {"k (2).pem", "3"}}),
            (Lines{"k (2).pem=3", "k.pem=1", "k (3).pem=2", "old=1"}));
  make({{"k.pem", "1"}, {"k.pem.gz", packed(".gz", {{"k", "2"}})}});
  EXPECT_EQ(seen(root), (Lines{"k.pem=1", "k.pem.gz/", "k (2).pem=2"}));
}

}  // namespace
}  // namespace pqtrial::user_files_test
