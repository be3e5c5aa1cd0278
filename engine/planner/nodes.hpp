#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/planner/physical_plan.hpp"
#include "engine/planner/statistics.hpp"

// The nodes that only planning knows. None reaches an operator: see engine/execution/lowering.hpp.
namespace firedrill {

struct Exchange {
  static constexpr std::string_view kName = "Exchange";
  // Who asked for it, which decides what AQE may do to it.
  enum class Cause {
    Requirement,
    RepartitionByColumn,
    RepartitionByNumber,
    RebalanceByNone,
    RebalanceByColumn
  };
  ShuffleWrite::Kind kind;
  int partitions = 1;
  Exprs keys;
  Cause cause = Cause::Requirement;

  auto expressions() { return std::tie(keys); }
  [[nodiscard]] std::string identity() const;
};

struct BroadcastExchange {
  static constexpr std::string_view kName = "BroadcastExchange";
  Exprs keys;  // None for a nested-loop join.
  bool null_aware = false;

  auto expressions() { return std::tie(keys); }
  [[nodiscard]] std::string identity() const { return null_aware ? "null aware" : ""; }
};

// A limit at the root, which the driver applies as take() does.
struct CollectLimit {
  static constexpr std::string_view kName = "CollectLimit";
  Limit limit;

  [[nodiscard]] std::string identity() const { return limit.identity(); }
};

// A sort under a limit. Each task keeps its first rows, and the driver or one more task merges them.
struct TakeOrdered {
  static constexpr std::string_view kName = "TakeOrderedAndProject";
  Exprs keys;
  Limit limit;
  Exprs items;

  auto expressions() { return std::tie(keys, items); }
  [[nodiscard]] Exprs output(const Plans& /*children*/) const { return attributes_of(items); }
  [[nodiscard]] std::string identity() const { return limit.identity(); }
};

// What planning knows of a cached DataFrame.
class CachedData {
 public:
  virtual ~CachedData() = default;

  [[nodiscard]] virtual std::int64_t id() const = 0;
  [[nodiscard]] virtual bool is_built() const = 0;
  [[nodiscard]] virtual bool is_adaptive() const = 0;
  [[nodiscard]] virtual Statistics statistics() const = 0;
  [[nodiscard]] virtual PhysicalPtr settled_plan() const = 0;  // Null while AQE may still change it.
};

// A logical and physical leaf.
struct CachedRelation {
  static constexpr std::string_view kName = "InMemoryRelation";
  Exprs columns;
  std::vector<std::size_t> fields;  // Each column's place in the cached plan's output.
  std::shared_ptr<CachedData> data;

  auto expressions() { return std::tie(columns); }
  [[nodiscard]] Exprs output(const Plans& /*children*/) const { return columns; }
  [[nodiscard]] std::string identity() const;
};

// The result of a query stage, as far as it exists. Equal exchanges share one.
struct StageOutput {
  int id = 0;
  PhysicalPtr plan;  // From the exchange or cached relation down, as it runs.
  std::shared_ptr<Shuffle> shuffle;
  std::shared_ptr<const Broadcast> broadcast;
  std::int64_t broadcast_id = 0;
  std::vector<Batch> broadcast_rows;
  std::shared_ptr<Stage> collector;           // Of a broadcast's rows, while its job runs.
  std::optional<Statistics> statistics;       // Once it has finished.
  std::vector<std::int64_t> partition_bytes;  // Of a finished shuffle with map tasks, as AQE sees them.
};

// Leaf: an exchange, or a cached relation under AQE, with all below it.
struct QueryStage {
  static constexpr std::string_view kName = "QueryStage";
  int id = 0;
  PhysicalPtr source;  // What it replaced.
  std::shared_ptr<StageOutput> result;
  bool reused = false;

  [[nodiscard]] const Exchange* exchange() const { return source->as<Exchange>(); }
  [[nodiscard]] bool is_finished() const { return result->statistics.has_value(); }
  [[nodiscard]] Exprs output(const Plans& /*children*/) const { return source->output(); }
  [[nodiscard]] std::string identity() const;
};

// Over a shuffle's QueryStage: other tasks than one for each reduce partition.
struct AdaptiveRead {
  static constexpr std::string_view kName = "AQEShuffleRead";
  std::vector<ShuffleSlice> slices;
  bool coalesced = false;
  bool skewed = false;
  bool local = false;

  [[nodiscard]] std::string identity() const;
};

// A logical leaf for AQE: a part of the query that has started, and keeps its physical plan.
struct StartedPlan {
  static constexpr std::string_view kName = "LogicalQueryStage";
  PlanPtr logical;
  PhysicalPtr physical;

  // The stage, if no operator is above it.
  [[nodiscard]] const QueryStage* stage() const { return physical->as<QueryStage>(); }
  [[nodiscard]] Exprs output(const Plans& /*children*/) const { return logical->output(); }
  [[nodiscard]] std::string identity() const { return fingerprint(physical->node); }
};

bool is_broadcast(const PhysicalPtr& plan);  // The exchange or its stage.

}  // namespace firedrill
