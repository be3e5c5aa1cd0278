#include "engine/rows/row_ranges.hpp"

#include <algorithm>

#include "engine/base/error.hpp"
#include "engine/column/builder.hpp"

namespace firedrill {
namespace {

// One column of each range.
struct ColumnRanges {
  std::span<const RowRange> ranges;
  std::vector<const Column*> columns;
  std::int64_t rows;
};

Buffer gather_validity(const ColumnRanges& from) {
  if (std::ranges::none_of(from.columns, &Column::may_have_nulls)) return nullptr;
  BufferBuilder bitmap((from.rows + 7) / 8);
  std::memset(bitmap.as<char>(), 0xff, bitmap.size());
  std::int64_t at = 0;
  for (std::size_t part = 0; part < from.ranges.size(); ++part) {
    const auto [batch, begin, end] = from.ranges[part];
    const Column& column = *from.columns[part];
    if (!column.may_have_nulls()) {
      at += end - begin;
      continue;
    }
    for (RowIndex row = begin; row < end; ++row, ++at) {
      bitmap.as<std::uint8_t>()[at / 8] ^= static_cast<unsigned>(column.is_null(row)) << (at % 8);
    }
  }
  return bitmap.finish();
}

Buffer gather_fixed(const ColumnRanges& from, std::size_t width) {
  constexpr std::size_t kAhead = 4;  // The ranges are short and far apart.
  BufferBuilder values;
  values.reserve(from.rows * width);
  const auto start = [&](std::size_t part) {
    return from.columns[part]->data<char>() + from.ranges[part].begin * width;
  };
  for (std::size_t part = 0; part < from.ranges.size(); ++part) {
    if (part + kAhead < from.ranges.size()) __builtin_prefetch(start(part + kAhead));
    values.append(start(part), (from.ranges[part].end - from.ranges[part].begin) * width);
  }
  return values.finish();
}

void gather_texts(const ColumnRanges& from, Column::Layout& into) {
  BufferBuilder offsets((from.rows + 1) * 8);
  auto* next = offsets.as<std::int64_t>();
  *next = 0;
  for (std::size_t part = 0; part < from.ranges.size(); ++part) {
    const auto [batch, begin, end] = from.ranges[part];
    const std::int64_t shift = *next - from.columns[part]->begin(begin);
    for (RowIndex row = begin; row < end; ++row) *++next = from.columns[part]->end(row) + shift;
  }
  BufferBuilder bytes;
  bytes.reserve(*next);
  for (std::size_t part = 0; part < from.ranges.size(); ++part) {
    const Column& column = *from.columns[part];
    const std::int64_t first = column.begin(from.ranges[part].begin);
    bytes.append(column.data<char>() + first, column.begin(from.ranges[part].end) - first);
  }
  into.offsets = offsets.finish();
  into.values = bytes.finish();
}

// Weights or spreads. `source(part)` gives a range's column, or else null and the value for all its rows.
template <class Source>
Column gather_counts(std::span<const RowRange> ranges, std::int64_t rows, Source source) {
  BufferBuilder values(rows * 8);
  auto* next = values.as<std::int64_t>();
  for (std::size_t part = 0; part < ranges.size(); ++part) {
    const auto [batch, begin, end] = ranges[part];
    const std::pair<const Column*, std::int64_t> counts = source(part);
    next = counts.first != nullptr
               ? std::copy_n(counts.first->data<std::int64_t>() + begin, end - begin, next)
               : std::fill_n(next, end - begin, counts.second);
  }
  return Column({.type = TypeKind::Long, .size = rows, .values = values.finish()});
}

std::shared_ptr<const Spread> gather_spread(const ColumnRanges& from) {
  if (std::ranges::none_of(from.columns, &Column::spread)) return nullptr;
  std::int64_t domain = 0;
  Column per_row = gather_counts(from.ranges, from.rows, [&](std::size_t part) {
    const Spread* spread = from.columns[part]->spread();
    if (spread != nullptr) domain = std::max(domain, spread->domain);
    return std::pair(spread != nullptr ? &spread->per_row : nullptr, 1);
  });
  return std::make_shared<Spread>(std::move(per_row), domain);
}

Column gather_column(const ColumnRanges& from) {
  const DataType& type = from.columns[0]->type();
  if (type.is_nested() || type.is(TypeKind::Null)) {
    std::vector<Column> slices;
    slices.reserve(from.ranges.size());
    for (std::size_t part = 0; part < from.ranges.size(); ++part) {
      slices.push_back(from.columns[part]->slice(from.ranges[part].begin,
                                                 from.ranges[part].end - from.ranges[part].begin));
    }
    return concat(slices);
  }
  Column::Layout layout{
      .type = type, .size = from.rows, .validity = gather_validity(from), .spread = gather_spread(from)};
  if (type.is_bytes()) {
    gather_texts(from, layout);
  } else {
    layout.values = gather_fixed(from, type.fixed_width());
  }
  return Column(std::move(layout));
}

}  // namespace

Batch gather_ranges(std::span<const RowRange> ranges) {
  const Batch& first = *ranges[0].batch;
  if (ranges.size() == 1) return first.slice(ranges[0].begin, ranges[0].end - ranges[0].begin);
  Batch whole{.weights = {.each = first.weights.each}};
  bool weights_differ = false;
  for (const auto& [batch, begin, end] : ranges) {
    whole.rows += end - begin;
    weights_differ |= batch->weights.per_row || batch->weights.each != first.weights.each;
  }
  if (whole.rows > INT32_MAX) not_supported("more than 2 billion rows in one partition");
  ColumnRanges from{ranges, std::vector<const Column*>(ranges.size()), whole.rows};
  for (std::size_t index = 0; index < first.columns.size(); ++index) {
    std::ranges::transform(ranges, from.columns.begin(),
                           [&](const RowRange& range) { return &range.batch->columns[index]; });
    whole.columns.push_back(gather_column(from));
  }
  if (weights_differ) {
    whole.weights.per_row = gather_counts(ranges, whole.rows, [&](std::size_t part) {
      const Weights& weights = ranges[part].batch->weights;
      return std::pair(weights.per_row ? &*weights.per_row : nullptr, weights.each);
    });
  }
  return whole;
}

}  // namespace firedrill
