// ML-KEM's key check and implicit rejection, as they show through X-Wing.
#include "families/ml_kem/family.hpp"
#include "families/x_wing/family.hpp"

namespace pqtrial::x_wing {
namespace {

const Rule kModulus = declare(is_family, "modulus-check", "X-Wing draft 10, sections 4 and 5.4",
                              "X-Wing encapsulation keys with a coefficient of q or more",
                              {.kind = Rule::Kind::invalid_input, .detect = ml_kem::fails_modulus_check});
constexpr Rule kLargest{"largest-coefficient", "X-Wing draft 10, section 5.4",
                        "X-Wing encapsulation keys with coefficients of q − 1"};
const Rule kRejection = rules::kRejection.reworded("{} ciphertexts whose ML-KEM part was changed");

void key_cases(CaseBuilder& builder) {
  ml_kem::coefficients_too_large(builder, kModulus, hybrid::kMlKem.k);
  ml_kem::largest_coefficients(builder, kLargest, hybrid::kMlKem.k);
}

// The least change to a coefficient still decrypts to m, so a comparison that misses its place gives the real secret.
void rejection_cases(CaseBuilder& builder) {
  const auto& [ct, ss] = *builder.ordinary.sent;
  const int in_u = 256 * hybrid::kMlKem.k;
  for (int n = 0; n < in_u + 256; ++n) {
    const int bit = std::min(n, in_u) * hybrid::kMlKem.du + std::max(n - in_u, 0) * hybrid::kMlKem.dv;
    const Label label{kRejection, fmt::format("bit-{}", bit), quick_if(n % 256 == 0 || n % 256 == 255)};
    builder.rejects_implicitly(label, *builder.ordinary.keys, edited(ct, Edit::flip(bit / 8, 1U << bit % 8)), ss);
  }
  for (const std::uint8_t fill : {0x00, 0xff}) {
    builder.rejects_implicitly({kRejection, fmt::format("all-{:02x}", fill)}, *builder.ordinary.keys,
                               edited(ct, Edit::set(0, Bytes(hybrid::kCtSizeM, fill))), ss);
  }
}

const Generators kMlKemHalf{{40, "keys", is_family, key_cases, 400},
                            {41, "rejection", is_family, rejection_cases, 1000}};

}  // namespace
}  // namespace pqtrial::x_wing
