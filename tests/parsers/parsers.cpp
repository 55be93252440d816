#include "parsers.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/tree.hpp"
#include "engine/wire.hpp"
#include "evidence/bundle_writer.hpp"
#include "evidence/encoding.hpp"
#include "formats/acvp/answers.hpp"
#include "formats/keys/certificate.hpp"
#include "formats/keys/cms.hpp"
#include "formats/keys/pem.hpp"
#include "formats/rsp/rsp.hpp"
#include "formats/wycheproof/wycheproof.hpp"

namespace pqtrial::parsers {
namespace {

std::string frame(std::initializer_list<wire::Pair> fields) {
  std::string body;
  for (const auto& [name, value] : fields) {
    body.append(1, static_cast<char>(name.size())).append(name);
    append_u32(body, value.size());
    body += value;
  }
  std::string whole;
  append_u32(whole, body.size());
  return whole + body;
}

bool parse_wire(const std::string& input) {
  std::string_view stream = input;
  std::vector<wire::Pair> fields;
  try {
    if (!wire::take_frame(stream, fields)) return false;
    static_cast<void>(wire::read_hello(fields));
    for (std::uint64_t id = 1; wire::take_frame(stream, fields); ++id) {
      static_cast<void>(wire::echoes(fields, id));
      static_cast<void>(wire::read_reply(fields));
    }
    return stream.empty();
  } catch (const wire::Violation&) {
    return false;
  }
}

std::string wire_sample() {
  return frame({{"protocol", "1"},
                {"library", "x"},
                {"set", "ML-DSA-44"},
                {"can", "ML-DSA pure"},
                {"cannot", "ML-KEM: no"},
                {"slowness", "3"}}) +
         frame({{"id", "1"}, {"status", "ok"}, {"route", "rng"}, {"sig", "abc"}, {"ns", "12"}}) +
         frame({{"status", "refused"}, {"reason", "no"}});
}

// A bundle of one record that uses every kind of value and check.
struct SampleBundle {
  ScratchFolder folder;
  std::optional<Bundle> bundle;

  SampleBundle() {
    Plan plan;
    plan.sets = {find_set("ML-DSA-44")};
    plan.keep_all = false;
    Implementation& impl = plan.implementations.emplace_back();
    impl.label = "x";
    impl.features = {{find_family("ML-DSA"), Feature::pure}};
    Case c("test", *plan.sets[0], {&impl}, "0", {"rule", "clause", "about"});
    c.notes = {{"tcId", 7}, {"file", "a.json"}};
    const Message message = Message::prehash(generated("", "msg", 9), literal({1, 2}), prehashes()[0]);
    const StepRef made = c.accept(&impl, call::keygen());
    const StepRef used =
        c.refuse(&impl, call::verify({Field::pk, edited(made[Field::pk], Edit::flip(-1, 4))}, message, secret({5})));
    c.expect_equal(edited(made[Field::pk], Edit::cut(1)), edited(literal({3}), Edit::append({4})),
                   Verdict::vector_mismatch);
    c.expect_at_most(used, Observation::leaked, 0);
    c.steps[0]->reply = {.status = Status::ok, .outputs = {{Field::pk, literal({3, 4}).payload}}};
    c.steps[1]->reply = {.status = Status::refused, .observations = {{Observation::leaked, 1}}};
    BundleWriter writer(folder.path(), plan);
    writer.append(encode_group(0, "group", {{c, judge(c)}, {c, {}}}, false));
    writer.close({});
    writer.seal();
    bundle.emplace(folder.path());
  }

  static const Bundle& get() {
    static const SampleBundle sample;
    return *sample.bundle;
  }
  static std::vector<std::string> text(std::string_view name) { return {std::string(get().file(name)->text())}; }
};

template <auto Read>
bool parse_json(const std::string& input) {
  try {
    JsonDocument document;
    Read(document.parse(input));
    return true;
  } catch (const InputError&) {
    return false;
  }
}

void read_plan_file(const Json& json) { static_cast<void>(plan_to_json(read_plan(json))); }
void read_manifest_file(const Json& json) { static_cast<void>(read_manifest(json)); }
void read_group_line(const Json& json) { static_cast<void>(read_entry(json, SampleBundle::get().plan())); }

void read_record_line(const Json& json) {
  const Bundle& bundle = SampleBundle::get();
  Record record = read_record(json, bundle.plan(), bundle.pack());
  record.judgement = judge(record.trial);
  static_cast<void>(encode_group(0, "", {record}, true));
}

bool parse_pack(const std::string& input) {
  static const ScratchFolder folder;
  write_file(folder.path() / "pack", input);
  const Pack pack(std::make_shared<const MappedFile>(folder.path() / "pack"));
  const PayloadRef payload = pack.find(sha256(Bytes{3, 4}));
  return payload && sha256(payload->bytes()) == payload->digest() && !pack.damage();
}

// An archive's names and links, a member to a line: "NAME", "NAME>TARGET" for a link, "NAME=TARGET" for a hard link.
bool parse_archive_names(const std::string& input) {
  using enum Member::Kind;
  Unpacked unpacked;
  for (std::string_view rest = input; !rest.empty();) {
    const std::string_view line = take_line(rest);
    const std::size_t at = line.find_first_of(">=");
    unpacked.members.push_back(at == std::string_view::npos ? Member{file, line}
                                                            : Member{line[at] == '>' ? link : hard_link,
                                                                     line.substr(0, at), line.substr(at + 1)});
  }
  const ArchiveTree tree(unpacked, 1 << 20, true);
  bool is_sound = true;
  for (std::vector<TreeNode> folders(1); !folders.empty();) {
    TreeNode folder = std::move(folders.back());
    folders.pop_back();
    for (const TreeNode& node : tree.list(folder)) {
      if (node.type == TreeNode::Type::folder) folders.push_back(node);
      const TreeNode target = node.type == TreeNode::Type::link ? tree.follow(node) : node;
      if (target.type == TreeNode::Type::link || climbs_out(target.path)) throw std::logic_error("badly resolved");
      is_sound &= !target.obstacle;
    }
  }
  return is_sound;
}

void read_vectors(const Json& json) {
  if (wycheproof::is_file(json)) {
    static_cast<void>(wycheproof::read_file(json));
    return;
  }
  for (const Json& part : acvp::parts_of(json)) {
    if (acvp::is_vector_set(part)) static_cast<void>(acvp::read_set(part));
  }
}

std::vector<std::string> vector_samples() {
  const auto hex = [](std::size_t bytes) { return std::string(2 * bytes, 'A'); };
  return {
      fmt::format(R"([{{"acvVersion":"1.0"}},{{"vsId":1,"algorithm":"ML-DSA","mode":"sigGen","revision":"FIPS204-tr1",
      "testGroups":[{{"tgId":1,"testType":"AFT","parameterSet":"ML-DSA-44","keyFormat":"seed","deterministic":false,
      "signatureInterface":"external","preHash":"preHash","tests":[{{"tcId":1,"seed":"{0}","rnd":"{0}","message":"01",
      "context":"","hashAlg":"SHA2-256"}}]}}]}}])",
                  hex(32)),
      fmt::format(R"({{"vsId":2,"algorithm":"SLH-DSA","mode":"sigVer","revision":"FIPS205","testGroups":[{{"tgId":1,
      "testType":"AFT","parameterSet":"SLH-DSA-SHA2-128s","tests":[{{"tcId":1,"testPassed":false,"pk":"{}",
      "message":"01","messageLength":8,"signature":"02"}}]}}]}})",
                  hex(32)),
      R"({"algorithm":"ML-DSA-44","schema":"mldsa_verify_schema.json","numberOfTests":1,"testGroups":[{"type":"MlDsaVerify",
      "publicKey":"00","tests":[{"tcId":1,"comment":"","flags":["A"],"msg":"","ctx":"01","sig":"02","result":"invalid"}]}]})"};
}

// The samples' envelope is for this secret, so damage to it reaches the key wrap and the cipher.
struct CmsSamples {
  std::vector<std::string> messages;
  Bytes certificate, secret;

  CmsSamples() {
    const ParameterSet& signing = *find_set("ML-DSA-44");
    const auto signer = *reference::keygen(signing, Bytes(signing.seed_size, 7));
    certificate = write_certificate(signing, signer);
    messages.emplace_back(as_text(*write_signed_cms(signing, signer.sk, certificate, as_bytes("text"))));
    const ParameterSet& kem = *find_set("ML-KEM-512");
    const Bytes pk = reference::keygen(kem, Bytes(kem.seed_size, 7))->pk;
    const Bytes m(kem.randomness_size);
    secret = reference::encaps(kem, pk, m)->ss;
    messages.emplace_back(
        as_text(*write_enveloped_cms(kem, write_recipient_certificate(kem, pk), as_bytes("text"), m)));
    // A bundle of no certificates, with indefinite lengths and its content in chunks.
    messages.emplace_back(
        as_text(*from_hex("308006092a864886f70d010702a08030800201013100308006092a864886f70d010701a080"
                          "24800401610401620000000000003100000000000000")));
  }

  static const CmsSamples& get() {
    static const CmsSamples samples;
    return samples;
  }
};

bool parse_cms(const std::string& input) {
  const auto message = read_cms(as_bytes(input));
  if (!message) return false;
  static_cast<void>(is_valid_cms(as_bytes(input), CmsSamples::get().certificate, std::nullopt));
  for (const CmsRecipient& recipient : message->recipients) static_cast<void>(recipient.open(CmsSamples::get().secret));
  return !message->is_damaged;
}

// A projection is both a prompt and its response.
void read_response(const Json& json) {
  for (const Json& part : acvp::parts_of(json))
    if (acvp::is_vector_set(part)) static_cast<void>(acvp::read_answers(acvp::read_questions(part), part));
}

bool parse_rsp(const std::string& input) {
  try {
    return !rsp::read_file(input).sets.empty();
  } catch (const InputError&) {
    return false;
  }
}

std::vector<std::string> rsp_samples() {
  const ParameterSet& kem = *find_set("ML-KEM-512");
  const ParameterSet& dsa = *find_set("ML-DSA-44");
  const Bytes seed(32, 7);
  const auto pair = *reference::keygen(kem, concat({seed, seed}));
  const auto sent = *reference::encaps(kem, pair.pk, seed);
  const auto keys = *reference::keygen(dsa, seed);
  const Bytes sig = *reference::sign(dsa, keys.sk, {.msg = seed, .ctx = seed});
  return {
      fmt::format("# KEM\n\ncount = 0\nd = {0}\nz = {0}\nmsg = {0}\npk = {1}\nsk = {2}\nct = {3}\nss = {4}\n",
                  to_hex(seed), to_hex(pair.pk), to_hex(pair.sk), to_hex(sent.ct), to_hex(sent.ss)),
      fmt::format("count = 0\nxi = {0}\nseed = {1}\nmlen = 32\nmsg = {0}\nctx = {0}\npk = {2}\nsk = {3}\nsm = {4}{0}\n",
                  to_hex(seed), to_hex(Bytes(48)), to_hex(keys.pk), to_hex(keys.sk), to_hex(sig))};
}

bool parse_key_file(const std::string& input) {
  const Bytes der = pem::unwrapped(as_bytes(input));
  const auto private_key = read_pkcs8(der);
  const ParameterSet* set = private_key ? private_key->algorithm.set : nullptr;
  // Opening an SLH-DSA key is all hashing, and slow.
  if (set && !set->is_slow()) static_cast<void>(open_key(*private_key));
  const auto certificate = read_certificate(der);
  if (certificate) static_cast<void>(certificate->is_signed_by(certificate->key));
  return private_key || certificate || read_spki(der) || read_request(der) || read_revocation_list(der);
}

std::vector<std::string> key_samples() {
  std::vector<std::string> samples;
  for (const char* name : {"ML-KEM-512", "ML-DSA-44"}) {
    const ParameterSet& set = *find_set(name);
    const Bytes seed(set.seed_size, 7);
    const auto keys = *reference::keygen(set, seed);
    samples.emplace_back(as_text(write_spki(set, keys.pk)));
    if (!set.is_kem()) samples.emplace_back(as_text(write_certificate(set, keys)));
    for (const KeyForm form : {KeyForm::seed, KeyForm::both}) {
      const Bytes der = write_pkcs8(set, write_private_key(set, form, seed, keys.sk));
      for (const Encoding encoding : all_of<Encoding>()) samples.emplace_back(as_text(encoded(der, form, encoding)));
    }
  }
  return samples;
}

}  // namespace

const std::vector<Parser>& all() {
  static const std::vector<Parser> parsers{
      {"wire", {wire_sample()}, parse_wire},
      {"plan", SampleBundle::text(kPlanFile), parse_json<read_plan_file>},
      {"manifest", SampleBundle::text(kManifestFile), parse_json<read_manifest_file>},
      {"groups", SampleBundle::text(kGroupsFile), parse_json<read_group_line>},
      {"records", SampleBundle::text(kRecordsFile), parse_json<read_record_line>},
      {"archive", {"..1/ca/key\n..data>..1\nca>..data/ca\nx/y>../ca/./key\nz=..1/ca/key\n"}, parse_archive_names},
      {"pack", SampleBundle::text(kPackFile), parse_pack},
      {"cms", CmsSamples::get().messages, parse_cms},
      {"vectors", vector_samples(), parse_json<read_vectors>},
      {"responses", vector_samples(), parse_json<read_response>},
      {"rsp", rsp_samples(), parse_rsp},
      {"keys", key_samples(), parse_key_file},
      user_files()};
  return parsers;
}

}  // namespace pqtrial::parsers
