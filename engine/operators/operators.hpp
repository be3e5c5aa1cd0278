#pragma once

#include <utility>

#include "engine/operators/operator.hpp"

// The operator for each kind of node. `plan` is the plan whose root is `node`, and outlives the operator.
namespace firedrill {

// source/
OperatorPtr open_node(const Range& node, const PlanPtr& plan, const TaskScope& scope);
OperatorPtr open_node(const LocalScan& node, const PlanPtr& plan, const TaskScope& scope);
OperatorPtr open_node(const ExistingRows& node, const PlanPtr& plan, const TaskScope& scope);
OperatorPtr open_node(const FileScan& node, const PlanPtr& plan, const TaskScope& scope);
OperatorPtr open_node(const CacheScan& node, const PlanPtr& plan, const TaskScope& scope);
// As a file scan of which no more than `limit` rows are wanted.
OperatorPtr open_file_scan(const FileScan& node, const TaskScope& scope, std::optional<std::int64_t> limit);

// stream/
OperatorPtr open_node(const Project& node, const PlanPtr& plan, const TaskScope& scope);
OperatorPtr open_node(const Filter& node, const PlanPtr& plan, const TaskScope& scope);
OperatorPtr open_node(const Limit& node, const PlanPtr& plan, const TaskScope& scope);
OperatorPtr open_node(const Sample& node, const PlanPtr& plan, const TaskScope& scope);
OperatorPtr open_node(const Expand& node, const PlanPtr& plan, const TaskScope& scope);
OperatorPtr open_node(const Generate& node, const PlanPtr& plan, const TaskScope& scope);
OperatorPtr open_node(const UnionRows& node, const PlanPtr& plan, const TaskScope& scope);
OperatorPtr open_node(const Coalesce& node, const PlanPtr& plan, const TaskScope& scope);
OperatorPtr project_rows(OperatorPtr input, const PlanPtr& project, const TaskScope& scope);
// The partitions [begin, end) of a plan, one after another.
OperatorPtr open_partitions(const PlanPtr& plan, int begin, int end, const TaskScope& scope);

// sort/
OperatorPtr open_node(const Sort& node, const PlanPtr& plan, const TaskScope& scope);
OperatorPtr open_node(const TopK& node, const PlanPtr& plan, const TaskScope& scope);

// shuffle/
OperatorPtr open_node(const ShuffleRead& node, const PlanPtr& plan, const TaskScope& scope);
std::shared_ptr<const MapOutput> write_shuffle(const ShuffleWrite& node, const PlanPtr& plan,
                                               const TaskScope& scope);

// aggregate/
OperatorPtr open_node(const GroupRows& node, const PlanPtr& plan, const TaskScope& scope);

// join/
OperatorPtr open_node(const JoinRows& node, const PlanPtr& plan, const TaskScope& scope);
int join_partition_count(const JoinRows& node, const PlanPtr& plan);

// window/
OperatorPtr open_node(const Window& node, const PlanPtr& plan, const TaskScope& scope);
OperatorPtr open_node(const WindowGroupLimit& node, const PlanPtr& plan, const TaskScope& scope);

// python/
OperatorPtr open_node(const EvalPython& node, const PlanPtr& plan, const TaskScope& scope);
OperatorPtr open_node(const MapInPython& node, const PlanPtr& plan, const TaskScope& scope);
OperatorPtr open_python_aggregate(const GroupRows& node, const PlanPtr& plan, const TaskScope& scope);

// Slice `index` of `slices` over `count` items, as Spark cuts them: [begin, end).
inline std::pair<std::int64_t, std::int64_t> even_slice(std::int64_t count, int slices, int index) {
  return {mul_div(count, index, slices), mul_div(count, index + 1, slices)};
}

}  // namespace firedrill
