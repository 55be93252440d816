#include "base/unpacking.hpp"

#include "base/json.hpp"
#include "base/process.hpp"
#include "base/system.hpp"
#include "base/text.hpp"

namespace pqtrial {
namespace {

using namespace std::literals;

bool has_magic(std::string_view bytes, std::size_t at, std::string_view magic) {
  return bytes.size() >= at && bytes.substr(at).starts_with(magic);
}

// Empty if the stream ends early, as it does when the program is killed.
std::optional<std::string_view> take_part(std::string_view& stream) {
  if (stream.size() < 4 || stream.size() - 4 < read_u32(as_bytes(stream))) return std::nullopt;
  const std::string_view part = stream.substr(4, read_u32(as_bytes(stream)));
  stream.remove_prefix(4 + part.size());
  return part;
}

void read_members(std::string_view stream, Unpacked& unpacked) {
  while (!stream.empty()) {
    const auto kind = static_cast<Member::Kind>(stream.front());
    stream.remove_prefix(1);
    const auto name = take_part(stream);
    const auto content = take_part(stream);
    if (!name || !content) return;
    if (kind == Member::Kind::end) {
      unpacked.work = parse_count(*content).value_or(0);
    } else {
      unpacked.members.push_back({kind, *name, *content});
    }
  }
}

}  // namespace

bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1F\x8B\x08"); }
bool is_zip(std::string_view bytes) { return bytes.starts_with("PK\3\4") || bytes.starts_with("PK\5\6"); }
bool is_tar(std::string_view bytes) {
  return has_magic(bytes, 257, "ustar\0"sv) || has_magic(bytes, 257, "ustar  \0"sv);
}

bool is_packed(std::string_view bytes) {
  const bool is_bzip2 = bytes.starts_with("BZh") && has_magic(bytes, 4, "1AY&SY");
  const bool is_xz = bytes.starts_with("\xFD\x37zXZ\0"sv);
  // pzstd starts with a frame that readers skip.
  const bool is_zstd = bytes.starts_with("\x28\xB5\x2F\xFD") || bytes.starts_with("P*M\x18");
  return is_gzip(bytes) || is_bzip2 || is_xz || is_zstd || is_zip(bytes) || is_tar(bytes);
}

Unpacked unpack_archive(ByteView bytes, const UnpackLimits& limits) {
  Process helper({{(libexec_folder() / "pqtrial-unpack").string(), std::to_string(limits.total),
                   std::to_string(limits.member), std::to_string(limits.work)}});
  const auto stream = std::make_shared<std::string>();
  std::string errors;
  std::string_view input = as_text(bytes);
  // The helper waits for the end of its input, so the last write must not wait for the helper.
  while (helper.pump(input, *stream, errors, input.empty() ? 1s : 1ms)) {
    if (input.empty()) helper.close_input();
  }
  const Ending ending = helper.finish(10s).value_or(Ending{.status = 1});
  Unpacked unpacked{.is_too_large = ending.status == kUnpackTooLarge, .stream = stream};
  if (!ending.succeeded() && !unpacked.is_too_large) {
    unpacked.damage =
        errors.empty() ? "the program that unpacks it " + ending.describe() : std::string(trimmed(errors));
  }
  const std::size_t size = stream->size();
  stream->append(JsonDocument::kPadding, ' ');
  read_members(std::string_view(*stream).substr(0, size), unpacked);
  return unpacked;
}

}  // namespace pqtrial
