#include "sim/scenario/yaml/form.hpp"

#include <algorithm>
#include <deque>

namespace firedrill::sim::yaml {

const Form kText{.scalar = Scalar::Text};
const Form kInteger{.scalar = Scalar::Integer};
const Form kNumber{.scalar = Scalar::Number};
const Form kShare{.scalar = Scalar::Share};
const Form kFlag{.scalar = Scalar::Flag};
const Form kSize{.scalar = Scalar::Size};
const Form kRate{.scalar = Scalar::Rate};
const Form kDuration{.scalar = Scalar::Duration};
const Form kTimestamp{.scalar = Scalar::Timestamp};
const Form kMoment{.scalar = Scalar::Moment};
const Form kAnything{};

std::vector<const Key*> Form::all_keys() const {
  std::vector<const Key*> all;
  for (const Key& key : keys) all.push_back(&key);
  for (const Form* other : also) std::ranges::copy(other->all_keys(), std::back_inserter(all));
  return all;
}

const Key* Form::find(std::string_view name) const {
  if (const auto own = std::ranges::find(keys, name, &Key::name); own != keys.end()) return &*own;
  for (const Form* other : also) {
    if (const Key* key = other->find(name)) return key;
  }
  return nullptr;
}

Keys Form::names() const {
  Keys names;
  for (const Key* key : all_keys()) names.emplace_back(key->name);
  return names;
}

Keys Form::kinds() const {
  Keys names;
  for (const Key* key : all_keys()) {
    if (key->role == Key::Role::Kind) names.emplace_back(key->name);
  }
  return names;
}

const Form& unnamed(Form form) {
  static std::deque<Form> kept;
  return kept.emplace_back(std::move(form));
}

const Form& list_of(const Form& items) { return unnamed({.items = &items}); }
const Form& map_of(const Form& values) { return unnamed({.values = &values}); }

Key idle_key(std::string_view name) {
  return {name, kAnything, "A key of Databricks that is accepted and has no effect here."};
}

}  // namespace firedrill::sim::yaml
