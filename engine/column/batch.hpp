#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/column/column.hpp"

namespace firedrill {

// Operators hand on about this many rows at a time. It is also Spark's Parquet batch size.
inline constexpr std::int64_t kBatchRows = 4096;

// How many rows each row of a batch stands for at lesson scale.
struct Weights {
  std::int64_t each = 1;
  std::optional<Column> per_row;  // Long, never NULL. Replaces `each`.

  [[nodiscard]] std::int64_t at(std::int64_t row) const {
    return per_row ? per_row->at<std::int64_t>(row) : each;
  }
};

// Rows, column by column. Their names and meaning are in the plan.
struct Batch {
  std::vector<Column> columns;
  std::int64_t rows = 0;  // Also with no columns.
  Weights weights;

  static Batch empty(const Schema& schema);

  [[nodiscard]] std::int64_t full_size_rows() const;  // The sum of the weights.
  [[nodiscard]] Batch slice(std::int64_t first, std::int64_t count) const;
  [[nodiscard]] Batch with_columns(std::vector<Column> others) const {
    return {std::move(others), rows, weights};
  }
  [[nodiscard]] std::int64_t host_bytes() const;
};

Batch take(const Batch& batch, std::span<const RowIndex> rows);  // A NULL row weighs 1.
Batch concat(std::span<const Batch> batches);                    // At least one.

// Batches on demand. As in Spark, what is never pulled is never computed and cannot fail.
class BatchStream {
 public:
  virtual ~BatchStream() = default;
  // None at the end; never a batch without rows. Throws SparkError after handing on all earlier rows.
  virtual std::optional<Batch> next() = 0;
};
using StreamPtr = std::unique_ptr<BatchStream>;

// A whole result on the driver.
struct Table {
  Schema schema;
  Batch rows;
};

}  // namespace firedrill
