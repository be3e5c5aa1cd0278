#pragma once

#include <string_view>

#include "engine/column/builder.hpp"
#include "engine/values/utf8.hpp"

// Columns of strings, looked at and made as a whole.
namespace firedrill {

// The bytes of all rows, which lie end to end.
inline std::string_view all_bytes(const Column& texts) {
  if (texts.size() == 0) return {};
  return {texts.data<char>() + texts.begin(0),
          static_cast<std::size_t>(texts.begin(texts.size()) - texts.begin(0))};
}

// Then a character is a byte.
inline bool is_all_ascii(const Column& texts) { return utf8::is_ascii(all_bytes(texts)); }

// Whether all rows hold one string, as those of a literal do.
bool has_one_text(const Column& texts);

Column change_case(const Column& texts, bool upper);
Column contains_text(const Column& texts, std::string_view part);

// Strings that are NULL where `nulls` is. `write(out, row)` writes any other and returns its end; `room` is
// enough for all of them.
template <class Write>
Column write_texts(const DataType& type, const Column& nulls, std::size_t room, const Write& write) {
  const std::int64_t rows = nulls.size();
  BufferBuilder bytes(room + 1);
  BufferBuilder offset_buffer((rows + 1) * sizeof(std::int64_t));
  char* const first = bytes.as<char>();
  auto* const offsets = offset_buffer.as<std::int64_t>();
  char* out = first;
  offsets[0] = 0;
  for (std::int64_t row = 0; row < rows; ++row) {
    if (nulls.is_valid(row)) out = write(out, row);
    offsets[row + 1] = out - first;
  }
  FD_CHECK(out <= first + room);
  return Column({.type = type,
                 .size = rows,
                 .validity = nulls.layout().validity,
                 .values = bytes.finish(),
                 .offsets = offset_buffer.finish()});
}

// The text of each value that is not NULL, for which `write(out, value)` needs at most `room` bytes.
template <class T, class Write>
Column spell_values(const Column& values, std::size_t room, const Write& write) {
  const T* const input = values.data<T>();
  ColumnBuilder texts(TypeKind::String, values.size());
  for (std::int64_t row = 0; row < values.size(); ++row) {
    if (values.is_valid(row)) texts.append_written(room, [&](char* out) { return write(out, input[row]); });
    texts.end_string();
  }
  return texts.finish().with_nulls_of(values);
}

}  // namespace firedrill
