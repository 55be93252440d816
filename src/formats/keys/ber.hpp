// BER, which streaming writers of CMS use: lengths may be indefinite or longer than needed, and strings come in chunks.
#pragma once

#include "base/der.hpp"

namespace pqtrial::ber {

inline constexpr int kMaxDepth = 32;
inline constexpr std::size_t kMaxMembers = 20'000;
inline constexpr std::size_t kMaxSize = 1 << 30;

// What each function throws for input that is cut short, is not what was asked for, or is past a limit.
struct Malformed : std::exception {};

// The element at the start of `bytes`.
[[nodiscard]] der::Element first_of(ByteView bytes);
// The bytes of an OCTET STRING, whatever its tag, with its chunks joined.
[[nodiscard]] Bytes octets(const der::Element& string);
// With its own length in DER's form. Its members stay as they are.
[[nodiscard]] Bytes definite(const der::Element& element);
[[nodiscard]] std::size_t small_number(const der::Element& integer);

// Takes the members of a constructed element in their order. A tag matches its primitive and its constructed form.
class Members {
 public:
  explicit Members(const der::Element& element);

  [[nodiscard]] bool empty() const { return rest_.empty(); }
  der::Element take();
  der::Element take(std::uint8_t tag);
  std::optional<der::Element> take_if(std::uint8_t tag);
  [[nodiscard]] std::vector<der::Element> rest();

 private:
  ByteView rest_;
};

}  // namespace pqtrial::ber
