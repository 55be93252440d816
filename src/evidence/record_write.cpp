#include "base/json_writer.hpp"
#include "evidence/encoding.hpp"

namespace pqtrial {
namespace {

class RecordWriter {
 public:
  RecordWriter(std::string& out, std::vector<const Payload*>& payloads) : json_(out), payloads_(payloads) {}

  void write(const Case& c, const Judgement& judgement) {
    json_.object().member("id", c.id).member("suite", c.suite).member("set", c.set->name);
    json_.list("impls", c.impls, &Implementation::label).member("outcome", outcome_of(judgement.verdict));
    if (is_failure(judgement.verdict)) json_.member("class", name_of(judgement.verdict));
    json_.optional("reason", judgement.reason);
    if (judgement.step >= 0) json_.member("at_step", judgement.step + 1);
    if (judgement.check >= 0) json_.member("at_check", judgement.check + 1);
    json_.optional("rule", c.rule.id).optional("clause", c.rule.clause).optional("about", c.rule.about);
    if (c.success != Verdict::pass) json_.member("success", name_of(c.success));
    if (!c.notes.empty()) {
      json_.key("source").object();
      for (const Note& note : c.notes)
        std::visit([&](const auto& value) { json_.member(note.key, value); }, note.value);
      json_.end_object();
    }
    json_.key("steps").array();
    for (const auto& step : c.steps) write(*step);
    json_.end_array().key("checks").array();
    for (const Check& check : c.checks) write(check);
    json_.end_array().end_object();
  }

 private:
  void write(const Payload& payload) {
    json_.hex(payload.digest());
    payloads_.push_back(&payload);
  }

  void write(std::string_view name, const Value& value) {
    json_.key(name);
    write(value);
  }

  void write(const Value& value) {
    if (value.secret) {
      json_.value("withheld");
      return;
    }
    json_.object();
    if (value.is_output()) {
      json_.member("step", value.step + 1).member("output", name_of(value.field));
    } else if (value.is_join()) {
      json_.key("join").array();
      for (const Value& part : value.parts) write(part);
      json_.end_array();
    } else if (value.payload->is_generated()) {
      json_.member("generate", value.payload->label()).member("size", value.payload->size());
    } else {
      json_.key("sha256");
      write(*value.payload);
    }
    if (!value.edits.empty()) {
      json_.key("edits").array();
      for (const Edit& edit : value.edits) {
        json_.object().member("edit", name_of(edit.kind)).member("at", edit.at);
        json_.key("bytes").hex(edit.bytes).end_object();
      }
      json_.end_array();
    }
    json_.end_object();
  }

  void write(const Call& call) {
    json_.member("op", name_of(call.op));
    if (call.set) json_.member("set", call.set->name);
    for_each_given_option(call, [&](std::string_view name, auto value) { json_.member(name, value); });
    json_.key("in").object();
    for (const auto& [field, value] : call.inputs) write(name_of(field), value);
    json_.end_object();
  }

  void write(const Step& step) {
    const Reply& reply = step.reply;
    json_.object().member("impl", step.impl->label);
    write(step.call);
    json_.member("status", name_of(reply.status));
    if (reply.status <= Status::refused) json_.member("route", name_of(reply.route));
    json_.optional("reason", reply.reason).optional("changed", reply.changed);
    if (!reply.outputs.empty()) {
      json_.key("out").object();
      for (const auto& [field, payload] : reply.outputs) {
        json_.key(name_of(field));
        if (step.took_secret) {
          json_.value("withheld");
        } else {
          write(*payload);
        }
      }
      json_.end_object();
    }
    for (const Field encoded : {Field::data, Field::cert}) {
      if (const Output* output = reply.output(encoded); output && !step.took_secret)
        json_.member("size", output->payload->size());
    }
    if (!reply.observations.empty()) {
      json_.key("observed").object();
      for (const auto& [what, amount] : reply.observations) json_.member(name_of(what), amount);
      json_.end_object();
    }
    json_.end_object();
  }

  void write(const Check& check) {
    json_.object().member("check", name_of(check.kind));
    if (check.step >= 0) {
      json_.member("step", check.step + 1);
    } else {
      write("actual", check.actual);
      write("expected", check.expected);
    }
    if (check.kind == Check::Kind::at_most) json_.member("of", name_of(check.observation)).member("limit", check.limit);
    json_.member("else", name_of(check.otherwise)).optional("why", check.why).end_object();
  }

  JsonWriter json_;
  std::vector<const Payload*>& payloads_;
};

}  // namespace

void append_record(std::string& out, const Record& record, std::vector<const Payload*>& payloads) {
  RecordWriter(out, payloads).write(record.trial, record.judgement);
  out += '\n';
}

}  // namespace pqtrial
