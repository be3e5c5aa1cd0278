#include "engine/column/column.hpp"

#include <algorithm>
#include <numeric>

#include "engine/column/validity.hpp"

namespace firedrill {
namespace {

Buffer zeroed(std::int64_t bytes) {
  BufferBuilder buffer(bytes + 1);
  std::memset(buffer.as<char>(), 0, buffer.size());
  return buffer.finish();
}

Buffer advanced(const Buffer& buffer, std::int64_t bytes) { return {buffer, buffer.get() + bytes}; }

}  // namespace

Column::Column() {
  static const auto no_rows = std::make_shared<const Layout>();
  layout_ = no_rows;
}

Column::Column(Layout layout)
    : layout_(std::make_shared<const Layout>(std::move(layout))),
      size_(layout_->size),
      validity_(reinterpret_cast<const std::uint8_t*>(layout_->validity.get())),
      values_(layout_->values.get()),
      offsets_(reinterpret_cast<const std::int64_t*>(layout_->offsets.get())) {}

Column Column::nulls(const DataType& type, std::int64_t size) {
  const bool has_offsets = type.is_bytes() || type.is_list();
  const Buffer zeros = zeroed((size + 1) * std::max(has_offsets ? 8 : 1, type.fixed_width()));
  Layout layout{.type = type, .size = size, .validity = zeros, .values = zeros};
  if (has_offsets) layout.offsets = zeros;
  for (const Field& field : type.fields())
    layout.children.push_back(nulls(field.type, type.is_list() ? 0 : size));
  return Column(std::move(layout));
}

Column Column::of_fields(const DataType& type, std::vector<Column> fields, std::int64_t size) {
  FD_CHECK(fields.size() == type.fields().size());
  return Column({.type = type, .size = size, .children = std::move(fields)});
}

std::int64_t Column::integer(std::int64_t row) const {
  switch (type().fixed_width()) {
    case 1:
      return at<std::int8_t>(row);
    case 2:
      return at<std::int16_t>(row);
    case 4:
      return at<std::int32_t>(row);
    case 8:
      return at<std::int64_t>(row);
    default:
      invariant_broken("an integer column");
  }
}

Column Column::slice(std::int64_t first, std::int64_t count) const {
  FD_CHECK(first >= 0 && count >= 0 && first + count <= size_);
  if (count == size_) return *this;
  Layout part = *layout_;
  part.size = count;
  if (validity_ != nullptr) {
    part.validity = first % 8 == 0
                        ? advanced(part.validity, first / 8)
                        : make_validity(count, [&](std::int64_t row) { return is_valid(first + row); });
  }
  if (offsets_ != nullptr) {
    part.offsets = advanced(part.offsets, first * 8);
  } else {
    part.values = advanced(part.values, first * type().fixed_width());
    for (Column& field : part.children) field = field.slice(first, count);
  }
  if (part.spread)
    part.spread = std::make_shared<Spread>(spread()->per_row.slice(first, count), spread()->domain);
  Column sliced(std::move(part));
  if (coding_)
    sliced.coding_ = std::make_shared<Coding>(coding_->dictionary, coding_->codes.slice(first, count));
  return sliced;
}

Column Column::with_type(const DataType& type) const {
  if (type == this->type()) return *this;
  if (this->type().is(TypeKind::Null)) return nulls(type, size_);
  FD_CHECK(type.fixed_width() == this->type().fixed_width() &&
           type.fields().size() == layout_->children.size());
  Layout retyped = *layout_;
  retyped.type = type;
  for (std::size_t i = 0; i < retyped.children.size(); ++i)
    retyped.children[i] = child(i).with_type(type.fields()[i].type);
  return Column(std::move(retyped));
}

Column Column::with_nulls_of(const Column& other) const {
  if (other.validity_ == nullptr || other.validity_ == validity_) return *this;
  FD_CHECK(other.size_ == size_);
  Layout masked = *layout_;
  masked.validity = other.layout_->validity;
  if (validity_ != nullptr) {
    BufferBuilder both((size_ + 7) / 8);
    for (std::size_t i = 0; i < both.size(); ++i)
      both.as<std::uint8_t>()[i] = validity_[i] & other.validity_[i];
    masked.validity = both.finish();
  }
  if (type().is(TypeKind::Struct)) {
    for (Column& field : masked.children) field = field.with_nulls_of(other);
  }
  return Column(std::move(masked));
}

Column Column::compacted() const {
  bool is_compact = begin(0) == 0 && offsets_[size_] == child().size();
  for (std::int64_t row = 0; is_compact && may_have_nulls() && row < size_; ++row) {
    is_compact = is_valid(row) || length(row) == 0;
  }
  if (is_compact) return *this;
  Rows all(size_);
  std::iota(all.begin(), all.end(), 0);
  return take(*this, all);
}

Column Column::with_children(const DataType& type, std::vector<Column> children) const {
  return Column({.type = type,
                 .size = size_,
                 .validity = layout_->validity,
                 .offsets = layout_->offsets,
                 .children = std::move(children)});
}

std::int64_t Column::host_bytes() const {
  std::int64_t bytes = size_ * (offsets_ != nullptr ? 8 : type().fixed_width());
  if (type().is_bytes()) bytes += offsets_[size_] - offsets_[0];
  for (const Column& part : layout_->children) bytes += part.host_bytes();
  return bytes;
}

Column Column::with_coding(std::shared_ptr<const Coding> coding) const {
  Column coded = *this;
  coded.coding_ = std::move(coding);
  return coded;
}

Column Column::with_spread(std::shared_ptr<const Spread> spread) const {
  if (spread == layout_->spread) return *this;
  Layout changed = *layout_;
  changed.spread = std::move(spread);
  return Column(std::move(changed));
}

}  // namespace firedrill
