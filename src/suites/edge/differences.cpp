#include "suites/edge/generators.hpp"

namespace pqtrial::edge {

std::vector<Difference> differences(std::size_t size) {
  std::vector<Difference> all;
  for (std::size_t i = 0; i < size; ++i) {
    const bool is_end = i == 0 || i == size - 1;
    for (std::size_t bit = 0; bit < 8; ++bit) {
      const Depth depth = bit == i % 8 ? quick_if(is_end) : Depth::full;
      all.push_back({fmt::format("byte-{}-bit-{}", i, bit), depth, [=](Bytes& value) {
                       value[i] ^= 1U << bit;
                       return true;
                     }});
    }
  }
  // The distances are those of the words in which a comparison may work.
  for (const std::size_t distance : {1, 4, 8, 16, 32}) {
    if (distance >= size) continue;
    all.push_back({fmt::format("xor-cancels-{}", distance), quick_if(distance == 8), [=](Bytes& value) {
                     value[0] ^= 0x80U;
                     value[distance] ^= 0x80U;
                     return true;
                   }});
    all.push_back({fmt::format("sum-cancels-{}", distance), Depth::standard, [=](Bytes& value) {
                     std::swap(value[0], value[distance]);
                     return value[0] != value[distance];
                   }});
  }
  all.push_back({"after-a-zero", Depth::standard, [](Bytes& value) {
                   value.back() ^= 1U;
                   return has_early_zero(value);
                 }});
  return all;
}

}  // namespace pqtrial::edge
