#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "engine/column/buffer.hpp"
#include "engine/types/data_type.hpp"

namespace firedrill {

struct Coding;
struct Spread;

// Immutable values of one type in Arrow's memory layout: a validity bitmap, 64-bit offsets, decimal128 and
// one byte for a boolean. It shares buffers with Arrow arrays (arrow_bridge.hpp) without including Arrow.
// Cheap to copy. A single value, such as a literal, is a column of one row.
//
// The value under a NULL is arbitrary but safe to read.
class Column {
 public:
  struct Layout {
    DataType type;
    std::int64_t size = 0;
    Buffer validity;  // Absent if no value is NULL.
    Buffer values;    // Fixed-width values, or the bytes of strings.
    Buffer offsets;   // Strings, arrays and maps: size + 1 of them, which need not start at 0.
    // An array's elements and a map's keys and values, indexed by the offsets. A struct's fields, which
    // have its size and are NULL wherever it is.
    std::vector<Column> children;
    std::shared_ptr<const Spread> spread;
  };

  Column();  // No rows, of the null type.
  explicit Column(Layout layout);

  static Column nulls(const DataType& type, std::int64_t size);
  static Column of_fields(const DataType& type, std::vector<Column> fields, std::int64_t size);

  [[nodiscard]] const Layout& layout() const { return *layout_; }
  [[nodiscard]] const DataType& type() const { return layout_->type; }
  [[nodiscard]] std::int64_t size() const { return size_; }

  [[nodiscard]] bool may_have_nulls() const { return validity_ != nullptr; }
  [[nodiscard]] bool is_valid(std::int64_t row) const {
    return validity_ == nullptr || ((validity_[row >> 3] >> (row & 7)) & 1) != 0;
  }
  [[nodiscard]] bool is_null(std::int64_t row) const { return !is_valid(row); }

  // T is the C++ type that TypeKind names.
  template <class T>
  [[nodiscard]] T at(std::int64_t row) const {
    if constexpr (std::is_same_v<T, std::string_view>) {
      return {data<char>() + offsets_[row], static_cast<std::size_t>(length(row))};
    } else {
      return data<T>()[row];
    }
  }
  template <class T>
  [[nodiscard]] const T* data() const {
    return reinterpret_cast<const T*>(values_);
  }
  [[nodiscard]] std::string_view text(std::int64_t row) const { return at<std::string_view>(row); }
  [[nodiscard]] std::int64_t integer(std::int64_t row) const;  // Of any type held in 1 to 8 integer bytes.

  // The row's bytes, or its elements in the children: [begin, end).
  [[nodiscard]] std::int64_t begin(std::int64_t row) const { return offsets_[row]; }
  [[nodiscard]] std::int64_t end(std::int64_t row) const { return offsets_[row + 1]; }
  [[nodiscard]] std::int64_t length(std::int64_t row) const { return end(row) - begin(row); }
  [[nodiscard]] const Column& child(std::size_t index = 0) const { return layout_->children[index]; }

  [[nodiscard]] Column slice(std::int64_t first, std::int64_t count) const;  // Shares the values.
  // The same values under a type with the same layout, such as int to date or other field names.
  [[nodiscard]] Column with_type(const DataType& type) const;
  // Also NULL wherever `other` is.
  [[nodiscard]] Column with_nulls_of(const Column& other) const;
  // An array or map whose children hold exactly its rows' elements, from offset 0, and none for a NULL.
  [[nodiscard]] Column compacted() const;
  // An array or map with this one's lengths and NULLs, and other children of the same size.
  [[nodiscard]] Column with_children(const DataType& type, std::vector<Column> children) const;
  [[nodiscard]] std::int64_t host_bytes() const;

  [[nodiscard]] const Spread* spread() const { return layout_->spread.get(); }
  [[nodiscard]] Column with_spread(std::shared_ptr<const Spread> spread) const;

  [[nodiscard]] const Coding* coding() const { return coding_.get(); }  // Null if none is known.
  [[nodiscard]] Column with_coding(std::shared_ptr<const Coding> coding) const;

 private:
  std::shared_ptr<const Layout> layout_;
  std::shared_ptr<const Coding> coding_;  // Not in the layout, so that a changed copy of that has none.
  // Copies from the layout, which save a hop in inner loops.
  std::int64_t size_ = 0;
  const std::uint8_t* validity_ = nullptr;
  const std::byte* values_ = nullptr;
  const std::int64_t* offsets_ = nullptr;
};

// At lesson scale, how many distinct values each value of a column stands for. A column without one has
// a spread of 1, and so has a NULL. It follows the values through slice, take, concat and one-to-one
// functions.
struct Spread {
  Column per_row;           // Long, never NULL, of the column's size.
  std::int64_t domain = 0;  // Distinct values of the column at full size; 0 if unknown.
};

// Row numbers within one column. In take(), a negative one gives NULL.
using RowIndex = std::int32_t;
using Rows = std::vector<RowIndex>;

// A shortcut that a column may carry beside its values: it equals take(dictionary, codes). Work on each
// value can then be done once for each entry. Batches share a dictionary, which its layout's address
// identifies. Entries may be NULL, equal or unused. Only slice and take hand a coding on.
struct Coding {
  Column dictionary;
  Column codes;  // Integer, never NULL or negative, of the column's size.

  [[nodiscard]] std::span<const RowIndex> rows() const {
    return {codes.data<RowIndex>(), static_cast<std::size_t>(codes.size())};
  }
};

Column take(const Column& column, std::span<const RowIndex> rows);
Column concat(std::span<const Column> columns);  // At least one; gives the first one's type.
Column repeat(const Column& column, std::int64_t row, std::int64_t count);
Rows true_rows(const Column& condition);

}  // namespace firedrill
