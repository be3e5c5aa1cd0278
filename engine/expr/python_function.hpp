#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/base/error.hpp"
#include "engine/base/units.hpp"
#include "engine/column/batch.hpp"

namespace firedrill {

// One task's own copy of a Python function, loaded afresh from its pickle.
class PythonWorker {
 public:
  virtual ~PythonWorker() = default;

  struct Reply {
    // Scalar kinds: one column, with a row for each argument row up to the one that raised.
    // GroupedAggregate: one column of one row. The others: the function's output columns.
    Batch rows;
    std::optional<SparkError> error;
    Duration slept{};
    std::string printed;
  };
  // Scalar kinds get one batch of arguments at a time, grouped kinds a whole group, and the partition
  // kinds the whole partition, even an empty one. `schema` describes `input`.
  virtual Reply call(const Schema& schema, const Batch& input) = 0;
};

// A user's Python function. The driver implements it, so the engine needs no Python.
class PythonFunction {
 public:
  enum class Kind {
    Row,               // udf
    PandasScalar,      // pandas_udf over Series, or iterators of them
    GroupedAggregate,  // pandas_udf from Series to one value
    GroupedMap,        // applyInPandas; the input is the grouping keys, then the group's columns
    PandasPartition,   // mapInPandas
    PickledPartition,  // an RDD's chain of map, flatMap, filter and mapPartitions
  };

  virtual ~PythonFunction() = default;
  // Called from any host thread.
  [[nodiscard]] virtual std::unique_ptr<PythonWorker> start(int partition) const = 0;

  std::int64_t id = 0;  // Unique within the session.
  std::string name;
  Kind kind = Kind::Row;
  DataType return_type;  // For the last three kinds, a struct of the output columns.
  bool deterministic = true;
};

}  // namespace firedrill
