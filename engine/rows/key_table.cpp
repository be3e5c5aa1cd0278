#include "engine/rows/key_table.hpp"

#include "engine/column/builder.hpp"
#include "engine/rows/unsafe_row.hpp"
#include "engine/rows/words.hpp"

namespace firedrill {
namespace {

// Bytes that are equal exactly where the values are.
Column key_bytes(const Column& key) {
  if (key.type().is_bytes()) return key;
  return to_unsafe_rows({{normalize_floats(key.type().is_list() ? key.compacted() : key)}, key.size()});
}

Column id_pairs(const Rows& earlier, const Rows& own) {
  return generate_column<std::int64_t>(TypeKind::Long, std::ssize(own), [&](std::int64_t row) {
    return std::int64_t{earlier[row]} << 32 | own[row];  // Negative, so never seen, if either is kNoId.
  });
}

}  // namespace

Rows KeyTable::insert(std::span<const Column> keys, std::int64_t rows) {
  Rows ids(rows);
  if (rows == 0) return ids;
  levels_.resize(keys.size());
  size_ = 1;
  Rows own(keys.size() > 1 ? rows : 0);
  for (std::size_t index = 0; index < keys.size(); ++index) {
    Level& level = levels_[index];
    RowIndex* out = index == 0 ? ids.data() : own.data();
    fits_word(keys[index].type()) ? level.words.insert(to_words(keys[index]), out)
                                  : level.texts.insert(key_bytes(keys[index]), out);
    if (index > 0) level.pairs.insert(id_pairs(ids, own), ids.data());
    size_ = index > 0 ? level.pairs.size() : level.words.size() + level.texts.size();
  }
  return ids;
}

Rows KeyTable::find(std::span<const Column> keys, std::int64_t rows) const {
  Rows ids(rows, size_ == 0 ? kNoId : 0);
  if (size_ == 0) return ids;
  Rows own(keys.size() > 1 ? rows : 0);
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const Level& level = levels_[index];
    RowIndex* out = index == 0 ? ids.data() : own.data();
    fits_word(keys[index].type()) ? level.words.find(to_words(keys[index]), out)
                                  : level.texts.find(key_bytes(keys[index]), out);
    if (index > 0) level.pairs.find(id_pairs(ids, own), ids.data());
  }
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
