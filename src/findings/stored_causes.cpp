#include "findings/stored_causes.hpp"

#include <fmt/core.h>

#include "findings/deviations.hpp"
#include "formats/keys/text_value.hpp"

namespace pqtrial {
namespace {

constexpr const char* kSignAgain = "Sign the message again with a library that follows the standard";

// The known deviation, if any, under which a library would answer the call in this way.
std::optional<Deviation> deviation_for(const ParameterSet& set, const Call& call, std::map<Field, Bytes> outputs = {}) {
  Oracle oracle;
  for (Deviation& deviation : deviations_of(StepValues(set, call, std::move(outputs)), oracle))
    if (deviation.proven) return std::move(deviation);
  return std::nullopt;
}

class StoredSignature {
 public:
  explicit StoredSignature(const Artifact& artifact)
      : artifact_(artifact), message_{artifact.interface, part(Field::msg), part(Field::ctx), artifact.prehash} {}

  [[nodiscard]] std::optional<StoredCause> explain() const {
    if (auto found = by_library()) return found;
    if (auto found = by_digest()) return found;
    return by_line_ends();
  }

 private:
  [[nodiscard]] ByteView part(Field field) const {
    return artifact_.has(field) ? artifact_.parts.at(field).payload->bytes() : ByteView{};
  }
  [[nodiscard]] bool verifies(const reference::Message& message) const {
    return reference::verify(*artifact_.set, part(Field::pk), message, part(Field::sig));
  }

  [[nodiscard]] std::optional<StoredCause> by_library() const {
    const Value ctx = artifact_.has(Field::ctx) ? artifact_.parts.at(Field::ctx) : literal({});
    const auto deviation = deviation_for(
        *artifact_.set, call::verify({Field::pk, artifact_.parts.at(Field::pk)},
                                     {artifact_.interface, artifact_.parts.at(Field::msg), ctx, artifact_.prehash},
                                     artifact_.parts.at(Field::sig)));
    if (!deviation) return std::nullopt;
    if (deviation->cause == &kInternalInterface) {
      return StoredCause{"it verifies over the bare message, with no prefix: the internal interface, as in the drafts",
                         kSignAgain};
    }
    const std::string fault = fmt::format(fmt::runtime(deviation->cause->title), artifact_.set->family->name);
    return StoredCause{fmt::format("its signer {}: {}", fault, deviation->how), kSignAgain};
  }

  [[nodiscard]] std::optional<StoredCause> by_digest() const {
    for (const Prehash& hash : prehashes()) {
      const std::string name =
          hash.name.starts_with("SHA2-") ? fmt::format("SHA-{}", hash.name.substr(5)) : std::string(hash.name);
      const std::string remedy = "Verify it over that digest, or sign the message itself";
      const Bytes digest = hash.digest(message_.msg);
      if (verifies({Interface::pure, digest, message_.ctx})) {
        return StoredCause{fmt::format("it is a pure signature over {} of the message, not over the message", name),
                           remedy};
      }
      if (verifies({Interface::pure, as_bytes(to_hex(digest)), message_.ctx})) {
        return StoredCause{
            fmt::format("it is a pure signature over {} of the message in hex, not over the message", name), remedy};
      }
      if (verifies({Interface::internal, digest})) {
        return StoredCause{fmt::format("it is over the bare {} of the message, with no prefix", name), kSignAgain};
      }
      if (!message_.prehash && verifies({Interface::prehash, message_.msg, message_.ctx, &hash})) {
        return StoredCause{
            fmt::format("it is a Hash{} signature with {}, not a pure one", artifact_.set->family->name, name),
            fmt::format("Verify it as that, with prehash = \"{}\" in artifacts.toml", hash.name), &hash};
      }
    }
    if (!verifies({.interface = Interface::mu, .mu = message_.msg})) return std::nullopt;
    return StoredCause{"its signer took the message for μ", "Verify it over the message that μ was made from"};
  }

  // Editors, `echo` and version control change these.
  [[nodiscard]] std::optional<StoredCause> by_line_ends() const {
    const std::string text(as_text(message_.msg));
    std::string lf = text;
    std::erase(lf, '\r');

    for (const auto& [other, how] :
         {std::pair{text.substr(0, text.find_last_not_of("\r\n") + 1), "without its last line end"},
          {text + '\n', "with a line feed at its end"},
          {lf, "with LF for CRLF"},
          {with_crlf(text), "with CRLF for LF"}}) {
      if (other != text && verifies({message_.interface, as_bytes(other), message_.ctx, message_.prehash})) {
        return StoredCause{fmt::format("it is over the message {}", how), "Restore the message's line ends"};
      }
    }
    return std::nullopt;
  }

  const Artifact& artifact_;
  reference::Message message_;
};

}  // namespace

std::optional<StoredCause> explain_stored(const Artifact& artifact) {
  if (artifact.has(Field::sig)) return StoredSignature(artifact).explain();
  const auto deviation = deviation_for(
      *artifact.set, call::decaps({Field::sk, artifact.parts.at(Field::sk)}, artifact.parts.at(Field::ct)),
      {{Field::ss, artifact.parts.at(Field::ss).bytes()}});
  if (!deviation) return std::nullopt;
  return StoredCause{fmt::format("{}, and not {}'s", deviation->how, artifact.set->family->name),
                     "Open what it protects with the library that made it, and encapsulate again under the standard"};
}

}  // namespace pqtrial
