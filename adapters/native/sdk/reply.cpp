#include <algorithm>
#include <stdexcept>

#include "adapter.hpp"

namespace pqtrial::adapter {

Reply::Output* Reply::find(std::string_view name) {
  for (Output& output : std::span(outputs_).first(count_)) {
    if (output.name == name) return &output;
  }
  return nullptr;
}

std::uint8_t* Reply::output(std::string_view name, std::size_t size) {
  Output* output = find(name);
  const bool is_new = output == nullptr;
  if (is_new) {
    if (count_ == outputs_.size()) throw std::runtime_error("a reply has too many outputs");
    output = &outputs_[count_++];
    output->name = name;
    output->buffer.set_name(name);
  }
  output->room = output->buffer.take(size);
  output->filled = size;
  // Neither zeros nor an earlier request's answer may stand in for bytes that the library fails to write.
  if (is_new) std::fill(output->room.begin(), output->room.end(), std::uint8_t{0xA5});
  return output->room.data();
}

void Reply::shorten(std::string_view name, std::size_t size) {
  Output* output = find(name);
  if (output == nullptr || size > output->room.size()) {
    throw std::runtime_error("the length reported for " + std::string(name) + " is more than the room given for it");
  }
  output->filled = size;
}

void Reply::put(std::string_view name, View bytes) {
  std::copy(bytes.begin(), bytes.end(), output(name, bytes.size()));
}

void Reply::write(Writer& out, std::string_view only) const {
  for (const Output& output : std::span(outputs_).first(count_)) {
    if (only.empty() || output.name == only) out.field(output.name, output.room.first(output.filled));
  }
}

}  // namespace pqtrial::adapter
