// Columns made from the rows of others: take, concat and repeat.
#include <algorithm>
#include <array>
#include <numeric>

#include <arrow/util/bitmap_ops.h>

#include "engine/base/error.hpp"
#include "engine/column/builder.hpp"
#include "engine/column/validity.hpp"

namespace firedrill {
namespace {

using RowSpan = std::span<const RowIndex>;

template <class T>
Buffer take_values(const Column& column, RowSpan rows) {
  BufferBuilder buffer(rows.size() * sizeof(T));
  T* __restrict out = buffer.as<T>();
  const T* __restrict in = column.data<T>();
  for (std::size_t i = 0; i < rows.size(); ++i) out[i] = in[std::max(rows[i], 0)];
  return buffer.finish();
}

Buffer take_validity(const Column& column, RowSpan rows) {
  const auto* bits = reinterpret_cast<const std::uint8_t*>(column.layout().validity.get());
  if (bits == nullptr) return make_validity(std::ssize(rows), [=](std::int64_t i) { return rows[i] >= 0; });
  return make_validity(std::ssize(rows), [=](std::int64_t i) {
    const auto row = static_cast<unsigned>(std::max(rows[i], 0));
    return (bits[row / 8] >> row % 8 & static_cast<unsigned>(rows[i] >= 0)) != 0;
  });
}

// A NULL gets no bytes or elements.
BufferBuilder take_offsets(const Column& column, RowSpan rows, const Buffer& validity) {
  BufferBuilder buffer((rows.size() + 1) * 8);
  auto* __restrict offsets = buffer.as<std::int64_t>();
  std::int64_t end = offsets[0] = 0;
  if (const auto* bits = reinterpret_cast<const std::uint8_t*>(validity.get())) {
    for (std::size_t i = 0; i < rows.size(); ++i)
      offsets[i + 1] = end += column.length(std::max(rows[i], 0)) * (bits[i / 8] >> i % 8 & 1U);
  } else {
    for (std::size_t i = 0; i < rows.size(); ++i) offsets[i + 1] = end += column.length(rows[i]);
  }
  return buffer;
}

Buffer take_bytes(const Column& column, RowSpan rows, const std::int64_t* offsets) {
  // Most strings are short, and a copy of a fixed size needs no call.
  constexpr std::int64_t kShort = 32;
  BufferBuilder buffer(offsets[rows.size()] + kShort);
  std::int64_t last_safe_start = column.end(column.size() - 1) - kShort;
  const auto* starts = reinterpret_cast<const std::int64_t*>(column.layout().offsets.get());
  const char* in = column.data<char>();
  // A small dictionary lies wholly near its end, so a copy of it gets room there.
  std::array<char, 16 * kShort> padded;
  if (last_safe_start + 2 * kShort <= std::ssize(padded)) {
    copy_bytes(padded.data(), in, last_safe_start += kShort);
    in = padded.data();
  }
  char* __restrict out = buffer.as<char>();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::int64_t length = offsets[i + 1] - offsets[i];
    const std::int64_t start = starts[std::max(rows[i], 0)];
    char* to = out + offsets[i];
    if (length <= kShort && start <= last_safe_start) {
      std::memcpy(to, in + start, kShort);
    } else if (length > 0) {
      std::memcpy(to, in + start, length);
    }
  }
  return buffer.finish();
}

Rows element_rows(const Column& column, RowSpan rows, const std::int64_t* offsets) {
  if (offsets[rows.size()] > INT32_MAX) not_supported("more than 2 billion array elements in one batch");
  Rows elements(offsets[rows.size()]);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::iota(elements.begin() + offsets[i], elements.begin() + offsets[i + 1],
              column.begin(std::max(rows[i], 0)));
  }
  return elements;
}

std::shared_ptr<const Spread> take_spread(const Spread& spread, RowSpan rows) {
  const auto* each = spread.per_row.data<std::int64_t>();
  return std::make_shared<Spread>(
      generate_column<std::int64_t>(TypeKind::Long, std::ssize(rows),
                                    [&](std::int64_t i) { return rows[i] < 0 ? 1 : each[rows[i]]; }),
      spread.domain);
}

Buffer concat_validity(std::span<const Column> columns, std::int64_t size) {
  if (std::ranges::none_of(columns, &Column::may_have_nulls)) return nullptr;
  BufferBuilder bitmap(size / 8 + 1);
  auto* bits = bitmap.as<std::uint8_t>();
  std::memset(bits, 0xff, bitmap.size());
  std::int64_t at = 0;
  for (const Column& column : columns) {
    if (const auto* own = reinterpret_cast<const std::uint8_t*>(column.layout().validity.get()))
      arrow::internal::CopyBitmap(own, 0, column.size(), bits, at);
    at += column.size();
  }
  return arrow::internal::CountSetBits(bits, 0, size) == size ? nullptr : bitmap.finish();
}

std::shared_ptr<const Spread> concat_spreads(std::span<const Column> columns) {
  if (std::ranges::none_of(columns, &Column::spread)) return nullptr;
  std::vector<Column> parts;
  std::int64_t domain = 0;
  for (const Column& column : columns) {
    const Spread* spread = column.spread();
    parts.push_back(spread != nullptr ? spread->per_row
                                      : repeat(scalar(TypeKind::Long, std::int64_t{1}), 0, column.size()));
    if (spread != nullptr) domain = std::max(domain, spread->domain);
  }
  return std::make_shared<Spread>(concat(parts), domain);
}

Buffer concat_offsets(std::span<const Column> columns, std::int64_t size) {
  BufferBuilder buffer((size + 1) * 8);
  auto* next = buffer.as<std::int64_t>();
  *next = 0;
  for (const Column& column : columns) {
    const std::int64_t shift = *next - column.begin(0);
    for (std::int64_t row = 0; row < column.size(); ++row) *++next = column.end(row) + shift;
  }
  return buffer.finish();
}

Buffer concat_values(std::span<const Column> columns, std::int64_t width) {
  const auto bytes_of = [&](const Column& column) {
    if (width > 0) return std::string_view(column.data<char>(), column.size() * width);
    return std::string_view(column.data<char>() + column.begin(0),
                            column.begin(column.size()) - column.begin(0));
  };
  std::size_t total = 0;
  for (const Column& column : columns) total += bytes_of(column).size();
  BufferBuilder buffer;
  buffer.reserve(total);
  for (const Column& column : columns) buffer.append(bytes_of(column).data(), bytes_of(column).size());
  return buffer.finish();
}

}  // namespace

Column take(const Column& column, RowSpan rows) {
  const DataType& type = column.type();
  if (column.size() == 0 || type.is(TypeKind::Null)) return Column::nulls(type, std::ssize(rows));
  Column::Layout taken{.type = type, .size = std::ssize(rows)};
  RowIndex signs = 0;
  for (const RowIndex row : rows) signs |= row;
  if (signs < 0 || column.may_have_nulls()) taken.validity = take_validity(column, rows);
  if (type.is_bytes() || type.is_list()) {
    BufferBuilder offsets = take_offsets(column, rows, taken.validity);
    if (type.is_bytes()) {
      taken.values = take_bytes(column, rows, offsets.as<std::int64_t>());
    } else {
      const Rows elements = element_rows(column, rows, offsets.as<std::int64_t>());
      for (const Column& child : column.layout().children) taken.children.push_back(take(child, elements));
    }
    taken.offsets = offsets.finish();
  } else {
    switch (type.fixed_width()) {
      case 1:
        taken.values = take_values<std::int8_t>(column, rows);
        break;
      case 2:
        taken.values = take_values<std::int16_t>(column, rows);
        break;
      case 4:
        taken.values = take_values<std::int32_t>(column, rows);
        break;
      case 8:
        taken.values = take_values<std::int64_t>(column, rows);
        break;
      case 16:
        taken.values = take_values<CalendarInterval>(column, rows);
        break;
      default:
        for (const Column& field : column.layout().children) taken.children.push_back(take(field, rows));
    }
  }
  if (column.spread() != nullptr) taken.spread = take_spread(*column.spread(), rows);
  const Coding* coding = signs < 0 ? nullptr : column.coding();
  if (coding == nullptr) return Column(std::move(taken));
  return Column(std::move(taken))
      .with_coding(std::make_shared<Coding>(coding->dictionary, take(coding->codes, rows)));
}

Column concat(std::span<const Column> columns) {
  FD_CHECK(!columns.empty());
  if (columns.size() == 1) return columns[0];
  const DataType& type = columns[0].type();
  std::int64_t size = 0;
  for (const Column& column : columns) {
    FD_CHECK(column.type().kind() == type.kind());
    size += column.size();
  }
  if (type.is(TypeKind::Null)) return Column::nulls(type, size);

  Column::Layout whole{.type = type, .size = size, .validity = concat_validity(columns, size)};
  if (type.is_bytes() || type.is_list()) whole.offsets = concat_offsets(columns, size);
  if (!type.is_nested()) whole.values = concat_values(columns, type.fixed_width());
  for (std::size_t field = 0; field < type.fields().size(); ++field) {
    std::vector<Column> parts;
    for (const Column& column : columns) {
      const Column& child = column.child(field);
      parts.push_back(type.is_list()
                          ? child.slice(column.begin(0), column.begin(column.size()) - column.begin(0))
                          : child);
    }
    whole.children.push_back(concat(parts));
  }
  whole.spread = concat_spreads(columns);
  return Column(std::move(whole));
}

Column repeat(const Column& column, std::int64_t row, std::int64_t count) {
  if (count == 1) return column.slice(row, 1);
  return take(column, Rows(count, static_cast<RowIndex>(row)));
}

Rows true_rows(const Column& condition) {
  if (condition.type().is(TypeKind::Null)) return {};
  const auto size = static_cast<RowIndex>(condition.size());
  Rows rows(size + 1);
  RowIndex* __restrict out = rows.data();
  const auto* values = condition.data<std::uint8_t>();
  std::size_t count = 0;
  const auto keep_where = [&](const auto& is_valid) {
    for (RowIndex row = 0; row < size; ++row) {
      out[count] = row;  // Without a branch, which a selective filter would mispredict.
      count += static_cast<std::size_t>(values[row] != 0) & static_cast<std::size_t>(is_valid(row));
    }
  };
  condition.may_have_nulls() ? keep_where([&](RowIndex row) { return condition.is_valid(row); })
                             : keep_where([](RowIndex /*row*/) { return true; });
  rows.resize(count);
  return rows;
}

}  // namespace firedrill
