// Memory that ends at an inaccessible page, so that the first byte read or written past it stops the worker.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace pqtrial::adapter {

using Buffer = std::span<std::uint8_t>;

class GuardedBuffer {
 public:
  GuardedBuffer() = default;
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;
  ~GuardedBuffer() { unmap(); }

  // The last `size` bytes before the guard. The mapping is kept, so this costs no system call unless it must grow.
  [[nodiscard]] Buffer take(std::size_t size) {
    if (start_ == nullptr || size + slack_ > capacity_) grow(size + slack_);
    size_ = size;
    return {start_ + capacity_ - slack_ - size, size};
  }
  // What a crash report calls it. Call this before `take`: PQTRIAL_SLACK=NAME:N leaves N bytes between the buffer of
  // that name and its guard, which is how pqtrial measures an overrun.
  void set_name(std::string_view name);

  struct Overrun {
    std::string_view name;  // empty if there is none
    std::size_t size = 0;
    std::size_t bytes_past = 0;  // 1 for the first byte after the buffer
  };
  // Of the buffer whose guard holds this address. Safe in a signal handler.
  [[nodiscard]] static Overrun overrun_at(const void* address);

 private:
  void grow(std::size_t size);
  void unmap();

  std::uint8_t* start_ = nullptr;
  std::size_t capacity_ = 0, size_ = 0, slack_ = 0;
  std::array<char, 16> name_{};
};

}  // namespace pqtrial::adapter
