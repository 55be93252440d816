#include "guarded.hpp"

#include <sys/mman.h>

#include <atomic>
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <string>
#include <system_error>

namespace pqtrial::adapter {
namespace {

// A multiple of every page size in use, and more than any key or signature of the standards.
constexpr std::size_t kUnit = 64 << 10;

// A signal handler can take no lock. A buffer that finds no place here is guarded all the same, but goes unnamed.
std::array<std::atomic<const GuardedBuffer*>, 256> mapped_buffers;

void replace_mapped(const GuardedBuffer* from, const GuardedBuffer* to) {
  for (auto& place : mapped_buffers)
    if (const GuardedBuffer* expected = from; place.compare_exchange_strong(expected, to)) return;
}

std::size_t slack_for(std::string_view name) {
  static const char* const wanted = std::getenv("PQTRIAL_SLACK");
  if (wanted == nullptr) return 0;
  const std::string_view text = wanted;
  std::uint16_t slack = 0;
  if (text.starts_with(std::string(name) + ':')) std::from_chars(wanted + name.size() + 1, wanted + text.size(), slack);
  return slack;
}

}  // namespace

void GuardedBuffer::set_name(std::string_view name) {
  name_[name.copy(name_.data(), name_.size() - 1)] = '\0';
  slack_ = slack_for(name);
}

GuardedBuffer::Overrun GuardedBuffer::overrun_at(const void* address) {
  for (const GuardedBuffer* buffer : mapped_buffers) {
    if (buffer == nullptr) continue;
    const std::uintptr_t guard = reinterpret_cast<std::uintptr_t>(buffer->start_) + buffer->capacity_;
    const std::uintptr_t depth = reinterpret_cast<std::uintptr_t>(address) - guard;
    if (depth < kUnit) return {buffer->name_.data(), buffer->size_, buffer->slack_ + depth + 1};
  }
  return {};
}

void GuardedBuffer::grow(std::size_t size) {
  unmap();
  const std::size_t capacity = (size / kUnit + 1) * kUnit;
  void* mapping = mmap(nullptr, capacity + kUnit, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED || mprotect(mapping, capacity, PROT_READ | PROT_WRITE) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot map a buffer");
  }
  start_ = static_cast<std::uint8_t*>(mapping);
  capacity_ = capacity;
  replace_mapped(nullptr, this);
}

void GuardedBuffer::unmap() {
  if (start_ == nullptr) return;
  replace_mapped(this, nullptr);
  munmap(start_, capacity_ + kUnit);
  start_ = nullptr;
}

}  // namespace pqtrial::adapter
