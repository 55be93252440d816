#include <fmt/core.h>

#include "base/text.hpp"
#include "evidence/encoding.hpp"
#include "evidence/reading.hpp"

namespace pqtrial {
namespace {

constexpr std::uint64_t kMaxGenerated = 64 << 20;
constexpr std::uint64_t kMaxJoined = 128 << 20;

// Most records repeat their neighbours' texts, and `interned` takes a lock.
std::string_view lasting(std::string_view text) {
  thread_local std::array<std::string_view, 256> recent;
  std::string_view& slot = recent[std::hash<std::string_view>{}(text) % recent.size()];
  if (slot != text) slot = interned(text);
  return slot;
}

std::string_view lasting(const Json& object, std::string_view key) {
  const auto text = object.find(key);
  return text ? lasting(text->text()) : std::string_view();
}

int read_position(const Json& json, std::size_t count) {
  if (json.count() < 1 || json.count() > count) throw InputError("\"{}\" is out of range", json.key());
  return static_cast<int>(json.count()) - 1;
}

bool is_withheld(const Json& json) { return json.is_text() && json.text() == "withheld"; }

void read_option(const Json& json, bool& option) { option = json.boolean(); }
void read_option(const Json& json, std::uint64_t& option) { option = json.count(); }
void read_option(const Json& json, std::optional<std::uint64_t>& option) { option = json.count(); }
void read_option(const Json& json, const Prehash*& option) {
  option = known(find_prehash(json.text()), json.text(), json.key());
}
template <class Enum>
void read_option(const Json& json, std::optional<Enum>& option) {
  option = read_name<Enum>(json);
}

class RecordReader {
 public:
  RecordReader(const Plan& plan, const Pack& pack) : plan_(plan), pack_(pack) {}

  Record read(const Json& line) {
    c_.id = line["id"].text();
    c_.suite = lasting(line["suite"].text());
    c_.set = read_set(line["set"]);
    c_.impls = read_impls(line["impls"], plan_);
    c_.rule = stored_rule(*c_.set->family, lasting(line, "rule"), lasting(line, "clause"), lasting(line, "about"));
    if (line.find("success")) c_.success = Verdict::expected_reject;
    for (const Json& note : line.members_of("source")) {
      const std::string key(note.key());
      c_.notes.push_back(note.is_text() ? Note{key, std::string(note.text())} : Note{key, note.integer()});
    }
    const std::vector<Json> steps = line["steps"].items();
    c_.steps.reserve(steps.size());
    for (const Json& step : steps) read_step(step);
    c_.checks = mapped(line["checks"].items(), [&](const Json& check) { return read_check(check); });

    const std::string_view outcome = line["outcome"].text();
    const auto verdict = named<Verdict>(line.text_or("class", outcome));
    if (!verdict || outcome_of(*verdict) != outcome)
      throw InputError(c_.id + ": its outcome and its class do not agree");
    Judgement judgement{*verdict, -1, -1, line.text_or("reason")};

    if (const auto step = line.find("at_step")) judgement.step = read_position(*step, c_.steps.size());
    if (const auto check = line.find("at_check")) judgement.check = read_position(*check, c_.checks.size());
    if (c_.steps.empty()) c_.declined = judgement.reason;
    return {std::move(c_), std::move(judgement)};
  }

 private:
  [[nodiscard]] PayloadRef read_payload(const Json& json) const {
    PayloadRef payload = pack_.find(read_digest(json));
    if (!payload) throw InputError("the pack lacks its payload {}", json.text());
    return payload;
  }

  [[nodiscard]] Value read_value(const Json& json) const {
    if (is_withheld(json)) return {.secret = true};
    Value value;
    if (const auto step = json.find("step")) {
      value = StepRef{read_position(*step, c_.steps.size())}[read_name<Field>(json["output"])];
    } else if (const auto label = json.find("generate")) {
      if (label->text().empty() || json["size"].count() > kMaxGenerated)
        throw InputError("a generated input has no label, or is over 64 MiB");
      value = generated(plan_.seed, std::string(label->text()), json["size"].count());
    } else if (const auto parts = json.find("join")) {
      value.parts = mapped(parts->items(), [&](const Json& part) { return read_value(part); });
      if (!value.is_join() || (c_.has(value) && c_.size_of(value) > kMaxJoined))
        throw InputError("a joined value has no parts, or is over 128 MiB");
    } else {
      value.payload = read_payload(json["sha256"]);
    }
    if (const auto edits = json.find("edits")) {
      for (const Json& edit : edits->items()) {
        const std::string_view hex = edit["bytes"].text();
        value.edits.push_back(
            {read_name<Edit::Kind>(edit["edit"]), edit["at"].integer(), *known(from_hex(hex), hex, "bytes")});
      }
    }
    return value;
  }

  void read_step(const Json& json) {
    Call call{read_name<Op>(json["op"])};
    Reply reply{read_name<Status>(json["status"])};
    for (const Json& member : json.members()) {
      const std::string_view key = member.key();
      for_each_option(call, [&](std::string_view name, auto& option) {
        if (name == key) read_option(member, option);
      });
      if (key == "set") call.set = read_set(member);
      if (key == "route") reply.route = read_name<Route>(member);
      if (key == "reason") reply.reason = member.text();
      if (key == "changed") reply.changed = member.text();
      // Older bundles hold prepare-ns, which no check is about.
      for (const Json& seen : key == "observed" ? member.members() : std::vector<Json>{}) {
        if (seen.key() != "prepare-ns") reply.observations.emplace_back(read_key<Observation>(seen), seen.count());
      }
    }
    call.inputs =
        mapped(json["in"].members(), [&](const Json& in) { return Input{read_key<Field>(in), read_value(in)}; });
    c_.add(read_impl(json["impl"], plan_), std::move(call));
    Step& step = *c_.steps.back();
    reply.outputs = mapped(json.members_of("out"), [&](const Json& out) {
      return Output{read_key<Field>(out), step.took_secret ? nullptr : read_payload(out)};
    });
    step.reply = std::move(reply);
  }

  [[nodiscard]] Check read_check(const Json& json) const {
    Check check{read_name<Check::Kind>(json["check"]), read_name<Verdict>(json["else"])};
    check.why = lasting(json, "why");
    if (check.kind == Check::Kind::equals || check.kind == Check::Kind::differs) {
      check.actual = read_value(json["actual"]);
      check.expected = read_value(json["expected"]);
    } else {
      check.step = read_position(json["step"], c_.steps.size());
    }
    if (check.kind == Check::Kind::at_most) {
      check.observation = read_name<Observation>(json["of"]);
      check.limit = json["limit"].count();
    }
    return check;
  }

  const Plan& plan_;
  const Pack& pack_;
  Case c_;
};

}  // namespace

Record read_record(const Json& line, const Plan& plan, const Pack& pack) { return RecordReader(plan, pack).read(line); }

}  // namespace pqtrial
