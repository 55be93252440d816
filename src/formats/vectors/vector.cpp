#include "formats/vectors/vector.hpp"

#include "formats/keys/predecessors.hpp"
#include "model/operations.hpp"
#include "reference/reference.hpp"

namespace pqtrial {
namespace {

ByteView view(const Blob& blob) { return blob ? ByteView(*blob) : ByteView(); }

// Fills in the outputs. False where the reference refuses.
bool solve(Vector& v) {
  const ParameterSet& set = *v.set;
  const reference::Message message = message_in(v);
  if (v[Field::seed]) {
    const auto keys = reference::keygen(set, *v[Field::seed]);
    if (!keys) return false;
    v[Field::pk] = blob(keys->pk);
    v[Field::sk] = blob(keys->sk);
  }
  const ByteView pk = view(v[Field::pk]);
  const ByteView sk = view(v[Field::sk]);
  switch (v.task) {
    case Task::keygen:
      return true;
    case Task::encaps: {
      const auto sent = reference::encaps(set, pk, *v[Field::m]);
      if (!sent) return false;
      v[Field::ct] = blob(sent->ct);
      v[Field::ss] = blob(sent->ss);
      return true;
    }
    case Task::decaps:
      v[Field::ss] = blob(reference::decaps(set, sk, *v[Field::ct]));
      return v[Field::ss] != nullptr;
    case Task::check_pk:
      return reference::check_pk(set, pk);
    case Task::check_sk:
      return reference::check_sk(set, sk);
    case Task::sign: {
      const auto rnd = v[Field::rnd] ? std::optional{view(v[Field::rnd])} : std::nullopt;
      v[Field::sig] = blob(reference::sign(set, sk, message, rnd));
      return v[Field::sig] != nullptr;
    }
    case Task::verify:
      return reference::verify(set, pk, message, *v[Field::sig]);
  }
  return false;
}

}  // namespace

Blob blob(std::optional<Bytes> bytes) { return bytes ? std::make_shared<const Bytes>(*std::move(bytes)) : nullptr; }

reference::Message message_in(const Vector& v) {
  return {v.interface, view(v[Field::msg]), view(v[Field::ctx]), v.hash, view(v[Field::mu])};
}

Op op_of(Task task) {
  static constexpr std::array kOps{Op::keygen, Op::encaps, Op::decaps, Op::check, Op::check, Op::sign, Op::verify};
  return kOps[static_cast<std::size_t>(task)];
}

std::span<const Field> outputs_of(Task task) { return operation(op_of(task)).outputs; }

bool has_right_size(const Vector& vector, Field field) {
  return !vector[field] || is_right_size(*vector.set, field, vector[field]->size());
}

std::string older_size(const ParameterSet& set, Field field, std::size_t size) {
  const auto old = field == Field::sk || field == Field::sig ? lookalike_of_size(size) : std::nullopt;
  return old && old->set == &set ? old->why : "";
}

Vector solved(Vector vector) {
  vector.validity = solve(vector) ? Validity::valid : Validity::invalid;
  return vector;
}

Vector spoilt(Vector vector, Field field, const Edit& edit) {
  Bytes bytes = *vector[field];
  edit.apply(bytes);
  vector[field] = blob(std::move(bytes));
  return solved(std::move(vector));
}

}  // namespace pqtrial
