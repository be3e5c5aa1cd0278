#include "engine/expr/row_set.hpp"

#include <array>
#include <cstring>
#include <functional>

#include "engine/column/builder.hpp"
#include "engine/column/validity.hpp"

namespace firedrill::evaluation {

template <class Combine>
RowSet& RowSet::combine(const std::uint8_t* others, const Combine& both) {
  std::uint8_t* __restrict const flags = flags_.data();
  for (std::size_t row = 0, size = flags_.size(); row < size; ++row)
    flags[row] = both(flags[row], others[row]);
  return *this;
}

RowSet RowSet::valid_in(const Column& values) {
  static constexpr auto kFlagsOfBits = [] {
    std::array<std::array<std::uint8_t, 8>, 256> flags{};
    for (unsigned bits = 0; bits < 256; ++bits) {
      for (unsigned bit = 0; bit < 8; ++bit) flags[bits][bit] = (bits >> bit) & 1U;
    }
    return flags;
  }();
  if (!values.may_have_nulls()) return {values.size(), true};
  const std::int64_t bytes = (values.size() + 7) / 8;
  RowSet valid(bytes * 8, false);
  std::uint8_t* const flags = valid.flags_.data();
  const std::byte* const bitmap = values.layout().validity.get();
  for (std::int64_t at = 0; at < bytes; ++at)
    std::memcpy(flags + at * 8, kFlagsOfBits[std::to_integer<unsigned>(bitmap[at])].data(), 8);
  valid.flags_.resize(values.size());
  return valid;
}

RowSet RowSet::where(const Column& condition, bool value) {
  if (condition.type().is(TypeKind::Null)) return {condition.size(), false};
  RowSet rows = valid_in(condition);
  rows.combine(condition.data<std::uint8_t>(), [value](std::uint8_t valid, std::uint8_t found) {
    return valid & static_cast<std::uint8_t>((found != 0) == value);
  });
  return rows;
}

std::int64_t RowSet::count() const {
  std::uint32_t total = 0;
  for (const std::uint8_t flag : flags_) total += flag;
  return total;
}

Rows RowSet::rows() const { return true_rows(as_booleans()); }

Column RowSet::as_booleans() const {
  BufferBuilder values;
  values.append(flags_.data(), flags_.size());
  return Column({.type = TypeKind::Boolean, .size = std::ssize(flags_), .values = values.finish()});
}

Buffer RowSet::as_validity() const {
  return make_validity(std::ssize(flags_),
                       [flags = flags_.data()](std::int64_t row) { return flags[row] != 0; });
}

RowSet& RowSet::operator&=(const RowSet& other) { return combine(other.flags_.data(), std::bit_and<>()); }
RowSet& RowSet::operator|=(const RowSet& other) { return combine(other.flags_.data(), std::bit_or<>()); }
RowSet& RowSet::operator-=(const RowSet& other) {
  return combine(other.flags_.data(), [](std::uint8_t own, std::uint8_t others) { return own & ~others; });
}

RowSet RowSet::operator~() const {
  RowSet others(std::ssize(flags_), true);
  others -= *this;
  return others;
}

void RowSet::assign(Rows& sources, RowIndex first, RowIndex step) const {
  RowIndex* __restrict const out = sources.data();
  const std::uint8_t* const flags = flags_.data();
  for (RowIndex row = 0, size = static_cast<RowIndex>(flags_.size()); row < size; ++row) {
    const RowIndex chosen = -RowIndex{flags[row]};
    out[row] = (out[row] & ~chosen) | ((first + (row & -step)) & chosen);
  }
}

}  // namespace firedrill::evaluation
