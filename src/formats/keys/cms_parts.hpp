// What reading and writing CMS share.
#pragma once

#include "formats/keys/ber.hpp"
#include "formats/keys/cms.hpp"

namespace pqtrial::cms_parts {

inline constexpr std::string_view kData = "1.2.840.113549.1.7.1";
inline constexpr std::string_view kSignedData = "1.2.840.113549.1.7.2";
inline constexpr std::string_view kEnvelopedData = "1.2.840.113549.1.7.3";
inline constexpr std::string_view kAuthEnvelopedData = "1.2.840.113549.1.9.16.1.23";
inline constexpr std::string_view kContentType = "1.2.840.113549.1.9.3";
inline constexpr std::string_view kMessageDigest = "1.2.840.113549.1.9.4";
inline constexpr std::string_view kKemRecipient = "1.2.840.113549.1.9.16.13.3";
inline constexpr std::string_view kHkdfSha256 = "1.2.840.113549.1.9.16.3.28";

// Context tags, beside those of der::Tag.
inline constexpr std::uint8_t kTag1 = 0xa1, kTag2 = 0xa2, kTag4 = 0xa4;

// An AlgorithmIdentifier, with its OID for a name where libcrypto has none. It throws ber::Malformed.
[[nodiscard]] Algorithm algorithm_in(const der::Element& identifier);
// Both ways in which a message can name it. Empty if the DER is not a certificate.
[[nodiscard]] std::optional<CmsIdentifier> identifier_of(ByteView certificate);
// For a number below 128.
[[nodiscard]] inline Bytes tiny_integer(std::size_t number) {
  return der::wrap(der::kInteger, {Bytes{static_cast<std::uint8_t>(number)}});
}

// Fills in `wrapped_key` and `encrypted`, for a recipient that has its `kdf`, `wrap` and `kek_size`.
void seal(CmsRecipient& recipient, ByteView shared_secret, ByteView content, ByteView randomness,
          bool is_authenticated);

}  // namespace pqtrial::cms_parts
