#include "engine/rows/unsafe_row.hpp"

#include <algorithm>
#include <numeric>

#include "engine/column/builder.hpp"
#include "engine/rows/full_size.hpp"
#include "engine/rows/words.hpp"

namespace firedrill {
namespace {

constexpr std::int64_t padded_to_word(std::int64_t bytes) { return (bytes + 7) & ~std::int64_t{7}; }
constexpr std::int64_t null_bitmap_bytes(std::int64_t count) { return (count + 63) / 64 * 8; }

// A row keeps 16 bytes for these, even for a NULL, so that it can be updated in place.
bool has_reserved_space(const DataType& type) { return type.fixed_width() == 16 && !fits_word(type); }

std::int64_t element_slot_bytes(const DataType& type) {
  return type.fixed_width() > 0 && type.fixed_width() < 8 && !type.is(TypeKind::Null) ? type.fixed_width()
                                                                                      : 8;
}

std::int64_t fixed_row_bytes(std::span<const Column> fields) {
  std::int64_t bytes = null_bitmap_bytes(std::ssize(fields));
  for (const Column& field : fields) bytes += has_reserved_space(field.type()) ? 24 : 8;
  return bytes;
}

bool varies_in_size(const Column& column) { return column.type().is_bytes() || column.type().is_nested(); }

std::int64_t variable_bytes(const Column& column, std::int64_t row);

std::int64_t unsafe_array_bytes(const Column& elements, std::int64_t begin, std::int64_t end) {
  std::int64_t bytes = 8 + null_bitmap_bytes(end - begin) +
                       padded_to_word((end - begin) * element_slot_bytes(elements.type()));
  if (fits_word(elements.type())) return bytes;
  for (std::int64_t at = begin; at < end; ++at) bytes += variable_bytes(elements, at);
  return bytes;
}

// Of a value that does not fit its slot.
std::int64_t variable_bytes(const Column& column, std::int64_t row) {
  if (column.is_null(row)) return 0;
  switch (column.type().kind()) {
    case TypeKind::Array:
      return unsafe_array_bytes(column.child(), column.begin(row), column.end(row));
    case TypeKind::Map:
      return 8 + unsafe_array_bytes(column.child(0), column.begin(row), column.end(row)) +
             unsafe_array_bytes(column.child(1), column.begin(row), column.end(row));
    case TypeKind::Struct: {
      std::int64_t bytes = fixed_row_bytes(column.layout().children);
      for (const Column& field : column.layout().children) {
        if (varies_in_size(field)) bytes += variable_bytes(field, row);
      }
      return bytes;
    }
    case TypeKind::Decimal:
      return padded_to_word(std::ssize(big_integer_bytes(column.at<Int128>(row))));
    case TypeKind::CalendarInterval:
      return 16;
    default:
      return padded_to_word(column.length(row));
  }
}

void add_variable_sizes(const Column& column, std::vector<std::int64_t>& sizes) {
  const std::int64_t rows = column.size();
  if (const std::int64_t* bulk = bulk_of(column)) {
    for (std::int64_t row = 0; row < rows; ++row)
      sizes[row] += capped(Int128{variable_bytes(column, row)} * bulk[row]);
  } else if (column.type().is_bytes() && !column.may_have_nulls()) {
    std::int64_t* __restrict out = sizes.data();
    for (std::int64_t row = 0; row < rows; ++row) out[row] += padded_to_word(column.length(row));
  } else if (column.type().is_bytes()) {
    for (std::int64_t row = 0; row < rows; ++row)
      sizes[row] += column.is_valid(row) ? padded_to_word(column.length(row)) : 0;
  } else {
    for (std::int64_t row = 0; row < rows; ++row) sizes[row] += variable_bytes(column, row);
  }
}

// A row or an array that is being written at the end of `out`.
class SlotWriter {
 public:
  SlotWriter(std::string& out, std::int64_t header, std::int64_t slots, std::int64_t width)
      : out_(out),
        start_(out.size()),
        bitmap_(start_ + header),
        slots_(bitmap_ + null_bitmap_bytes(slots)),
        width_(width) {
    out.resize(slots_ + padded_to_word(slots * width));
    std::memcpy(&out[start_], &slots, header);
  }

  void write(std::int64_t slot, const Column& column, std::int64_t row) {
    if (column.is_null(row)) {
      out_[bitmap_ + slot / 8] |= static_cast<char>(1 << (slot % 8));
    } else if (fits_word(column.type())) {
      const int width = column.type().fixed_width();
      std::memcpy(&out_[slots_ + slot * width_], column.data<char>() + row * width, std::min(width, 8));
    } else {
      const std::size_t begin = out_.size();
      append_value(column, row);
      const std::uint64_t place = (begin - start_) << 32U | (out_.size() - begin);
      std::memcpy(&out_[slots_ + slot * width_], &place, 8);
      out_.resize(begin + padded_to_word(static_cast<std::int64_t>(out_.size() - begin)));
    }
  }

 private:
  void append_array(const Column& elements, std::int64_t begin, std::int64_t end) {
    SlotWriter array(out_, 8, end - begin, element_slot_bytes(elements.type()));
    for (std::int64_t at = begin; at < end; ++at) array.write(at - begin, elements, at);
  }

  void append_value(const Column& column, std::int64_t row) {
    switch (column.type().kind()) {
      case TypeKind::Array:
        return append_array(column.child(), column.begin(row), column.end(row));
      case TypeKind::Map: {
        const std::int64_t key_bytes =
            unsafe_array_bytes(column.child(0), column.begin(row), column.end(row));
        out_.append(reinterpret_cast<const char*>(&key_bytes), 8);
        append_array(column.child(0), column.begin(row), column.end(row));
        return append_array(column.child(1), column.begin(row), column.end(row));
      }
      case TypeKind::Struct:
        return append_unsafe_row(out_, column.layout().children, row);
      case TypeKind::Decimal:
        out_ += big_integer_bytes(column.at<Int128>(row));
        return;
      case TypeKind::CalendarInterval:
        out_.append(column.data<char>() + row * 16, 16);
        return;
      default:
        out_ += column.text(row);
    }
  }

  std::string& out_;
  std::size_t start_;
  std::size_t bitmap_;
  std::size_t slots_;
  std::int64_t width_;
};

}  // namespace

std::vector<std::int64_t> unsafe_row_sizes(const Batch& batch) {
  std::vector<std::int64_t> sizes(batch.rows, fixed_row_bytes(batch.columns));
  for (const Column& column : batch.columns) {
    if (varies_in_size(column)) add_variable_sizes(column, sizes);
  }
  return sizes;
}

Bytes unsafe_row_bytes(const Batch& batch) {
  if (std::ranges::none_of(batch.columns, varies_in_size)) {
    return Bytes{capped(Int128{batch.full_size_rows()} * fixed_row_bytes(batch.columns))};
  }
  const std::vector<std::int64_t> sizes = unsafe_row_sizes(batch);
  if (!batch.weights.per_row) {
    const Int128 once = std::reduce(sizes.begin(), sizes.end(), Int128{0}, std::plus<Int128>{});
    return Bytes{capped(Int128{capped(once)} * batch.weights.each)};
  }
  Int128 total = 0;
  for (std::int64_t row = 0; row < batch.rows; ++row) total += Int128{sizes[row]} * batch.weights.at(row);
  return Bytes{capped(total)};
}

void append_unsafe_row(std::string& out, std::span<const Column> columns, std::int64_t row) {
  SlotWriter writer(out, 0, std::ssize(columns), 8);
  for (std::int64_t index = 0; index < std::ssize(columns); ++index) {
    const std::size_t before = out.size();
    writer.write(index, columns[index], row);
    if (has_reserved_space(columns[index].type())) out.resize(before + 16);
  }
}

Column to_unsafe_rows(const Batch& batch) {
  ColumnBuilder rows(TypeKind::Binary, batch.rows);
  std::string bytes;
  for (std::int64_t row = 0; row < batch.rows; ++row) {
    bytes.clear();
    append_unsafe_row(bytes, batch.columns, row);
    rows.append(bytes);
  }
  return rows.finish();
}

std::string big_integer_bytes(Int128 value) {
  int length = 1;
  while (length < 16 && value >> (8 * length - 1) != (value < 0 ? -1 : 0)) ++length;
  std::string bytes;
  while (length-- > 0) bytes += static_cast<char>(value >> (8 * length));
  return bytes;
}

}  // namespace firedrill
