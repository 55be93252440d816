#include "formats/keys/smime.hpp"

#include <openssl/cms.h>
#include <openssl/err.h>

#include <algorithm>
#include <memory>

namespace pqtrial {

std::optional<Smime> read_smime(ByteView text) {
  using Memory = std::unique_ptr<BIO, decltype(&BIO_vfree)>;
  if (as_text(text).find("pkcs7-") == std::string_view::npos) return std::nullopt;
  const Memory input(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_vfree);
  BIO* part = nullptr;
  const std::unique_ptr<CMS_ContentInfo, decltype(&CMS_ContentInfo_free)> message(SMIME_read_CMS(input.get(), &part),
                                                                                  CMS_ContentInfo_free);
  const Memory content(part, BIO_vfree);
  ERR_clear_error();
  if (!message) return std::nullopt;
  Smime smime{Bytes(std::max(i2d_CMS_ContentInfo(message.get(), nullptr), 0))};
  std::uint8_t* next = smime.cms.data();
  i2d_CMS_ContentInfo(message.get(), &next);
  if (content) {
    smime.content.emplace(BIO_ctrl_pending(part));
    BIO_read(part, smime.content->data(), static_cast<int>(smime.content->size()));
  }
  return smime;
}

}  // namespace pqtrial
