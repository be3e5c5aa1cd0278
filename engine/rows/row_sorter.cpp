// Packs as many bits of the keys as fit beside a row's number into one word, sorts the words, and then takes
// up each run of ties again. The row's number makes that stable.
#include <algorithm>
#include <bit>

#include <hwy/contrib/sort/vqsort.h>

#include "engine/base/vectorized.hpp"
#include "engine/column/compare.hpp"
#include "engine/rows/sort_rows.hpp"
#include "engine/rows/words.hpp"

namespace firedrill {
namespace {

constexpr std::size_t kTextBytesPerWord = 7;
constexpr unsigned kTextLengthBits = 4;
constexpr std::size_t kMostRowsToInsert = 3;

// Most values of a long decimal type would fit a short one.
Column as_words_if_all_fit(const Column& column) {
  bool fits = fits_word(column.type());
  if (!fits && column.type().is(TypeKind::Decimal)) {
    fits = std::ranges::all_of(std::span(column.data<Int128>(), column.size()),
                               [](Int128 value) { return value == static_cast<std::int64_t>(value); });
  }
  return fits ? to_words(column) : column;
}

// Appends the highest `kept` of the `bits` bits in which the words differ from `origin`.
FD_VECTORIZED void append_key_bits(std::uint64_t* __restrict entries, std::span<const std::int64_t> words,
                                   std::uint64_t origin, std::uint64_t flip, unsigned bits, unsigned kept) {
  for (std::size_t at = 0; at < words.size(); ++at)
    entries[at] = entries[at] << kept | ((words[at] ^ flip) - (origin ^ flip)) >> (bits - kept);
}

class RowSorter {
 public:
  explicit RowSorter(const RowOrder& order) {
    for (std::size_t index = 0; index < order.columns.size(); ++index) {
      SortKey key = order.keys[index];
      for (const Column& column : without_structs(order.columns[index])) {
        add_key(as_words_if_all_fit(column), key);
        key.nulls_first = key.ascending;  // Within a struct, NULL is the least value.
      }
    }
  }

  // The rows ascend.
  void sort(std::span<RowIndex> rows) {
    take_up({rows});
    while (!ties_.empty()) {
      const Tie tie = ties_.back();
      ties_.pop_back();
      keys_[tie.next.key].kind == Kind::Nested ? sort_by_comparing(tie) : sort_by_words(tie);
    }
  }

 private:
  enum class Kind { IsNull, Words, Texts, Nested };
  struct Key {
    Kind kind;
    Column column;
    bool ascending;
  };
  // A key and, in a text, a number of bytes.
  struct Place {
    std::size_t key = 0;
    std::size_t depth = 0;
  };
  // Rows in ascending order that are equal in all before `next`.
  struct Tie {
    std::span<RowIndex> rows;
    Place next;
  };

  void add_key(const Column& column, const SortKey& key) {
    if (column.may_have_nulls()) keys_.push_back({Kind::IsNull, column, !key.nulls_first});
    const DataType& type = column.type();
    keys_.push_back({type.is(TypeKind::Long) ? Kind::Words : (type.is_bytes() ? Kind::Texts : Kind::Nested),
                     column, key.ascending});
  }

  static int compare(const Key& key, RowIndex a, RowIndex b) {
    const Column& column = key.column;
    if (key.kind == Kind::IsNull) return compare_values(column.is_null(a), column.is_null(b));
    if (column.is_null(a)) return 0;
    if (key.kind == Kind::Words)
      return compare_values(column.at<std::int64_t>(a), column.at<std::int64_t>(b));
    return key.kind == Kind::Texts ? column.text(a).compare(column.text(b))
                                   : compare_rows(column, a, column, b);
  }

  [[nodiscard]] bool is_before(RowIndex a, RowIndex b, std::size_t first_key) const {
    for (const Key& key : std::span(keys_).subspan(first_key)) {
      if (const int order = compare(key, a, b)) return (order < 0) == key.ascending;
    }
    return false;
  }

  void take_up(const Tie& tie) {
    if (tie.next.key == keys_.size()) return;
    if (tie.rows.size() > kMostRowsToInsert) return ties_.push_back(tie);
    for (std::size_t end = 1; end < tie.rows.size(); ++end) {
      for (std::size_t at = end; at > 0 && is_before(tie.rows[at], tie.rows[at - 1], tie.next.key); --at)
        std::swap(tie.rows[at], tie.rows[at - 1]);
    }
  }

  // Up to seven bytes of each text, and then how many it has left. Returns whether any goes on after them.
  bool load_texts(const Column& texts, std::span<const RowIndex> rows, std::size_t depth) {
    const char* end = texts.data<char>() + texts.begin(texts.size());
    std::size_t longest = 0;
    for (std::size_t at = 0; at < rows.size(); ++at) {
      std::string_view text = texts.is_valid(rows[at]) ? texts.text(rows[at]) : std::string_view(end, end);
      text.remove_prefix(std::min(depth, text.size()));
      longest = std::max(longest, text.size());
      words_[at] = static_cast<std::int64_t>(std::byteswap(first_bytes(text, end)) >> 8U << kTextLengthBits |
                                             std::min(text.size(), kTextBytesPerWord + 1));
    }
    if (longest >= kTextBytesPerWord) return longest > kTextBytesPerWord;
    constexpr std::int64_t kLength = (1 << kTextLengthBits) - 1;
    for (std::int64_t& word : words_)
      word = (word >> 8 * (kTextBytesPerWord - longest) & ~kLength) | (word & kLength);
    return false;
  }

  // Fills words_, and returns the place after them.
  Place load_words(Place place, std::span<const RowIndex> rows) {
    const auto& [kind, column, ascending] = keys_[place.key];
    if (kind == Kind::IsNull) {
      std::ranges::transform(rows, words_.begin(), [&](RowIndex row) { return column.is_null(row) ? 1 : 0; });
    } else if (kind == Kind::Texts) {
      if (load_texts(column, rows, place.depth)) return {place.key, place.depth + kTextBytesPerWord};
    } else {
      const auto* all = column.data<std::int64_t>();
      std::ranges::transform(rows, words_.begin(), [&](RowIndex row) { return all[row]; });
      if (column.may_have_nulls()) level_nulls(column, rows);
    }
    return {place.key + 1};
  }

  // NULLs tie, and should not widen the range.
  void level_nulls(const Column& column, std::span<const RowIndex> rows) {
    const auto valid = std::ranges::find_if(rows, [&](RowIndex row) { return column.is_valid(row); });
    const std::int64_t word = valid == rows.end() ? 0 : column.at<std::int64_t>(*valid);
    for (std::size_t at = 0; at < rows.size(); ++at)
      words_[at] = column.is_valid(rows[at]) ? words_[at] : word;
  }

  // Fills entries_ with up to `room` bits of the keys. Returns the first place that is not wholly in them.
  Place pack_keys(const Tie& tie, unsigned room) {
    entries_.assign(tie.rows.size(), 0);
    words_.resize(tie.rows.size());
    Place place = tie.next;
    while (room > 0 && place.key < keys_.size() && keys_[place.key].kind != Kind::Nested) {
      const bool ascending = keys_[place.key].ascending;
      const Place after = load_words(place, tie.rows);
      const WordRange range = range_of(words_);
      const auto bits = static_cast<unsigned>(std::bit_width(range.span()));
      if (bits > 0) {
        append_key_bits(entries_.data(), words_, ascending ? range.least : range.greatest,
                        ascending ? 0 : ~std::uint64_t{0}, bits, std::min(bits, room));
      }
      if (bits > room) break;
      room -= bits;
      place = after;
    }
    return place;
  }

  void sort_by_words(const Tie& tie) {
    const std::span<RowIndex> rows = tie.rows;
    const RowIndex first = rows.front();
    const auto row_bits = static_cast<unsigned>(std::bit_width<std::uint32_t>(rows.back() - first));
    const Place next = pack_keys(tie, 64 - row_bits);
    const bool is_sorted = std::ranges::is_sorted(entries_);
    for (std::size_t at = 0; at < rows.size(); ++at)
      entries_[at] = entries_[at] << row_bits | (rows[at] - first);
    if (!is_sorted) {
      hwy::VQSort(entries_.data(), entries_.size(), hwy::SortAscending());
      const std::uint64_t mask = (std::uint64_t{1} << row_bits) - 1;
      for (std::size_t at = 0; at < rows.size(); ++at)
        rows[at] = first + static_cast<RowIndex>(entries_[at] & mask);
    }
    if (next.key == keys_.size()) return;
    for (std::size_t begin = 0, end = 1; begin < rows.size(); begin = end++) {
      while (end < rows.size() && (entries_[end] ^ entries_[begin]) >> row_bits == 0) ++end;
      if (end - begin > 1) take_up({rows.subspan(begin, end - begin), next});
    }
  }

  void sort_by_comparing(const Tie& tie) {
    std::ranges::stable_sort(tie.rows, [&](RowIndex a, RowIndex b) { return is_before(a, b, tie.next.key); });
  }

  std::vector<Key> keys_;
  std::vector<Tie> ties_;
  std::vector<std::int64_t> words_;
  std::vector<std::uint64_t> entries_;
};

}  // namespace

Rows sort_rows(const RowOrder& order, Rows rows) {
  if (rows.size() < 2) return rows;
  if (std::ranges::is_sorted(rows)) {
    RowSorter(order).sort(rows);
    return rows;
  }
  RowOrder taken = order;
  for (Column& column : taken.columns) column = take(column, rows);
  Rows sorted = sort_rows(taken, all_rows(std::ssize(rows)));
  for (RowIndex& row : sorted) row = rows[row];
  return sorted;
}

}  // namespace firedrill
