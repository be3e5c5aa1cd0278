#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "engine/column/column.hpp"

namespace firedrill {

// Builds a column of any type, value by value.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(const DataType& type, std::int64_t expected_rows = 0);

  [[nodiscard]] const DataType& type() const { return type_; }
  [[nodiscard]] std::int64_t size() const { return size_; }

  // T is exactly the type's C++ type, any string for a string, or an optional of either.
  template <class T>
  void append(const T& value) {
    if constexpr (std::is_convertible_v<const T&, std::string_view>) {
      append_bytes(value);
      end_string();
    } else {
      FD_CHECK(sizeof(T) == width_);
      values_.push(value);
      ++size_;
    }
  }
  template <class T>
  void append(const std::optional<T>& value) {
    value ? append(*value) : append_null();
  }
  void append_null();
  void append_from(const Column& column, std::int64_t row);

  // A string in pieces: append bytes, then end it.
  void append_bytes(std::string_view bytes) { values_.append(bytes.data(), bytes.size()); }
  template <class Write>
  void append_written(std::size_t most, Write&& write) {  // As in BufferBuilder.
    values_.append_written(most, write);
  }
  void end_string() {
    offsets_.push(static_cast<std::int64_t>(values_.size()));
    ++size_;
  }

  // An array, map or struct: append to the children, then end it.
  ColumnBuilder& child(std::size_t index = 0) { return children_[index]; }
  void end_nested();

  // Drops rows from the end, and whatever was appended to a value that was not ended.
  void truncate(std::int64_t size);

  Column finish();  // Leaves the builder empty.

 private:
  DataType type_;
  std::size_t width_;
  std::int64_t size_ = 0;
  std::vector<std::int64_t> null_rows_;
  BufferBuilder values_;
  BufferBuilder offsets_;
  std::vector<ColumnBuilder> children_;
};

// A column of one row.
template <class T>
Column scalar(const DataType& type, const T& value) {
  ColumnBuilder builder(type, 1);
  builder.append(value);
  return builder.finish();
}

// A fixed-width column without NULLs whose values are `value_at(row)`. The loop vectorises.
template <class T, class ValueAt>
Column generate_column(const DataType& type, std::int64_t size, ValueAt&& value_at) {
  FD_CHECK(sizeof(T) == static_cast<std::size_t>(type.fixed_width()));
  BufferBuilder buffer(size * sizeof(T));
  T* __restrict values = buffer.as<T>();
  for (std::int64_t row = 0; row < size; ++row) values[row] = value_at(row);
  return Column({.type = type, .size = size, .values = buffer.finish()});
}

}  // namespace firedrill
