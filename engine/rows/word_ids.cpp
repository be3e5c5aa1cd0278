#include "engine/rows/word_ids.hpp"

#include <algorithm>
#include <bit>

#include "engine/column/builder.hpp"

namespace firedrill {
namespace {

constexpr std::int64_t kWordsAhead = 24;
constexpr std::size_t kTableBytesInCache = 1 << 19;
constexpr std::uint64_t kMostEntriesPerWord = 16;  // Of the array.
constexpr std::int64_t kMostWordsPerBucket = 3;
constexpr RowIndex kMostIdsInFewBits = 1 << 14;

// ids[row] = of_word(word), or of_null() for a NULL. In a large table, what `place_of` a later word gives is
// fetched meanwhile.
void assign_ids(const Column& column, RowIndex* __restrict ids, std::size_t table_bytes, const auto& place_of,
                const auto& of_word, const auto& of_null) {
  const auto* words = column.data<std::int64_t>();
  const std::int64_t size = column.size();
  const std::int64_t fetch_until = table_bytes > kTableBytesInCache ? size - kWordsAhead : 0;
  const auto for_rows = [&](const auto& is_valid) {
    for (std::int64_t row = 0; row < size; ++row) {
      if (row < fetch_until) __builtin_prefetch(place_of(words[row + kWordsAhead]));
      ids[row] = is_valid(row) ? of_word(words[row]) : of_null();
    }
  };
  if (column.may_have_nulls()) {
    for_rows([&](std::int64_t row) { return column.is_valid(row); });
  } else {
    for_rows([](std::int64_t /*row*/) { return true; });
  }
}

}  // namespace

// A larger table keeps the order of the words, so that growing it reads and writes straight through.
inline std::size_t WordIds::home(std::int64_t word) const {
  const UInt128 product = UInt128{static_cast<std::uint64_t>(word)} * 0x9e3779b97f4a7c15U;
  const std::uint64_t hash =
      (static_cast<std::uint64_t>(product >> 64U) ^ static_cast<std::uint64_t>(product)) *
      0xbf58476d1ce4e5b9U;
  return static_cast<std::size_t>(UInt128{hash} * buckets_.size() >> 64U);
}

inline WordIds::Place WordIds::locate(std::int64_t word) const {
  for (std::size_t at = home(word);; at = at + 1 == buckets_.size() ? 0 : at + 1) {
    const Bucket& bucket = buckets_[at];
    unsigned found = 1U << bucket.filled;
    for (unsigned index = 0; index < Bucket::kPlaces; ++index)
      found |= static_cast<unsigned>(bucket.words[index] == word) << index;
    const auto index = static_cast<unsigned>(std::countr_zero(found));
    if (index < Bucket::kPlaces) [[likely]]
      return {at, index};
  }
}

inline void WordIds::put(std::int64_t word, RowIndex id) {
  if (buckets_.empty()) {
    direct_[word - base_] = id;
    return;
  }
  std::size_t at = home(word);
  while (buckets_[at].filled == Bucket::kPlaces) at = at + 1 == buckets_.size() ? 0 : at + 1;
  Bucket& bucket = buckets_[at];
  bucket.words[bucket.filled] = word;
  bucket.ids[bucket.filled++] = id;
}

void WordIds::for_each(const auto& visit) const {
  for (std::size_t at = 0; at < direct_.size(); ++at) {
    if (direct_[at] != kNoId) visit(static_cast<std::int64_t>(base_ + at), direct_[at]);
  }
  for (const Bucket& bucket : buckets_) {
    for (unsigned index = 0; index < bucket.filled; ++index) visit(bucket.words[index], bucket.ids[index]);
  }
}

bool WordIds::has_room(std::int64_t more) const {
  if (range_.is_empty()) return true;
  if (direct_.empty()) return size_ + more <= std::ssize(buckets_) * kMostWordsPerBucket;
  const std::uint64_t last = range_.greatest - base_;
  return range_.least - base_ <= last && last < direct_.size();
}

WordIds WordIds::with_room(WordRange range, std::int64_t more) const {
  WordIds table;
  table.size_ = size_;
  table.null_id_ = null_id_;
  table.range_ = range;
  const std::int64_t count = size_ + more;
  if (range.span() >= count * kMostEntriesPerWord) {
    table.buckets_.resize((size_ == 0 ? count : 2 * count) / kMostWordsPerBucket + 1);
    return table;
  }
  // Ascending or descending words get room to go on, so that they move only now and then.
  const auto margin_beyond = [&](std::int64_t end) {
    return range.span() / (!direct_.empty() && end - base_ >= direct_.size() ? 2 : 64);
  };
  table.base_ = range.least - margin_beyond(range.least);
  table.direct_.assign(margin_beyond(range.least) + range.span() + margin_beyond(range.greatest) + 1, kNoId);
  return table;
}

void WordIds::change_words(const std::function<std::int64_t(std::int64_t)>& changed) {
  WordRange range;
  for_each([&](std::int64_t word, RowIndex /*id*/) { range.include(changed(word)); });
  if (range.is_empty()) return;
  WordIds table = with_room(range, 0);
  for_each([&](std::int64_t word, RowIndex id) { table.put(changed(word), id); });
  *this = std::move(table);
}

void WordIds::insert(const Column& words, RowIndex* ids) {
  range_.include(range_of(words));
  if (!has_room(words.size())) {
    WordIds table = with_room(range_, words.size());
    if (!direct_.empty() && !table.direct_.empty()) {
      const auto is_used = [](RowIndex id) { return id != kNoId; };
      const auto first = std::ranges::find_if(direct_, is_used);
      const auto last = std::find_if(direct_.rbegin(), direct_.rend(), is_used).base();
      std::copy(first, last, &table.direct_[base_ + (first - direct_.begin()) - table.base_]);
    } else {
      for_each([&](std::int64_t word, RowIndex id) { table.put(word, id); });
    }
    *this = std::move(table);
  }
  RowIndex count = size_;
  const auto of_null = [&] { return null_id_ != kNoId ? null_id_ : null_id_ = count++; };
  if (buckets_.empty()) {
    const auto place_of = [entries = direct_.data(), base = base_,
                           last = direct_.size() - 1](std::int64_t word) {
      return entries + std::min(word - base, last);  // The word under a NULL may be anything.
    };
    const auto of_word = [&, entries = direct_.data(), base = base_](std::int64_t word) {
      RowIndex& id = entries[word - base];
      return id != kNoId ? id : id = count++;
    };
    assign_ids(words, ids, direct_.size() * sizeof(RowIndex), place_of, of_word, of_null);
  } else {
    const auto of_word = [&](std::int64_t word) {
      const auto [at, index] = locate(word);
      Bucket& bucket = buckets_[at];
      if (index < bucket.filled) return bucket.ids[index];
      bucket.words[bucket.filled++] = word;
      return bucket.ids[index] = count++;
    };
    assign_ids(
        words, ids, buckets_.size() * sizeof(Bucket),
        [&](std::int64_t word) { return &buckets_[home(word)]; }, of_word, of_null);
  }
  size_ = count;
}

void WordIds::find(const Column& words, RowIndex* ids) const {
  const auto of_null = [this] { return null_id_; };
  if (buckets_.empty()) {
    const auto place_of = [entries = direct_.data(), base = base_, size = direct_.size()](std::int64_t word) {
      return word - base < size ? entries + (word - base) : &kNoId;
    };
    assign_ids(
        words, ids, direct_.size() * sizeof(RowIndex), place_of,
        [&](std::int64_t word) { return *place_of(word); }, of_null);
  } else {
    const auto of_word = [&](std::int64_t word) {
      const auto [at, index] = locate(word);
      const RowIndex id = buckets_[at].ids[index];
      return index < buckets_[at].filled ? id : kNoId;
    };
    assign_ids(
        words, ids, buckets_.size() * sizeof(Bucket),
        [&](std::int64_t word) { return &buckets_[home(word)]; }, of_word, of_null);
  }
}

// Negative, so never seen, if either is kNoId.
Column PairIds::words_of(const Rows& left, const Rows& right) const {
  return generate_column<std::int64_t>(
      TypeKind::Long, std::ssize(left),
      [high = (left_is_low_ ? right : left).data(), low = (left_is_low_ ? left : right).data(),
       bits = low_bits_](std::int64_t row) { return std::int64_t{high[row]} << bits | low[row]; });
}

void PairIds::insert(Side left, Side right, RowIndex* ids) {
  if ((left_is_low_ ? left : right).count > std::int64_t{1} << low_bits_) {
    const RowIndex fewer = std::min(left.count, right.count);
    const bool swaps = left_is_low_ != (left.count == fewer);
    const unsigned bits = fewer > kMostIdsInFewBits ? 31 : std::bit_width<unsigned>(fewer - 1);
    table_.change_words([&](std::int64_t word) {
      const std::int64_t high = word >> low_bits_;
      const std::int64_t low = word - (high << low_bits_);
      return swaps ? low << bits | high : high << bits | low;
    });
    left_is_low_ ^= swaps;
    low_bits_ = bits;
  }
  table_.insert(words_of(left.ids, right.ids), ids);
}

void PairIds::find(const Rows& left, const Rows& right, RowIndex* ids) const {
  table_.find(words_of(left, right), ids);
}

}  // namespace firedrill
