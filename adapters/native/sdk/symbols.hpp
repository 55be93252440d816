// Which function holds an address. Inside the SDK.
#pragma once

#include <cstdint>
#include <string_view>

namespace pqtrial::adapter {

struct CodePlace {
  std::string_view file;      // without its folder; empty if no loaded file holds the address
  std::uintptr_t offset = 0;  // as addr2line takes it, so the same in every run
  std::string_view function;  // empty if the file has no symbol for it
};

// For a process that is about to die: it allocates nothing, and leaves the file mapped. Unlike dladdr, it also finds
// the functions that a library does not export.
[[nodiscard]] CodePlace place_of(std::uintptr_t address);

}  // namespace pqtrial::adapter
