#pragma once

#include "engine/operators/operator.hpp"
#include "engine/rows/sort_rows.hpp"

namespace firedrill {

// Chooses each row's reducer as Spark's partitioners do.
class Partitioner {
 public:
  Partitioner(const ShuffleWrite& write, int map_partition);

  // `keys` are the values of the write's keys.
  Rows reducers_of(const std::vector<Column>& keys, std::int64_t rows);

 private:
  [[nodiscard]] Rows by_hash(const std::vector<Column>& keys, std::int64_t rows) const;
  [[nodiscard]] Rows by_range(const std::vector<Column>& keys, std::int64_t rows) const;
  Rows in_turn(std::int64_t rows);

  const ShuffleWrite& write_;
  RowIndex last_dealt_ = 0;
  RowOrder bounds_;
  std::string_view prefix_;
  std::vector<std::int64_t> bound_words_;
};

// Before dealing rows in turn Spark sorts them by their bytes' hash, so that a retry deals them alike.
OperatorPtr sort_for_round_robin(OperatorPtr input, const TaskScope& scope);

}  // namespace firedrill
