// One group of edge cases while it is written. A generator states each case once, in the standard's terms; the builder
// puts it to every implementation in a form that it takes, and samples for the slow ones.
//
// Most cases start with a premise: the same operation on ordinary input. If a library gets that wrong, the `ordinary`
// group reports it, and the corners that build on it are NOT_APPLICABLE. So one broken function is one finding.
#pragma once

#include <fmt/core.h>

#include "base/lazy.hpp"
#include "reference/reference.hpp"
#include "suites/rules.hpp"
#include "suites/suite.hpp"

namespace pqtrial::edge {

// The least profile that has a case. `sweep` is part of `standard`. Sampling drops the deepest cases first.
enum class Depth { quick, standard, sweep, full };
[[nodiscard]] inline Depth quick_if(bool condition) { return condition ? Depth::quick : Depth::standard; }

// The case's id ends in RULE/NAME.
struct Label {
  Rule rule;
  std::string name;
  Depth depth = Depth::quick;
  bool premised = true;
};

// What is signed.
struct Text {
  Message message;
  // The case is about the signature and not the message, so M′ or μ may stand for it: where a library lacks the pure
  // interface, and in quick cases beside it.
  bool any_interface = false;

  [[nodiscard]] static Text any(Value msg) { return {Message::pure(std::move(msg), literal({})), true}; }
  [[nodiscard]] Bytes framed() const { return pqtrial::framed(message); }
};

struct Signed {
  Value pk;
  Text text;
  Value sig;
};

// One set's ordinary inputs and results. All groups share them, and each is made when first needed.
struct Ordinary {
  Ordinary(const Plan& plan, const ParameterSet& set);

  Lazy<Keys> keys;
  Value m;
  Lazy<Sent> sent;  // for m
  Text text;
  Lazy<Value> sig;        // deterministic, by `keys`
  Lazy<Signed> verified;  // by the family's quick signer, if it has one
};

class CaseBuilder {
 public:
  CaseBuilder(const Plan& plan, const ParameterSet& set, std::vector<Impl> impls, Ordinary ordinary, std::string id,
              int part);

  const ParameterSet& set;
  const Ordinary ordinary;
  const int part;  // for a generator that is split into several groups

  [[nodiscard]] bool wants(Depth depth) const { return depth <= depth_; }
  [[nodiscard]] std::size_t count(std::size_t quick, std::size_t standard, std::size_t full) const;
  // Takes the cost of one such call from the group's allowance, if that is possible. Only a slow family's signing and
  // key generation need asking.
  [[nodiscard]] bool affords(Op op, std::uint64_t calls = 1);
  // Both depend only on the run's seed, the group and the label.
  [[nodiscard]] Value random(std::string_view label, std::size_t size) const;
  [[nodiscard]] Bytes random_bytes(std::string_view label, std::size_t size = 32) const;

  // A case with no premise, which `write` fills for each implementation.
  void add(const Label& label, const std::function<void(Case&, Impl)>& write);

  // Cases with an exact result.
  void generates(const Label& label, const Keys& keys);
  Sent encapsulates(const Label& label, const Keys& keys, const Value& m);
  void decapsulates(const Label& label, const Keys& keys, const Value& ct, const Value& ss);
  // `real` is the secret of the ciphertext from which `ct` was made.
  void rejects_implicitly(const Label& label, const Keys& keys, const Value& ct, const Value& real);
  void signs(const Label& label, const Keys& keys, const Text& text, const Value& sig,
             const std::optional<Value>& rnd = {});
  // `control` is a plain signature under the same crafted key: a library that refuses it may refuse the key.
  void accepts(const Label& label, const Signed& valid, const Signed* control = nullptr);
  void refuses(const Label& label, const Signed& invalid, Verdict otherwise = Verdict::accepted_invalid);

  // A bad key, for the library's checking call if it has one, and for ordinary use if not. Quick cases try both.
  void refuses_key(const Label& label, const Input& key);

  // The ordinary call of an operation, with whatever interface and randomness the implementation takes.
  [[nodiscard]] Call ordinary_call(Impl impl, Op op) const;

  [[nodiscard]] std::vector<Case> finish();

  // The microseconds, by cost_of, that one implementation may spend on one group.
  [[nodiscard]] static std::uint64_t budget(const Plan& plan);

 private:
  struct Entry {
    Case trial;
    Depth depth;
    std::size_t premise_steps = 0;  // which it shares with other cases
  };
  Case& start(const Label& label, Impl impl, Op op, Interface interface = Interface::pure,
              std::string_view suffix = {});
  void write_premise(Case& c, Impl impl, Op op, Interface interface) const;
  void for_each_form(const Label& label, Op op, const Text& text, const Value& pk,
                     const std::function<void(Case&, Impl, const Message&)>& write);
  void sample(Impl impl, std::vector<bool>& kept) const;

  const Plan& plan_;
  std::vector<Impl> impls_;
  std::string id_;
  Depth depth_;
  std::uint64_t allowance_;
  std::deque<Entry> entries_;
  std::map<std::tuple<Impl, Op, Interface>, Case> premises_;
};

// `call` with another value for one of its inputs, or with one more input.
[[nodiscard]] Call with(Call call, const Input& input);

}  // namespace pqtrial::edge
