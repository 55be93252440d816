// The one list of families, in the order of reports.
#include "families/ml_dsa/family.hpp"
#include "families/ml_kem/family.hpp"
#include "families/slh_dsa/family.hpp"
#include "families/unchecked.hpp"
#include "families/x_wing/family.hpp"

std::span<const pqtrial::Family> pqtrial::families() {
  static const std::array kFamilies{ml_kem::family(), ml_dsa::family(), slh_dsa::family(), x_wing::family(),
                                    aigis_enc(),      aigis_sig(),      other_kems(),      other_signatures()};
  return kFamilies;
}
