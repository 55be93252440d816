// The u-coordinates that no honest party sends, as pk_X and as ct_X; and an X25519 secret with a zero at either end.
#include "families/x_wing/family.hpp"

namespace pqtrial::x_wing {
namespace {

using hybrid::kSizeX;

// p + n, for p = 2^255 − 19 and n from −1 to 18.
Bytes p_plus(int n) {
  Bytes u(kSizeX, 0xff);
  u.front() = 0xed + n;
  u.back() = 0x7f;
  return u;
}

Bytes small(std::uint8_t n) { return concat({Bytes{n}, Bytes(kSizeX - 1)}); }

Bytes with_high_bit(Bytes u) {
  u.back() |= 0x80U;
  return u;
}

// The one that the other party sent, or nothing.
ByteView point_in(const StepValues& q) {
  const Field field = q.call.op == Op::decaps ? Field::ct : Field::pk;
  return q.has_whole(field) ? q.in(field).last(kSizeX) : ByteView{};
}

bool has_low_order(ByteView u) { return !u.empty() && hybrid::X25519(hybrid::kBase, u) == Bytes(kSizeX); }

Detection is_not_canonical(const StepValues& q) {
  const ByteView u = point_in(q);
  const Bytes p = p_plus(0);
  if (u.empty() || std::lexicographical_compare(u.rbegin(), u.rend(), p.rbegin(), p.rend())) return std::nullopt;
  return u.back() > 127 ? "the point has its high bit set" : "the point is p or more";
}

Detection has_zero_at_an_end(const StepValues& q) {
  Bytes ss_X;
  const Field key = q.has(Field::seed) ? Field::seed : Field::sk;
  if (q.has_whole(Field::m) && q.has_whole(Field::pk)) {
    ss_X = hybrid::X25519(q.in(Field::m).last(kSizeX), q.in(Field::pk).last(kSizeX));
  } else if (q.has_whole(key) && q.has_whole(Field::ct)) {
    ss_X = hybrid::receiver_secrets(q.in(key), q.in(Field::ct)).ss_X;
  }
  if (ss_X.empty() || ss_X == Bytes(kSizeX) || (ss_X.front() != 0 && ss_X.back() != 0)) return std::nullopt;
  return ss_X.front() == 0 ? "ss_X starts with a zero byte" : "ss_X ends with a zero byte";
}

// The draft goes on with a secret of zeros, and RFC 7748, section 6.1, lets a party abort instead.
const Rule kLowOrder = declare(is_family, "low-order-point", "X-Wing draft 10, section 5.3, and RFC 7748, section 6.1",
                               "X-Wing keys and ciphertexts whose X25519 point has low order",
                               {.kind = Rule::Kind::rare_input,
                                .detect = [](auto& q) { return found_if(has_low_order(point_in(q))); },
                                .is_hostile = true,
                                .may_be_refused = true});
// X25519 reduces such a point, and the combiner hashes it as it came.
const Rule kNotCanonical =
    declare(is_family, "non-canonical-point", "X-Wing draft 10, section 5.3, and RFC 7748, section 5",
            "X-Wing keys and ciphertexts whose X25519 point has its high bit set or is not reduced",
            {.kind = Rule::Kind::rare_input, .detect = is_not_canonical, .is_hostile = true});
const Rule kTwist = declare(is_family, "twist-point", "X-Wing draft 10, section 4, and RFC 7748, section 5",
                            "X-Wing keys and ciphertexts whose X25519 point lies on the twist", {.is_hostile = true});
const Rule kZeroByte = declare(is_family, "secret-zero-byte", "X-Wing draft 10, section 5.3",
                               "X-Wing exchanges whose X25519 secret starts or ends with a zero byte",
                               {.kind = Rule::Kind::chance_input,
                                .detect = has_zero_at_an_end,
                                .likely_cause = "ss_X passing through an integer"});

void as_key_and_ciphertext(CaseBuilder& builder, const Label& label, const Bytes& u) {
  const Ordinary& o = builder.ordinary;
  const Edit replace = Edit::set(-std::ssize(u), u);
  const Keys keys{o.keys->seed, edited(o.keys->pk, replace)};
  builder.encapsulates(label, keys, o.m);
  const Value ct = edited(o.sent->ct, replace);
  builder.decapsulates(label, *o.keys, ct, literal(*reference::decaps(builder.set, o.keys->sk.bytes(), ct.bytes())));
}

// Every encoding of a point whose order divides 8, on the curve or on its twist.
void low_order_points(CaseBuilder& builder) {
  const std::pair<std::string, Bytes> points[] = {
      {"0", small(0)},
      {"1", small(1)},
      {"p-1", p_plus(-1)},
      {"p", p_plus(0)},
      {"p+1", p_plus(1)},
      {"order-8-a", *from_hex("e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800")},
      {"order-8-b", *from_hex("5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157")}};
  for (const auto& [name, u] : points) {
    as_key_and_ciphertext(builder, {kLowOrder, name}, u);
    as_key_and_ciphertext(builder, {kLowOrder, name + "-high-bit"}, with_high_bit(u));
  }
}

void zero_bytes(CaseBuilder& builder) {
  const Bytes pk = builder.ordinary.keys->pk.bytes();
  std::map<std::size_t, const char*> ends{{0, "first"}, {kSizeX - 1, "last"}};
  for (int i = 0; !ends.empty(); ++i) {
    const Value eseed = builder.random(std::to_string(i), builder.set.randomness_size);
    const Bytes ss_X = hybrid::X25519(eseed.payload->bytes().last(kSizeX), ByteView(pk).last(kSizeX));
    const auto end = std::ranges::find_if(ends, [&](const auto& entry) { return ss_X[entry.first] == 0; });
    if (end != ends.end()) round_trip(builder, {kZeroByte, ends.extract(end).mapped()}, *builder.ordinary.keys, eseed);
  }
}

void point_cases(CaseBuilder& builder) {
  low_order_points(builder);
  for (const auto& [name, whole] :
       {std::pair{"key", builder.ordinary.keys->pk}, {"ciphertext", builder.ordinary.sent->ct}}) {
    const Bytes bytes = whole.bytes();
    as_key_and_ciphertext(builder, {kNotCanonical, fmt::format("high-bit-on-{}", name)},
                          with_high_bit(to_bytes(ByteView(bytes).last(kSizeX))));
  }
  for (int n = 2; n <= 18; ++n) {
    as_key_and_ciphertext(builder, {kNotCanonical, fmt::format("p+{}", n), quick_if(n == 9 || n == 18)}, p_plus(n));
  }
  as_key_and_ciphertext(builder, {kNotCanonical, "all-ones"}, Bytes(kSizeX, 0xff));
  as_key_and_ciphertext(builder, {kTwist, "2"}, small(2));
  zero_bytes(builder);
}

const Generators kX25519Half{{42, "points", is_family, point_cases, 200}};

}  // namespace
}  // namespace pqtrial::x_wing
