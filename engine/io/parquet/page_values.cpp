#include "engine/io/parquet/page_values.hpp"

#include <bit>

#include <parquet/schema.h>

#include "engine/base/error.hpp"
#include "engine/column/builder.hpp"
#include "engine/io/parquet/stored_types.hpp"
#include "engine/values/text_scan.hpp"

namespace firedrill {

void fail_short_page() { fail(ErrorClass::Spark, "", "A page ends too early."); }

bool PageValues::converts(const parquet::ColumnDescriptor& column, const DataType& type) {
  if (type.is_nested() || type.is(TypeKind::Null)) return false;
  switch (column.physical_type()) {
    case parquet::Type::INT32:
    case parquet::Type::INT64:
      return column.sort_order() != parquet::SortOrder::UNSIGNED;
    case parquet::Type::BYTE_ARRAY:
      return type.is_bytes();
    case parquet::Type::FIXED_LEN_BYTE_ARRAY:
      return type.is(TypeKind::Decimal) && column.type_length() > 0 && column.type_length() <= 16;
    default:
      return true;
  }
}

PageValues::PageValues(const parquet::ColumnDescriptor& column, DataType type,
                       parquet::Encoding::type encoding, ChunkPages::PageBytes bytes, int count)
    : column_(column), type_(std::move(type)), rest_(bytes) {
  if (type_.is_bytes() && encoding == parquet::Encoding::PLAIN) return;
  decoder_ = parquet::MakeDecoder(column.physical_type(), encoding, &column);
  decoder_->SetData(count, bytes.data(), static_cast<int>(bytes.size()));
}

template <class Stored>
void PageValues::decode(typename Stored::c_type* values, int count) {
  if (dynamic_cast<parquet::TypedDecoder<Stored>&>(*decoder_).Decode(values, count) != count)
    fail_short_page();
}

template <class Stored, class Convert>
Column PageValues::read_converted(int count, const Convert& convert) {
  using Value = Stored::c_type;
  const BufferBuilder buffer(count * sizeof(Value));
  auto* const values = buffer.as<Value>();
  decode<Stored>(values, count);
  return generate_column<std::invoke_result_t<Convert, Value>>(
      type_, count, [&](std::int64_t row) { return convert(values[row]); });
}

template <class Stored>
Column PageValues::read_numbers(int count) {
  using Value = Stored::c_type;
  if constexpr (std::is_same_v<Value, std::int32_t> || std::is_same_v<Value, std::int64_t>) {
    const auto as = [&]<class T>(T /*tag*/) {
      return read_converted<Stored>(count, [](Value value) { return static_cast<T>(value); });
    };
    if (type_.is(TypeKind::Decimal)) return as(Int128{});
    if (type_.is(TypeKind::Byte)) return as(std::int8_t{});
    if (type_.is(TypeKind::Short)) return as(std::int16_t{});
    if (counts_milliseconds(column_)) {
      return read_converted<Stored>(count, [](Value value) {
        if (__builtin_mul_overflow(value, 1000, &value)) throw parquet::ParquetException("long overflow");
        return value;
      });
    }
  }
  FD_CHECK(type_.fixed_width() == sizeof(Value));
  BufferBuilder values(count * sizeof(Value));
  decode<Stored>(values.as<Value>(), count);
  return Column({.type = type_, .size = count, .values = values.finish()});
}

Column PageValues::read_big_endian(int count) {
  const int width = column_.type_length();
  return read_converted<parquet::FLBAType>(count, [width](parquet::FixedLenByteArray bytes) {
    // The first word gives the sign. The last may overlap it.
    const auto join_ends = [&]<class Word>(Word /*tag*/) {
      const auto word = [&](int at) {
        return std::byteswap(load_bytes<Word>(reinterpret_cast<const char*>(bytes.ptr) + at));
      };
      const int rest = width - static_cast<int>(sizeof(Word));
      return Int128{static_cast<std::make_signed_t<Word>>(word(0))} << (8 * rest) | word(rest);
    };
    if (width >= 8) return join_ends(std::uint64_t{});
    if (width >= 4) return join_ends(std::uint32_t{});
    return width >= 2 ? join_ends(std::uint16_t{}) : join_ends(std::uint8_t{});
  });
}

Column PageValues::read_strings(int count) {
  std::vector<parquet::ByteArray> values(count);
  decode<parquet::ByteArrayType>(values.data(), count);
  ColumnBuilder strings(type_, count);
  for (const parquet::ByteArray& value : values)
    strings.append(std::string_view(reinterpret_cast<const char*>(value.ptr), value.len));
  return strings.finish();
}

// Each value follows its length. One pass finds and copies them.
Column PageValues::read_plain_strings(int count) {
  constexpr std::size_t kShort = 32;  // A copy of a fixed size needs no call.
  const std::uint8_t* in = rest_.data();
  const std::uint8_t* const end = in + rest_.size();
  BufferBuilder offset_buffer((count + 1UZ) * sizeof(std::int64_t));
  BufferBuilder bytes;
  auto* const offsets = offset_buffer.as<std::int64_t>();
  char* out = nullptr;
  std::size_t size = offsets[0] = 0;
  std::size_t room = 0;
  for (int row = 0; row < count; ++row) {
    std::uint32_t length = 0;
    if (end - in < 4) fail_short_page();
    std::memcpy(&length, in, 4);
    in += 4;
    const auto left = static_cast<std::size_t>(end - in);
    if (length > left) fail_short_page();
    if (size + length + kShort > room) [[unlikely]] {
      // Enough if the other values are a little longer than this one.
      room = size + kShort + std::min(left, (length + 4UZ) * (count - row));
      bytes.resize(size);
      bytes.reserve(room);
      out = bytes.as<char>();
    }
    if (length <= kShort && left >= kShort) {
      std::memcpy(out + size, in, kShort);
    } else {
      std::memcpy(out + size, in, length);
    }
    in += length;
    size += length;
    offsets[row + 1] = static_cast<std::int64_t>(size);
  }
  rest_ = {in, end};
  return Column({.type = type_, .size = count, .values = bytes.finish(), .offsets = offset_buffer.finish()});
}

Column PageValues::read(int count) {
  if (count == 0) return Column::nulls(type_, 0);
  switch (column_.physical_type()) {
    case parquet::Type::BOOLEAN:
      return read_numbers<parquet::BooleanType>(count);
    case parquet::Type::INT32:
      return read_numbers<parquet::Int32Type>(count);
    case parquet::Type::INT64:
      return read_numbers<parquet::Int64Type>(count);
    case parquet::Type::FLOAT:
      return read_numbers<parquet::FloatType>(count);
    case parquet::Type::DOUBLE:
      return read_numbers<parquet::DoubleType>(count);
    case parquet::Type::INT96:
      return read_converted<parquet::Int96Type>(
          count, [](const parquet::Int96& time) { return parquet::Int96GetMicroSeconds(time); });
    case parquet::Type::FIXED_LEN_BYTE_ARRAY:
      return read_big_endian(count);
    default:
      return decoder_ ? read_strings(count) : read_plain_strings(count);
  }
}

}  // namespace firedrill
