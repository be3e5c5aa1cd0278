#include "engine/rows/key_table.hpp"

#include "engine/rows/unsafe_row.hpp"

namespace firedrill {
namespace {

// Bytes that are equal exactly where the values are.
Column key_bytes(const Column& key) {
  if (key.type().is_bytes()) return key;
  return to_unsafe_rows({{normalize_floats(key.type().is_list() ? key.compacted() : key)}, key.size()});
}

std::vector<Column> flat_keys(std::span<const Column> keys) {
  std::vector<Column> flat;
  for (const Column& key : keys) flat.append_range(without_structs(key));
  return flat;
}

// Returns whether every row has an id.
bool look_up_codes(std::span<const RowIndex> codes, const Rows& entry_ids, Rows& ids) {
  RowIndex signs = 0;
  for (std::size_t row = 0; row < codes.size(); ++row) signs |= ids[row] = entry_ids[codes[row]];
  return signs >= 0;
}

}  // namespace

Rows KeyTable::ValueIds::insert(const Column& values) {
  if (const Coding* coding = values.coding()) {
    // A large dictionary is worth its array only once a second batch shares it.
    const bool is_same = &coding->dictionary.layout() == &dictionary_.layout();
    if (!is_same) {
      dictionary_ = coding->dictionary;
      entry_ids_.clear();
    }
    if (is_same || dictionary_.size() <= values.size()) return insert_codes(*coding);
  }
  Rows ids(values.size());
  fits_word(values.type()) ? words_.insert(to_words(values), ids.data())
                           : texts_.insert(key_bytes(values), ids.data());
  return ids;
}

Rows KeyTable::ValueIds::insert_codes(const Coding& coding) {
  entry_ids_.resize(dictionary_.size(), kNoId);
  Rows ids(coding.codes.size());
  if (look_up_codes(coding.rows(), entry_ids_, ids)) return ids;
  Rows unmet;
  for (const RowIndex code : coding.rows()) {
    if (entry_ids_[code] != kNoId) continue;
    entry_ids_[code] = 0;
    unmet.push_back(code);
  }
  const Rows unmet_ids = insert(take(dictionary_.with_coding(nullptr), unmet));
  for (std::size_t at = 0; at < unmet.size(); ++at) entry_ids_[unmet[at]] = unmet_ids[at];
  look_up_codes(coding.rows(), entry_ids_, ids);
  return ids;
}

Rows KeyTable::ValueIds::find(const Column& values) const {
  Rows ids(values.size());
  if (const Coding* coding = values.coding();
      coding != nullptr && 2 * coding->dictionary.size() < values.size()) {
    look_up_codes(coding->rows(), find(coding->dictionary), ids);
  } else if (fits_word(values.type())) {
    words_.find(to_words(values), ids.data());
  } else {
    texts_.find(key_bytes(values), ids.data());
  }
  return ids;
}

Rows KeyTable::insert(std::span<const Column> keys, std::int64_t rows) {
  if (rows == 0) return {};
  const std::vector<Column> flat = flat_keys(keys);
  levels_.resize(flat.size());
  Rows ids = flat.empty() ? Rows(rows) : levels_[0].values.insert(flat[0]);
  size_ = flat.empty() ? 1 : levels_[0].values.size();
  for (std::size_t index = 1; index < flat.size(); ++index) {
    auto& [values, pairs] = levels_[index];
    const Rows own = values.insert(flat[index]);
    pairs.insert({ids, size_}, {own, values.size()}, ids.data());
    size_ = pairs.size();
  }
  return ids;
}

Rows KeyTable::find(std::span<const Column> keys, std::int64_t rows) const {
  if (levels_.empty()) return Rows(rows, size_ == 0 ? kNoId : 0);
  const std::vector<Column> flat = flat_keys(keys);
  Rows ids = levels_[0].values.find(flat[0]);
  for (std::size_t index = 1; index < flat.size(); ++index)
    levels_[index].pairs.find(ids, levels_[index].values.find(flat[index]), ids.data());
  return ids;
}

Rows first_rows_of_new_keys(const Rows& ids, RowIndex size_before) {
  Rows firsts(ids.size() + 1);
  RowIndex count = 0;
  for (RowIndex row = 0; row < std::ssize(ids); ++row) {
    firsts[count] = row;
    count += static_cast<RowIndex>(ids[row] == size_before + count);
  }
  firsts.resize(count);
  return firsts;
}

}  // namespace firedrill
