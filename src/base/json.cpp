#include "base/json.hpp"

#include <simdjson.h>

#include <algorithm>
#include <bit>

#include "base/error.hpp"
#include "base/text.hpp"

namespace pqtrial {

using Element = simdjson::dom::element;

struct JsonAccess {
  static Element element(const Json& json) { return std::bit_cast<Element>(json.element_); }
  static Json wrap(Element element, std::string_view key) {
    Json json;
    json.element_ = std::bit_cast<decltype(json.element_)>(element);
    json.key_ = key;
    return json;
  }
};

namespace {

static_assert(JsonDocument::kPadding >= simdjson::SIMDJSON_PADDING);

template <class T>
T as(const Json& json, const char* kind) {
  T value{};
  if (JsonAccess::element(json).get(value) != simdjson::SUCCESS) {
    const std::string subject = json.key().empty() ? "the document" : '"' + std::string(json.key()) + '"';
    throw InputError(subject + " is not " + kind);
  }
  return value;
}

Json parse_with(simdjson::dom::parser& parser, std::string_view text, bool copy) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) throw InputError("it is UTF-16; save it as UTF-8");
  if (text.empty()) throw InputError("it is empty");
  auto error =
      text.size() > parser.capacity() ? parser.allocate(text.size(), JsonDocument::kMaxDepth) : simdjson::SUCCESS;
  Element root;
  if (!error) error = parser.parse(text.data(), text.size(), copy).get(root);
  if (error == simdjson::DEPTH_ERROR) throw InputError("it nests more than 64 deep");
  if (error) throw InputError(std::string("it is cut short or is not JSON: ") + simdjson::error_message(error));
  return JsonAccess::wrap(root, {});
}

}  // namespace

bool Json::is_text() const { return JsonAccess::element(*this).is_string(); }
bool Json::is_integer() const { return JsonAccess::element(*this).is_int64(); }
bool Json::is_null() const { return JsonAccess::element(*this).is_null(); }
bool Json::is_array() const { return JsonAccess::element(*this).is_array(); }
bool Json::is_object() const { return JsonAccess::element(*this).is_object(); }

std::string_view Json::text() const { return as<std::string_view>(*this, "text"); }
std::int64_t Json::integer() const { return as<std::int64_t>(*this, "a whole number"); }
std::uint64_t Json::count() const { return as<std::uint64_t>(*this, "a whole number of 0 or more"); }
double Json::number() const { return as<double>(*this, "a number"); }
bool Json::boolean() const { return as<bool>(*this, "true or false"); }

std::vector<Json> Json::items() const {
  return mapped(as<simdjson::dom::array>(*this, "a list"), [&](Element item) { return JsonAccess::wrap(item, key_); });
}

std::vector<std::string> Json::texts() const {
  return mapped(items(), [](const Json& item) { return std::string(item.text()); });
}

std::vector<Json> Json::members() const {
  const auto object = as<simdjson::dom::object>(*this, "an object");
  return mapped(object, [](const auto& member) { return JsonAccess::wrap(member.value, member.key); });
}

std::vector<Json> Json::members_of(std::string_view key) const {
  const auto object = find(key);
  return object ? object->members() : std::vector<Json>{};
}

std::optional<Json> Json::find(std::string_view key) const {
  const auto object = as<simdjson::dom::object>(*this, "an object");
  for (auto member = object.begin(); member != object.end(); ++member) {
    if (member.key_equals(key)) return JsonAccess::wrap(member.value(), member.key());
  }
  return std::nullopt;
}

Json Json::operator[](std::string_view key) const {
  if (const auto value = find(key)) return *value;
  throw InputError('"' + std::string(key) + "\" is missing");
}

std::string Json::text_or(std::string_view key, std::string_view absent) const {
  const auto value = find(key);
  return std::string(value ? value->text() : absent);
}

std::string Json::minified() const { return simdjson::minify(JsonAccess::element(*this)); }

struct JsonDocument::Parser : simdjson::dom::parser {};

JsonDocument::JsonDocument() : parser_(std::make_unique<Parser>()) {}
JsonDocument::JsonDocument(JsonDocument&&) noexcept = default;
JsonDocument& JsonDocument::operator=(JsonDocument&&) noexcept = default;
JsonDocument::~JsonDocument() = default;

Json JsonDocument::parse(std::string_view text) { return parse_with(*parser_, text, true); }
Json JsonDocument::parse_padded(std::string_view text) { return parse_with(*parser_, text, false); }

std::string valid_utf8(std::string_view text) {
  std::string valid(text);
  if (!simdjson::validate_utf8(text.data(), text.size())) {
    std::ranges::replace_if(valid, [](char c) { return (c & 0x80) != 0; }, '?');
  }
  return valid;
}

}  // namespace pqtrial
