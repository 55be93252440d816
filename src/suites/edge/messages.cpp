// What both signature standards do to a message before they sign it: contexts, lengths and prehashes.
#include <algorithm>

#include "base/text.hpp"
#include "suites/edge/generators.hpp"

namespace pqtrial::edge {
namespace {

// Lengths of M at which a hash first needs another block, or fills one.
std::set<std::size_t> edges_of(const HashBlocks& hash) {
  const auto& [prefix, block, padding] = hash;
  std::set<std::size_t> lengths;
  for (const std::size_t edge : {block - padding, block - padding + 1, block - 1, block, block + 1}) {
    lengths.insert((edge + 2 * block - prefix) % block);
  }
  return lengths;
}

std::vector<HashBlocks> message_hashes(const ParameterSet& set) {
  const auto blocks = set.family->hints != nullptr ? set.family->hints->message_blocks : nullptr;
  return blocks != nullptr ? blocks(set) : std::vector<HashBlocks>{};
}

// The context is hashed with the message, so it can move the end there too.
Detection ends_at_block_edge(const StepValues& q) {
  if (q.call.interface != Interface::pure || !q.has(Field::msg)) return std::nullopt;
  const std::size_t size = q.in(Field::ctx).size() + q.in(Field::msg).size();
  for (const HashBlocks& hash : message_hashes(q.set)) {
    if (!edges_of(hash).contains(size % hash.size)) continue;
    return fmt::format("the hashed input ends {} into a block of {}", counted((hash.prefix + size) % hash.size, "byte"),
                       hash.size);
  }
  return std::nullopt;
}

const Rule kMessage =
    declare(signature_family, "message", &Clauses::exchange, "messages of particular lengths or contents",
            {.kind = Rule::Kind::chance_input, .detect = ends_at_block_edge, .is_about_framing = true});
const Rule kLongMessage = declare(signature_family, "long-message", &Clauses::exchange, "long messages",
                                  {.is_about_framing = true,
                                   .explains = "changed-long-message",
                                   .likely_cause = "a length or a buffer that is too small"});
const Rule kInternalMessage = declare(signature_family, "internal-message", &Clauses::internal,
                                      "unusual input to the internal interface", {.is_about_framing = true});
const Rule kDomain{
    "domain-separation", {}, "signatures that were made for another context or interface", &Clauses::exchange};
const Rule kChangedMessage{
    "changed-long-message", {}, "signatures on long messages whose last byte was changed", &Clauses::exchange};

// Signs any M′ under one key.
class Notary {
 public:
  explicit Notary(CaseBuilder& builder) : builder_(builder) {
    if (const auto make = builder.set.family->hints->quick_signer)
      quick_ = make(builder.set, builder.random_bytes("key"));
    pk_ = quick_ ? literal(quick_->pk) : builder.ordinary.keys->pk;
  }

  // The library must verify a signature on the message and, as far as the group can afford it, make the exact one.
  void both_ways(const Label& label, const Message& message) {
    if (!builder_.wants(label.depth)) return;
    const Text text{message};
    const Value sig = quick_ ? literal(quick_->sign(text.framed())) : real_signature(message);
    builder_.accepts(label, {pk_, text, sig});
    if (!builder_.affords(Op::sign)) return;
    builder_.signs(label, *builder_.ordinary.keys, text, quick_ ? real_signature(message) : sig);
  }

  // A signature on `framed`, which a faulty library takes for the M′ of `message`.
  void refuses(const Label& label, const Message& message, const Bytes& framed) const {
    if (!builder_.wants(label.depth)) return;
    const Value sig = quick_ ? literal(quick_->sign(framed)) : real_signature(Message::internal(literal(framed)));
    builder_.refuses(label, {pk_, {message}, sig});
  }

 private:
  [[nodiscard]] Value real_signature(const Message& message) const {
    return reference_signature(builder_.set, *builder_.ordinary.keys, message);
  }

  CaseBuilder& builder_;
  std::optional<QuickSigner> quick_;
  Value pk_;
};

// A sweep is complete in `standard`, but for a slow family only in `full`.
Depth sweep(const CaseBuilder& builder) { return builder.set.is_slow() ? Depth::full : Depth::standard; }

// `message` has the empty context.
void long_context(CaseBuilder& builder, const Notary& notary, Message message, std::size_t size, Depth depth) {
  const bool is_pure = message.interface == Interface::pure;
  const Rule rule = rules::kLongContext.reworded(rules::kLongContext.about, is_pure ? nullptr : &Clauses::prehash);
  const Bytes plain = Text{message}.framed();
  const ByteView domain = ByteView(plain).first(1);
  const ByteView rest = ByteView(plain).subspan(2);
  message.context = builder.random("long", size);
  const Bytes ctx = message.context->bytes();
  const auto framed = [&](std::size_t stated, std::size_t taken) {
    return concat({domain, Bytes{static_cast<std::uint8_t>(stated)}, ByteView(ctx).first(taken), rest});
  };
  const auto label = [&](std::string_view how) { return Label{rule, fmt::format("{}/{}", size, how), depth}; };
  notary.refuses(label("length-wraps"), message, framed(size % 256, size));
  notary.refuses(label("context-wraps"), message, framed(size % 256, size % 256));
  notary.refuses(label("cut-to-255"), message, framed(255, 255));
  notary.refuses(label("length-saturates"), message, framed(255, size));

  // A library that goes ahead has to sign, which in the slow sets is left to `full`.
  const bool is_slow = cost_of(builder.set, Op::sign) > 250'000;
  Label signing = label(fmt::format("sign-{}", name_of(message.interface)));
  if (is_slow && (size > 256 || !is_pure)) signing.depth = Depth::full;
  builder.add(signing, [&](Case& c, Impl impl) {
    const Input key = builder.ordinary.keys->private_input(impl, builder.set);
    c.refuse(impl, call::sign(key, message, repeatable_signing(impl, builder.set, builder.ordinary.m)));
  });
}

void context_cases(CaseBuilder& builder) {
  Notary notary(builder);
  const Value msg = builder.random("msg", 20);
  const auto with_context = [&](const std::string& name, const Value& ctx, Depth depth) {
    notary.both_ways({rules::kContext, name, depth}, Message::pure(msg, ctx));
  };
  const auto of_size = [&](std::size_t size, Depth depth) {
    with_context(std::to_string(size), builder.random(std::to_string(size), size), depth);
  };
  for (const std::size_t size : {255, 1}) of_size(size, Depth::quick);
  with_context("zeros", literal(Bytes(16)), Depth::quick);
  with_context("not-utf8", literal(Bytes(16, 0xff)), Depth::standard);
  for (std::size_t size = 2; size < 255; ++size) {
    of_size(size, size == 127 || size == 128 || size == 254 ? Depth::standard : sweep(builder));
  }

  const Value none = literal({});
  const Message prehashed = Message::prehash(msg, none, *find_prehash("SHA2-512"));
  long_context(builder, notary, Message::pure(msg, none), 256, Depth::quick);
  long_context(builder, notary, prehashed, 256, quick_if(!builder.set.is_slow()));
  long_context(builder, notary, Message::pure(msg, none), 257, Depth::standard);
  for (const std::size_t size : {511, 512, 65536})
    long_context(builder, notary, Message::pure(msg, none), size, sweep(builder));

  // A library that falls back on an older framing passes every valid case.
  const Value ctx = builder.random("ctx", 8);
  const Bytes pure = Text{Message::pure(msg, none)}.framed();
  // With no premise, since this is what shows the internal interface under the external name.
  notary.refuses({.rule = kDomain, .name = "bare-message", .premised = false}, Message::pure(msg, none), msg.bytes());
  notary.refuses({kDomain, "no-context"}, Message::pure(msg, ctx), pure);
  notary.refuses({kDomain, "context-in-message", Depth::standard}, Message::pure(msg, ctx),
                 concat({Bytes{0, 0}, ctx.bytes(), msg.bytes()}));
  notary.refuses({kDomain, "prehash-as-pure", Depth::standard}, Message::pure(msg, none), Text{prehashed}.framed());
  notary.refuses({kDomain, "pure-as-prehash", Depth::standard}, prehashed, pure);
  notary.refuses({kDomain, "pure-as-internal", Depth::standard}, Message::internal(msg), pure);
}

void message_cases(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  Notary notary(builder);
  const Value none = literal({});
  const auto of_size = [&](const Rule& under, std::size_t size, Depth depth) {
    const std::string name = std::to_string(size);
    notary.both_ways({under, name, depth}, Message::pure(builder.random(name, size), none));
  };
  notary.both_ways({rules::kEmptyMessage, "0"}, Message::pure(none, none));
  notary.both_ways({kMessage, "zeros"}, Message::pure(literal(Bytes(40)), none));
  // Each length that a narrow counter or a fixed buffer might not hold.
  constexpr std::size_t kLong = (1 << 16) + 1;
  of_size(kLongMessage, kLong, Depth::quick);
  const Value original = builder.random("changed", kLong);
  notary.refuses({kChangedMessage, std::to_string(kLong)}, Message::pure(edited(original, Edit::flip(-1, 1)), none),
                 Text{Message::pure(original, none)}.framed());
  if (set.faster_twin.empty()) of_size(kLongMessage, (1 << 24) + 1, Depth::standard);
  std::set<std::size_t> edges;
  for (const HashBlocks& hash : message_hashes(set)) edges.merge(edges_of(hash));
  for (std::size_t size = 1; size <= 2 * 136; ++size) {
    of_size(kMessage, size, edges.contains(size) ? quick_if(!set.is_slow()) : sweep(builder));
  }
  for (int bits = 9; bits <= 20; ++bits) {
    for (const int less : {2, 0}) of_size(kLongMessage, (1 << bits) - less, sweep(builder));
  }

  for (const std::size_t size : {0, 1, 64, 72, 4097}) {
    notary.both_ways({kInternalMessage, std::to_string(size), Depth::standard},
                     Message::internal(builder.random("internal", size)));
  }
  if (!set.family->traits.has_mu) return;
  for (const std::uint8_t fill : {0x00, 0xff}) {
    notary.both_ways({kInternalMessage, fmt::format("mu-{:02x}", fill)}, Message::mu(literal(Bytes(64, fill))));
  }
}

void prehash_cases(CaseBuilder& builder) {
  Notary notary(builder);
  const auto one = [&](const Prehash& hash, std::size_t size, std::size_t ctx_size, Depth depth) {
    std::string name = fmt::format("{}-{}-{}", hash.name, size, ctx_size);
    std::ranges::replace(name, '/', '_');
    notary.both_ways({rules::kPrehash, name, depth},
                     Message::prehash(builder.random(name, size), builder.random("ctx", ctx_size), hash));
  };
  // The strongest first: they are the ones that every library takes, and signing may not be affordable for all.
  for (const bool weak : {false, true}) {
    for (const Prehash& hash : prehashes()) {
      if (builder.set.is_stronger_than(hash) == weak) one(hash, 200, 0, Depth::quick);
    }
  }
  for (const Prehash& hash : prehashes()) {
    one(hash, 0, 255, hash.size == 64 ? Depth::standard : sweep(builder));
    // The block edges of SHA-2, SHA-3 and SHAKE, and the sizes of digests, which a library might take for one.
    for (const std::size_t size : {32, 55, 56, 64, 72, 104, 111, 112, 128, 136, 144, 168})
      one(hash, size, 1, sweep(builder));
  }
}

const Generators kMessages{{60, "contexts", signature_family, context_cases, 1500},
                           {61, "messages", signature_family, message_cases, 2500},
                           {62, "prehash", signature_family, prehash_cases, 1000}};

}  // namespace
}  // namespace pqtrial::edge
