#pragma once

#include <string>

#include "engine/execution/explain/shown_node.hpp"
#include "engine/planner/nodes.hpp"

// The words that Spark uses for each node.
namespace firedrill {

std::string operator_name(const PlanPtr& node);  // Of a physical node: "Scan parquet", "SortMergeJoin".
std::string logical_line(const PlanPtr& node);

ShownNode show_operator(const PlanPtr& node);  // Without its children, as are the others.
ShownNode show_file_scan(const FileScan& scan);
ShownNode show_join(const PlanPtr& node);
ShownNode show_grouping(const PlanPtr& node, const Exprs& results);

std::string estimate_text(const Statistics& statistics);

}  // namespace firedrill
