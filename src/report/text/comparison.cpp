// The result of `compare`: in words for the terminal and the page, and as comparison.json.
#include <fmt/core.h>

#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "report/reports.hpp"
#include "report/text/listing.hpp"

namespace pqtrial {
namespace {

using Side = Comparison::Side;

Passage passage_of(const Side& side, const ParameterSet* set) {
  return side.reads.contains(set) ? side.reads.at(set) : Passage{};
}

std::string_view result_of(const Passage& passage) {
  return !passage.broken.empty() ? kBreaks : passage.tried > 0 ? "ok" : "not tested";
}

Listing by_set(const Comparison& comparison) {
  Table table{{"set", "upgrade", "rollback"}};
  for (const ParameterSet* set : comparison.sets) {
    table.push_back({set_names({set})});
    for (const Side* side : {&comparison.after, &comparison.before}) {
      const Passage passage = passage_of(*side, set);
      const bool sound = passage.broken.empty() && passage.tried > 0;
      table.back().push_back(sound ? "ok, " + counted(passage.tried, "case") : std::string(result_of(passage)));
    }
  }
  return {.table = std::move(table)};
}

Listing::Entry entry_for(const Finding& finding, std::string_view lead, const Comparison& comparison) {
  return {fmt::format("{}{} ({}) · {}", lead, finding.title, finding.clause, set_names(finding.sets, comparison.sets)),
          &finding};
}

Listing breaks(std::string_view direction, const Side& reader, const Side& writer, const Comparison& comparison) {
  std::map<std::pair<const Family*, std::string>, std::pair<Sets, std::string>> cargoes;
  std::set<const Finding*> causes;
  for (const auto& [set, passage] : reader.reads) {
    causes.insert(passage.causes.begin(), passage.causes.end());
    for (const auto& [cargo, reason] : passage.broken) {
      cargoes.try_emplace({set->family, cargo}, Sets{}, reason).first->second.first.insert(set);
    }
  }
  if (cargoes.empty()) return {};
  Listing listing{
      fmt::format("{}: of what {} stored, {} cannot use", direction, writer.impl->label, reader.impl->label)};
  for (const auto& [what, where] : cargoes) {
    listing.entries.push_back(
        {fmt::format("{} {}: {}", set_names(where.first, comparison.sets), what.second, where.second)});
  }
  for (const Finding* cause : causes) listing.entries.push_back(entry_for(*cause, "Why: ", comparison));
  return listing;
}

Listing findings_under(std::string_view title, const std::set<const Finding*>& findings, const Comparison& comparison) {
  return {fmt::format(fmt::runtime(title), comparison.after.impl->label, comparison.before.impl->label),
          mapped(findings, [&](const Finding* finding) { return entry_for(*finding, "", comparison); })};
}

Listing lacks(std::string_view direction, const Side& side) {
  return listing_of(fmt::format("Lost on {}:", direction), side.lacks);
}

std::vector<std::string_view> form_names(const std::set<KeyForm>& forms) {
  return mapped(forms, [](KeyForm form) { return form == KeyForm::library_default ? "standard" : name_of(form); });
}

Listing key_forms(const Comparison& comparison) {
  Table table{{"private-key forms", "", "writes by default", "on request", "reads"}};
  const auto listed = [](const std::set<KeyForm>& forms) { return forms.empty() ? "-" : joined(form_names(forms)); };
  for (const Family& family : families()) {
    for (const Side* side : {&comparison.before, &comparison.after}) {
      if (!side->forms.contains(&family) || side->forms.at(&family).by_default.empty()) continue;
      const KeyForms& forms = side->forms.at(&family);
      table.push_back({std::string(family.name), side->impl->label, forms.by_default, listed(forms.writes),
                       listed(forms.reads) + (forms.misreads.empty() ? "" : "; MISREADS " + listed(forms.misreads))});
    }
  }
  return table.size() == 1 ? Listing{} : Listing{.table = std::move(table)};
}

Listing accepted_alone(const Side& taker, const Side& refuser, bool is_valid, const Comparison& comparison) {
  Listing listing{fmt::format("{} input that {} accepts and {} refuses:", is_valid ? "Valid" : "Invalid",
                              taker.impl->label, refuser.impl->label)};
  for (const auto& [about, entry] : is_valid ? taker.valid_accepted : taker.invalid_accepted) {
    listing.entries.push_back(
        {fmt::format("{} · {} · {}", about, set_names(entry.sets, comparison.sets), counted(entry.cases, "case"))});
  }
  return listing;
}

void write_side(JsonWriter& json, std::string_view name, const Side& side) {
  json.key(name).object().member("label", side.impl->label).list("lacks", side.lacks).key("forms").object();
  for (const auto& [family, forms] : side.forms) {
    json.key(family->name).object().optional("default", forms.by_default).list("writes", form_names(forms.writes));
    json.list("reads", form_names(forms.reads)).list("misreads", form_names(forms.misreads)).end_object();
  }
  json.end_object().key("alone_accepts").array();
  for (const auto* all : {&side.invalid_accepted, &side.valid_accepted}) {
    for (const auto& [about, entry] : *all) {
      json.object().member("about", about).member("valid", all == &side.valid_accepted).member("cases", entry.cases);
      json.member("example", entry.example).end_object();
    }
  }
  json.end_array().end_object();
}

}  // namespace

std::vector<Listing> comparison_listings(const Comparison& comparison) {
  const Side& before = comparison.before;
  const Side& after = comparison.after;
  return without_empty({
      by_set(comparison),
      breaks("Upgrade", after, before, comparison),
      findings_under("Where {} fails and {} passes:", comparison.regressions, comparison),
      findings_under("Layout that {} gets wrong and {} right, which is no break:", comparison.new_layouts, comparison),
      breaks("Rollback", before, after, comparison),
      lacks("upgrade", after),
      lacks("rollback", before),
      key_forms(comparison),
      accepted_alone(before, after, false, comparison),
      accepted_alone(before, after, true, comparison),
      accepted_alone(after, before, false, comparison),
      accepted_alone(after, before, true, comparison),
  });
}

std::string comparison_text(const Comparison& comparison, const Answer& answer) {
  return printable_line(answer.sentence) + format_listings(comparison_listings(comparison));
}

std::string comparison_json(const Comparison& comparison, const Answer& answer) {
  std::string text;
  JsonWriter json(text, 3);
  json.object().member("answer", answer.sentence).member("verdict", name_of(answer.kind));
  json.list("regressions", comparison.regressions, &Finding::id).list("layout", comparison.new_layouts, &Finding::id);
  json.key("sets").object();
  for (const ParameterSet* set : comparison.sets) {
    json.key(set->name).object();
    for (const auto& [direction, side] : {std::pair{"upgrade", &comparison.after}, {"rollback", &comparison.before}}) {
      const Passage passage = passage_of(*side, set);
      json.key(direction).object().member("result", result_of(passage)).member("cases", passage.tried);
      json.table("broken", passage.broken).list("findings", passage.causes, &Finding::id).end_object();
    }
    json.end_object();
  }
  json.end_object();
  write_side(json, "old", comparison.before);
  write_side(json, "new", comparison.after);
  json.end_object();
  return text + '\n';
}

}  // namespace pqtrial
