#include "formats/keys/pem.hpp"

#include <fmt/core.h>
#include <openssl/pem.h>

#include <algorithm>
#include <memory>

namespace pqtrial::pem {
namespace {

constexpr std::string_view kBegin = "-----BEGIN ";
constexpr std::size_t kMaxBlock = 64 << 20;
constexpr std::size_t kMaxBlocks = 20'001;

using Stream = std::unique_ptr<BIO, decltype(&BIO_vfree)>;

Block read_block(std::string_view given) {
  std::string text(given.substr(0, kMaxBlock));
  // RFC 7468 lets a lone CR end a line, and libcrypto does not.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  const Stream stream(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_vfree);
  char* label = nullptr;
  char* headers = nullptr;
  std::uint8_t* data = nullptr;
  long size = 0;
  if (PEM_read_bio(stream.get(), &label, &headers, &data, &size) != 1) return {};
  Block block{label, {data, data + size}, std::string_view(headers).find("ENCRYPTED") != std::string_view::npos};
  const std::string end = fmt::format("-----END {}-----", label);
  block.text = as_bytes(given.substr(0, given.find(end) + end.size()));
  OPENSSL_free(label);
  OPENSSL_free(headers);
  OPENSSL_free(data);
  return block;
}

}  // namespace

// Each block is read by itself, so that a damaged one neither hides those after it nor goes unnoticed.
std::vector<Block> read(ByteView text) {
  const std::string_view all = as_text(text);
  std::vector<Block> blocks;
  for (std::size_t at = all.find(kBegin); at != std::string_view::npos && blocks.size() < kMaxBlocks;) {
    const std::size_t next = all.find(kBegin, at + 1);
    blocks.push_back(read_block(all.substr(at, next - at)));
    at = next;
  }
  return blocks;
}

Bytes unwrapped(ByteView bytes) {
  std::vector<Block> blocks = read(bytes);
  return blocks.empty() ? to_bytes(bytes) : std::move(blocks[0].der);
}

Bytes write(const char* label, ByteView der) {
  const Stream stream(BIO_new(BIO_s_mem()), BIO_vfree);
  PEM_write_bio(stream.get(), label, "", der.data(), static_cast<long>(der.size()));
  Bytes text(BIO_ctrl_pending(stream.get()));
  BIO_read(stream.get(), text.data(), static_cast<int>(text.size()));
  return text;
}

}  // namespace pqtrial::pem
