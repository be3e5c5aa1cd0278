// Sorts by 32 bits of one key at a time, with a radix sort, and then takes up each run of ties again.
#include "engine/rows/sort_rows.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "engine/column/compare.hpp"
#include "engine/rows/words.hpp"

namespace firedrill {
namespace {

constexpr std::size_t kTextBytesPerWord = 7;
constexpr std::uint64_t kTextGoesOn = 8;
constexpr std::size_t kLeastForRadix = 96;
constexpr unsigned kMostDigitBits = 11;

// Seven bytes from `depth` on, and then how many there are.
std::uint64_t text_word(std::string_view text, std::size_t depth) {
  const std::size_t left = text.size() - depth;
  std::uint64_t bytes = 0;
  if (left >= 8) {
    std::memcpy(&bytes, text.data() + depth, 8);
    return (std::byteswap(bytes) & ~std::uint64_t{0xff}) | kTextGoesOn;
  }
  for (std::size_t at = 0; at < left; ++at) {
    bytes |= std::uint64_t{static_cast<std::uint8_t>(text[depth + at])} << (56 - 8 * at);
  }
  return bytes | left;
}

// Stable, by the `bits` bits above the low 32.
void radix_sort(std::vector<std::uint64_t>& entries, std::vector<std::uint64_t>& spare, unsigned bits) {
  const unsigned widest = std::min<unsigned>(kMostDigitBits, std::bit_width(entries.size()));
  const unsigned passes = (bits + widest - 1) / widest;
  const unsigned digit_bits = (bits + passes - 1) / passes;
  const std::uint64_t mask = (1U << digit_bits) - 1;
  spare.resize(entries.size());
  std::vector<std::uint32_t> places(mask + 1);
  for (unsigned shift = 32; shift < 32 + bits; shift += digit_bits) {
    std::ranges::fill(places, 0);
    for (const std::uint64_t entry : entries) ++places[(entry >> shift) & mask];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const std::uint64_t entry : entries) spare[places[(entry >> shift) & mask]++] = entry;
    entries.swap(spare);
  }
}

class RowSorter {
 public:
  explicit RowSorter(const RowOrder& order) : order_(order) {
    for (const Column& column : order.columns) {
      columns_.push_back(fits_word(column.type()) ? to_words(column) : column);
    }
  }

  void sort(std::span<RowIndex> rows) {
    queue({.rows = rows});
    while (!ties_.empty()) {
      Tie tie = ties_.back();
      ties_.pop_back();
      const Column& column = columns_[tie.key];
      if (!tie.begun && column.may_have_nulls()) set_nulls_aside(tie);
      if (tie.rows.size() < 2) continue;
      column.type().is(TypeKind::Long) || column.type().is_bytes() ? sort_by_words(tie)
                                                                   : sort_by_comparing(tie);
    }
  }

 private:
  // Rows that are equal in all keys before `key`, and in its first `depth` bytes.
  struct Tie {
    std::span<RowIndex> rows;
    std::size_t key = 0;
    std::size_t depth = 0;
    bool begun = false;
  };

  void queue(const Tie& tie) {
    if (tie.rows.size() > 1 && tie.key < columns_.size()) ties_.push_back(tie);
  }

  void set_nulls_aside(Tie& tie) {
    const Column& column = columns_[tie.key];
    const bool nulls_first = order_.keys[tie.key].nulls_first;
    std::size_t front = 0;
    spare_rows_.clear();
    for (const RowIndex row : tie.rows) {
      if (column.is_null(row) == nulls_first) {
        tie.rows[front++] = row;
      } else {
        spare_rows_.push_back(row);
      }
    }
    std::ranges::copy(spare_rows_, tie.rows.begin() + front);
    queue({nulls_first ? tie.rows.first(front) : tie.rows.subspan(front), tie.key + 1});
    tie.rows = nulls_first ? tie.rows.subspan(front) : tie.rows.first(front);
  }

  void load_words(const Tie& tie) {
    const Column& column = columns_[tie.key];
    const std::uint64_t flip = order_.keys[tie.key].ascending ? 0 : ~std::uint64_t{0};
    entries_.resize(tie.rows.size());
    if (column.type().is_bytes()) {
      std::ranges::transform(tie.rows, entries_.begin(),
                             [&](RowIndex row) { return text_word(column.text(row), tie.depth) ^ flip; });
    } else {
      const auto* words = column.data<std::uint64_t>();
      std::ranges::transform(tie.rows, entries_.begin(),
                             [&](RowIndex row) { return words[row] ^ flip ^ (std::uint64_t{1} << 63U); });
    }
  }

  void sort_by_words(const Tie& tie) {
    load_words(tie);
    unsigned dropped_bits = 0;
    unsigned tie_shift = 0;
    if (!std::ranges::is_sorted(entries_)) {
      const auto [least, greatest] = std::ranges::minmax(entries_);
      const auto bits = static_cast<unsigned>(std::bit_width(greatest - least));
      dropped_bits = bits - std::min(bits, 32U);
      tie_shift = 32;
      for (std::size_t at = 0; at < entries_.size(); ++at) {
        entries_[at] = (entries_[at] - least) >> dropped_bits << 32U | at;
      }
      if (entries_.size() < kLeastForRadix) {
        std::ranges::sort(entries_);
      } else {
        radix_sort(entries_, spare_entries_, bits - dropped_bits);
      }
      spare_rows_.assign(tie.rows.begin(), tie.rows.end());
      for (std::size_t at = 0; at < entries_.size(); ++at) {
        tie.rows[at] = spare_rows_[static_cast<std::uint32_t>(entries_[at])];
      }
    }
    queue_runs(tie, tie_shift, dropped_bits > 0);
  }

  void queue_runs(const Tie& tie, unsigned shift, bool word_unfinished) {
    const Column& column = columns_[tie.key];
    const bool is_text = column.type().is_bytes();
    if (!word_unfinished && !is_text && tie.key + 1 == columns_.size()) return;
    for (std::size_t begin = 0, end = 1; begin < entries_.size(); begin = end++) {
      while (end < entries_.size() && entries_[end] >> shift == entries_[begin] >> shift) ++end;
      if (end - begin == 1) continue;
      const std::span<RowIndex> run = tie.rows.subspan(begin, end - begin);
      if (word_unfinished) {
        queue({run, tie.key, tie.depth, true});
      } else if (is_text && column.text(run[0]).size() > tie.depth + kTextBytesPerWord) {
        queue({run, tie.key, tie.depth + kTextBytesPerWord, true});
      } else {
        queue({run, tie.key + 1});
      }
    }
  }

  void sort_by_comparing(const Tie& tie) {
    const Column& column = columns_[tie.key];
    const int sign = order_.keys[tie.key].ascending ? 1 : -1;
    const auto compare = [&](RowIndex a, RowIndex b) { return sign * compare_rows(column, a, column, b); };
    std::ranges::stable_sort(tie.rows, [&](RowIndex a, RowIndex b) { return compare(a, b) < 0; });
    for (std::size_t begin = 0, end = 1; begin < tie.rows.size(); begin = end++) {
      while (end < tie.rows.size() && compare(tie.rows[begin], tie.rows[end]) == 0) ++end;
      queue({tie.rows.subspan(begin, end - begin), tie.key + 1});
    }
  }

  const RowOrder& order_;
  std::vector<Column> columns_;
  std::vector<Tie> ties_;
  std::vector<std::uint64_t> entries_;
  std::vector<std::uint64_t> spare_entries_;
  Rows spare_rows_;
};

template <class Differs>
void mark_changes(const Column& column, std::vector<std::uint8_t>& changed, Differs differs) {
  for (std::int64_t row = 1; row < column.size(); ++row) {
    const bool valid = column.is_valid(row);
    changed[row] |= static_cast<std::uint8_t>(valid != column.is_valid(row - 1) || (valid && differs(row)));
  }
}

}  // namespace

RowOrder RowOrder::ascending(std::vector<Column> columns) {
  std::vector<SortKey> keys(columns.size());
  return {std::move(columns), std::move(keys)};
}

RowOrder RowOrder::of(std::vector<Column> columns, const Exprs& sort_keys) {
  RowOrder order = ascending(std::move(columns));
  for (std::size_t index = 0; index < sort_keys.size(); ++index) {
    if (const auto* key = sort_keys[index]->as<SortKey>()) order.keys[index] = *key;
  }
  return order;
}

int RowOrder::compare(std::int64_t row, std::span<const Column> others, std::int64_t other_row) const {
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const int order = compare_rows(columns[index], row, others[index], other_row);
    if (order == 0) continue;
    const bool has_null = columns[index].is_null(row) || others[index].is_null(other_row);
    return (has_null ? keys[index].nulls_first : keys[index].ascending) == (order < 0) ? -1 : 1;
  }
  return 0;
}

Rows all_rows(std::int64_t count) {
  Rows rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Rows sort_rows(const RowOrder& order, Rows rows) {
  RowSorter(order).sort(rows);
  return rows;
}

Rows run_starts(std::span<const Column> columns, std::int64_t rows) {
  std::vector<std::uint8_t> changed(rows + 1);
  changed.front() = changed.back() = 1;
  for (const Column& column : columns) {
    if (fits_word(column.type())) {
      const Column words = to_words(column);
      const auto* values = words.data<std::int64_t>();
      mark_changes(words, changed, [&](std::int64_t row) { return values[row] != values[row - 1]; });
    } else if (column.type().is_bytes()) {
      mark_changes(column, changed,
                   [&](std::int64_t row) { return column.text(row) != column.text(row - 1); });
    } else {
      mark_changes(column, changed,
                   [&](std::int64_t row) { return compare_rows(column, row, column, row - 1) != 0; });
    }
  }
  Rows starts(rows + 1);
  std::size_t count = 0;
  for (RowIndex row = 0; row <= rows; ++row) {
    starts[count] = row;
    count += changed[row];
  }
  starts.resize(count);
  return starts;
}

Buckets bucket_rows(std::span<const RowIndex> ids, RowIndex id_count) {
  // Counted two places on, so that filling the buckets moves each start into its place.
  Buckets buckets{.rows = Rows(ids.size()), .starts = Rows(id_count + 2)};
  for (const RowIndex id : ids) ++buckets.starts[id + 2];
  std::partial_sum(buckets.starts.begin(), buckets.starts.end(), buckets.starts.begin());
  for (RowIndex row = 0; row < std::ssize(ids); ++row) buckets.rows[buckets.starts[ids[row] + 1]++] = row;
  buckets.starts.pop_back();
  return buckets;
}

}  // namespace firedrill
