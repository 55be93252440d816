// From what a dying worker wrote on standard error to the reason in its record.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pqtrial {

// The first line says what happened and where. Any further lines have the backtrace, or the end of `errors`. It knows
// the reports of the C and C++ SDK, the sanitizers, Rust, Python, Go, Java and Node.js, and leaves out addresses, which
// differ from run to run. `ending` is such as "was ended by SIGSEGV".
[[nodiscard]] std::string account_of_death(std::string_view ending, std::string_view errors);

// The buffer that a reason says was overrun, or nothing.
[[nodiscard]] std::string_view overrun_buffer(std::string_view reason);
// By what, and how: "unpack reads".
[[nodiscard]] std::string_view overrun_deed(std::string_view reason);
// That reason, with the measured size in place of its lower bound; or after it, if another deed goes that far.
[[nodiscard]] std::string with_overrun_size(std::string reason, std::uint64_t bytes, std::string_view deed);

}  // namespace pqtrial
