#include "sim/driver/wire.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "engine/base/error.hpp"
#include "engine/column/builder.hpp"

namespace firedrill::sim {
namespace {

void put_buffer(std::string& out, const void* data, std::size_t size) {
  const std::uint64_t length = size;
  out.append(reinterpret_cast<const char*>(&length), sizeof length);
  if (size > 0) out.append(static_cast<const char*>(data), size);
}

void put_column(std::string& out, const Column& column) {
  const DataType& type = column.type();
  const std::int64_t rows = column.size();
  if (type.is(TypeKind::Null)) return;

  std::string nulls(column.may_have_nulls() ? rows : 0, '\0');
  for (std::size_t row = 0; row < nulls.size(); ++row)
    nulls[row] = static_cast<char>(column.is_null(static_cast<std::int64_t>(row)));
  put_buffer(out, nulls.data(), nulls.contains('\1') ? nulls.size() : 0);

  if (type.is(TypeKind::Struct)) {
    for (const Column& field : column.layout().children) put_column(out, field);
    return;
  }
  if (!type.is_bytes() && !type.is_list()) {
    put_buffer(out, column.data<char>(), rows * type.fixed_width());
    return;
  }
  const Column source = type.is_list() && rows > 0 ? column.compacted() : column;
  const std::int64_t first = rows > 0 ? source.begin(0) : 0;
  std::vector<std::int64_t> offsets(rows + 1);
  for (std::int64_t row = 0; row < rows; ++row) offsets[row + 1] = source.end(row) - first;
  put_buffer(out, offsets.data(), offsets.size() * sizeof(std::int64_t));
  if (type.is_bytes()) put_buffer(out, source.data<char>() + first, offsets.back());
  for (const Column& child : source.layout().children) put_column(out, child.slice(first, offsets.back()));
}

class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : rest_(bytes) {}

  Column column(const DataType& type, std::int64_t rows) {
    require(rows >= 0 && rows <= INT32_MAX);
    if (type.is(TypeKind::Null)) return Column::nulls(type, rows);
    Column::Layout layout{.type = type, .size = rows, .validity = validity(rows)};
    std::int64_t elements = rows;
    if (type.is_bytes() || type.is_list()) {
      BufferBuilder offsets = copy((rows + 1) * sizeof(std::int64_t));
      const std::span places(offsets.as<std::int64_t>(), rows + 1);
      require(places.front() == 0 && std::ranges::is_sorted(places));
      elements = places.back();
      layout.offsets = offsets.finish();
    }
    if (type.is_nested()) {
      for (const Field& field : type.fields()) layout.children.push_back(column(field.type, elements));
    } else {
      layout.values = copy(type.is_bytes() ? elements : rows * type.fixed_width()).finish();
    }
    // Kernels rely on booleans being 0 or 1, and on the fields of a NULL being NULL.
    if (type.is(TypeKind::Boolean)) {
      require(std::ranges::all_of(std::span(layout.values.get(), rows),
                                  [](std::byte value) { return value <= std::byte{1}; }));
    }
    const Column whole(std::move(layout));
    if (!type.is(TypeKind::Struct)) return whole;
    return Column::of_fields(type, whole.layout().children, rows).with_nulls_of(whole);
  }

 private:
  static void require(bool sound) {
    if (!sound) fail(ErrorClass::IllegalArgument, "", "Python sent rows that do not match their schema.");
  }

  std::string_view next_buffer() {
    std::uint64_t length = 0;
    require(rest_.size() >= sizeof length);
    std::memcpy(&length, rest_.data(), sizeof length);
    require(length <= rest_.size() - sizeof length);
    const std::string_view buffer = rest_.substr(sizeof length, length);
    rest_.remove_prefix(sizeof length + length);
    return buffer;
  }

  BufferBuilder copy(std::size_t size) {
    const std::string_view bytes = next_buffer();
    require(bytes.size() == size);
    BufferBuilder buffer;
    buffer.append(bytes.data(), size);
    return buffer;
  }

  Buffer validity(std::int64_t rows) {
    const std::string_view nulls = next_buffer();
    if (nulls.empty()) return {};
    require(std::ssize(nulls) == rows);
    std::vector<std::uint8_t> bits((rows + 63) / 64 * 8);
    for (std::int64_t row = 0; row < rows; ++row) {
      if (nulls[row] == 0) bits[row >> 3] |= 1U << (row & 7);
    }
    BufferBuilder buffer;
    buffer.append(bits.data(), bits.size());
    return buffer.finish();
  }

  std::string_view rest_;
};

}  // namespace

std::string encode_batch(const Batch& batch) {
  std::string out;
  for (const Column& column : batch.columns) put_column(out, column);
  return out;
}

Batch decode_batch(const Schema& schema, std::int64_t rows, std::string_view bytes) {
  WireReader reader(bytes);
  Batch batch{.rows = rows};
  for (const Field& field : schema) batch.columns.push_back(reader.column(field.type, rows));
  return batch;
}

}  // namespace firedrill::sim
