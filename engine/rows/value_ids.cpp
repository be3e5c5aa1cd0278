#include "engine/rows/value_ids.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include <xxhash.h>

namespace firedrill {
namespace {

constexpr std::int64_t kLookAhead = 16;
constexpr std::size_t kSlotsInCache = 1 << 15;
// An array entry is an eighth of the size of two slots, and needs no comparison.
constexpr std::uint64_t kEntriesPerValue = 32;

std::size_t scatter(std::uint64_t bits, unsigned shift) {
  const UInt128 product = UInt128{bits} * 0x9e3779b97f4a7c15U;
  return (static_cast<std::uint64_t>(product >> 64U) ^ static_cast<std::uint64_t>(product)) *
             0xbf58476d1ce4e5b9U >>
         shift;
}

std::size_t slots_for(std::size_t values) { return std::bit_ceil(2 * values + 2); }
unsigned shift_for(std::size_t slots) { return 64 - std::countr_zero(slots); }

// ids[row] = of_value(row), or of_null() for a NULL.
template <class OfValue, class OfNull>
void assign_ids(const Column& column, RowIndex* __restrict ids, OfValue of_value, OfNull of_null) {
  const std::int64_t size = column.size();
  if (column.may_have_nulls()) {
    for (std::int64_t row = 0; row < size; ++row) ids[row] = column.is_valid(row) ? of_value(row) : of_null();
  } else {
    for (std::int64_t row = 0; row < size; ++row) ids[row] = of_value(row);
  }
}

// Padded for the look-ahead.
std::vector<std::uint64_t> text_digests(const Column& texts) {
  std::vector<std::uint64_t> digests(texts.size() + kLookAhead);
  const char* last_word = texts.data<char>() + texts.begin(texts.size());
  for (std::int64_t row = 0; row < texts.size(); ++row) {
    const std::string_view text = texts.text(row);
    std::uint64_t digest = 0;
    if (text.size() > 8) {
      digest = XXH3_64bits(text.data(), text.size());
    } else if (!text.empty() && last_word - text.data() >= 8) {
      std::memcpy(&digest, text.data(), 8);
      digest &= ~std::uint64_t{0} >> (64 - 8 * text.size());
    } else {
      std::ranges::copy(text, reinterpret_cast<char*>(&digest));
    }
    digests[row] = digest;
  }
  return digests;
}

}  // namespace

inline std::size_t WordIds::home(std::int64_t word) const { return scatter(word, shift_); }

inline std::size_t WordIds::locate(std::int64_t word) const {
  std::size_t at = home(word);
  while (slots_[at].word != word && slots_[at].id != kNoId) at = (at + 1) & (slots_.size() - 1);
  return at;
}

inline void WordIds::prefetch(const Column& words, std::int64_t row) const {
  if (slots_.size() > kSlotsInCache && row + kLookAhead < words.size()) {
    __builtin_prefetch(&slots_[home(words.at<std::int64_t>(row + kLookAhead))]);
  }
}

inline RowIndex WordIds::add(std::int64_t word) {
  words_.push_back(word);
  return size() - 1;
}

RowIndex WordIds::null_id() { return null_id_ != kNoId ? null_id_ : null_id_ = add(0); }

void WordIds::make_room(const Column& words) {
  const auto* values = words.data<std::int64_t>();
  std::int64_t least = least_;
  std::int64_t greatest = greatest_;
  for (std::int64_t row = 0; row < words.size(); ++row) {
    if (words.is_null(row)) continue;
    least = std::min(least, values[row]);
    greatest = std::max(greatest, values[row]);
  }
  least_ = least;
  greatest_ = greatest;
  const std::uint64_t capacity = words_.size() + words.size();
  const std::uint64_t first = least - base_;
  const std::uint64_t last = greatest - base_;
  const bool fits = direct_.empty() ? 2 * capacity < slots_.size() : first <= last && last < direct_.size();
  if (!fits && least <= greatest) rebuild(capacity);
}

void WordIds::rebuild(std::uint64_t capacity) {
  const std::uint64_t span = static_cast<std::uint64_t>(greatest_) - least_;
  const bool is_dense = span < capacity * kEntriesPerValue;
  // Room on both sides, so that ascending or descending values rebuild it only now and then.
  const std::uint64_t margin = words_.empty() ? 0 : span / 2;
  base_ = least_ - margin;
  direct_ = std::vector<RowIndex>(is_dense ? span + 2 * margin + 1 : 0, kNoId);
  slots_ = std::vector<Slot>(is_dense ? 0 : slots_for(capacity));
  shift_ = shift_for(slots_.size());
  for (RowIndex id = 0; id < size(); ++id) {
    if (id == null_id_) continue;
    if (is_dense) {
      direct_[words_[id] - base_] = id;
    } else {
      slots_[locate(words_[id])] = {words_[id], id};
    }
  }
}

void WordIds::insert(const Column& words, RowIndex* ids) {
  make_room(words);
  const auto* values = words.data<std::int64_t>();
  const auto in_array = [this, values, entries = direct_.data(), base = base_](std::int64_t row) {
    RowIndex& id = entries[values[row] - base];
    if (id == kNoId) id = add(values[row]);
    return id;
  };
  const auto in_slots = [&](std::int64_t row) {
    prefetch(words, row);
    Slot& slot = slots_[locate(values[row])];
    if (slot.id == kNoId) slot = {values[row], add(values[row])};
    return slot.id;
  };
  const auto of_null = [this] { return null_id(); };
  direct_.empty() ? assign_ids(words, ids, in_slots, of_null) : assign_ids(words, ids, in_array, of_null);
}

void WordIds::find(const Column& words, RowIndex* ids) const {
  const auto* values = words.data<std::int64_t>();
  const auto in_array = [&](std::int64_t row) {
    const std::uint64_t at = values[row] - base_;
    return at < direct_.size() ? direct_[at] : kNoId;
  };
  const auto in_slots = [&](std::int64_t row) {
    prefetch(words, row);
    return slots_[locate(values[row])].id;
  };
  const auto of_null = [this] { return null_id_; };
  slots_.empty() ? assign_ids(words, ids, in_array, of_null) : assign_ids(words, ids, in_slots, of_null);
}

inline std::size_t TextIds::home(std::uint64_t digest) const { return scatter(digest, shift_); }

inline std::size_t TextIds::locate(std::uint64_t digest, std::string_view text) const {
  for (std::size_t at = home(digest);; at = (at + 1) & (slots_.size() - 1)) {
    const Slot& slot = slots_[at];
    if (slot.id == kNoId) return at;
    if (slot.digest != digest || slot.length != text.size()) continue;
    if (text.size() <= 8 || std::memcmp(&bytes_[starts_[slot.id]], text.data(), text.size()) == 0) return at;
  }
}

RowIndex TextIds::add(std::string_view text) {
  bytes_.append(text);
  starts_.push_back(bytes_.size());
  return size() - 1;
}

void TextIds::make_room(std::size_t more) {
  if (2 * (size() + more) < slots_.size()) return;
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_for(size() + more)));
  shift_ = shift_for(slots_.size());
  for (const Slot& slot : old) {
    if (slot.id == kNoId) continue;
    std::size_t at = home(slot.digest);
    while (slots_[at].id != kNoId) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  }
}

void TextIds::insert(const Column& texts, RowIndex* ids) {
  make_room(texts.size());
  const std::vector<std::uint64_t> digests = text_digests(texts);
  const bool is_large = slots_.size() > kSlotsInCache;
  const auto of_value = [&](std::int64_t row) {
    if (is_large) __builtin_prefetch(&slots_[home(digests[row + kLookAhead])]);
    const std::string_view text = texts.text(row);
    Slot& slot = slots_[locate(digests[row], text)];
    if (slot.id == kNoId) slot = {digests[row], static_cast<std::uint32_t>(text.size()), add(text)};
    return slot.id;
  };
  assign_ids(texts, ids, of_value, [this] { return null_id_ != kNoId ? null_id_ : null_id_ = add({}); });
}

void TextIds::find(const Column& texts, RowIndex* ids) const {
  const std::vector<std::uint64_t> digests = text_digests(texts);
  const bool is_large = slots_.size() > kSlotsInCache;
  const auto of_value = [&](std::int64_t row) {
    if (is_large) __builtin_prefetch(&slots_[home(digests[row + kLookAhead])]);
    return slots_.empty() ? kNoId : slots_[locate(digests[row], texts.text(row))].id;
  };
  assign_ids(texts, ids, of_value, [this] { return null_id_; });
}

}  // namespace firedrill
