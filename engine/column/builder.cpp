#include "engine/column/builder.hpp"

namespace firedrill {

ColumnBuilder::ColumnBuilder(const DataType& type, std::int64_t expected_rows)
    : type_(type), width_(type.fixed_width()) {
  values_.reserve(expected_rows * (type.is_bytes() ? 8 : width_));
  if (type.is_bytes() || type.is_list()) {
    offsets_.reserve((expected_rows + 1) * 8);
    offsets_.push(std::int64_t{0});
  }
  for (const Field& field : type.fields()) children_.emplace_back(field.type, expected_rows);
}

void ColumnBuilder::append_null() {
  null_rows_.push_back(size_);
  if (type_.is_bytes()) return end_string();
  if (type_.is(TypeKind::Struct)) {
    for (ColumnBuilder& field : children_) field.append_null();
  }
  if (type_.is_nested()) return end_nested();
  constexpr Int128 kZero = 0;
  values_.append(&kZero, width_);
  ++size_;
}

void ColumnBuilder::append_from(const Column& column, std::int64_t row) {
  if (column.is_null(row)) return append_null();
  if (type_.is_bytes()) return append(column.text(row));
  if (!type_.is_nested()) {
    values_.append(column.data<char>() + row * width_, width_);
    ++size_;
    return;
  }
  const std::int64_t begin = type_.is_list() ? column.begin(row) : row;
  const std::int64_t end = type_.is_list() ? column.end(row) : row + 1;
  for (std::size_t index = 0; index < children_.size(); ++index) {
    for (std::int64_t at = begin; at < end; ++at) children_[index].append_from(column.child(index), at);
  }
  end_nested();
}

void ColumnBuilder::end_nested() {
  ++size_;
  if (type_.is_list()) offsets_.push(children_[0].size());
  for (const ColumnBuilder& part : children_)
    FD_CHECK(part.size() == (type_.is_list() ? children_[0].size() : size_));
}

void ColumnBuilder::truncate(std::int64_t size) {
  FD_CHECK(size <= size_);
  size_ = size;
  while (!null_rows_.empty() && null_rows_.back() >= size) null_rows_.pop_back();
  std::int64_t inner_size = size;
  if (type_.is_bytes() || type_.is_list()) {
    offsets_.resize((size + 1) * 8);
    inner_size = offsets_.as<std::int64_t>()[size];
  }
  values_.resize(type_.is_bytes() ? inner_size : size * width_);
  for (ColumnBuilder& part : children_) part.truncate(inner_size);
}

Column ColumnBuilder::finish() {
  Column::Layout layout{.type = type_, .size = std::exchange(size_, 0)};
  if (!null_rows_.empty()) {
    BufferBuilder bitmap((layout.size + 7) / 8);
    std::memset(bitmap.as<char>(), 0xff, bitmap.size());
    for (const std::int64_t row : null_rows_) bitmap.as<std::uint8_t>()[row / 8] &= ~(1U << (row % 8));
    layout.validity = bitmap.finish();
    null_rows_.clear();
  }
  if (!type_.is_nested()) layout.values = values_.finish();
  if (type_.is_bytes() || type_.is_list()) {
    layout.offsets = offsets_.finish();
    offsets_.push(std::int64_t{0});
  }
  for (ColumnBuilder& part : children_) layout.children.push_back(part.finish());
  return Column(std::move(layout));
}

}  // namespace firedrill
