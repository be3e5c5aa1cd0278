#pragma once

#include <cstdint>
#include <vector>

#include "engine/column/column.hpp"

namespace firedrill::evaluation {

// Some rows of a batch, as a byte for each row, so that the loops over them have no branches and vectorise.
class RowSet {
 public:
  RowSet(std::int64_t size, bool all) : flags_(size, all ? 1 : 0) {}
  static RowSet valid_in(const Column& values);
  static RowSet where(const Column& condition, bool value);  // Not where it is NULL.

  [[nodiscard]] std::int64_t count() const;
  [[nodiscard]] Rows rows() const;
  [[nodiscard]] Column as_booleans() const;
  [[nodiscard]] Buffer as_validity() const;

  RowSet& operator&=(const RowSet& other);
  RowSet& operator|=(const RowSet& other);
  RowSet& operator-=(const RowSet& other);
  RowSet operator~() const;

  // For each row of the set, sources[row] = first + row * step, where `step` is 0 or 1.
  void assign(Rows& sources, RowIndex first, RowIndex step) const;

 private:
  template <class Combine>
  RowSet& combine(const std::uint8_t* others, const Combine& both);

  std::vector<std::uint8_t> flags_;  // 0 or 1.
};

}  // namespace firedrill::evaluation
