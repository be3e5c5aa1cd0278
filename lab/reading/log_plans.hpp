#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "lab/reading/json_value.hpp"
#include "sim/record/record.hpp"

namespace firedrill::lab {

// The SQL plans of an event log. A node names the accumulator that counts its rows, and tasks add to that
// later.
class LogPlans {
 public:
  // Keeps a query's first plan and its latest.
  void add_plan(std::size_t index, sim::QueryRecord& query, sim::Instant at, const JsonValue& event);
  void add_task_counts(const JsonValue& accumulables);
  void set_driver_counts(const JsonValue& updates);
  void fill_in_rows(std::size_t index, sim::QueryRecord& query) const;

 private:
  using Counters = std::vector<std::optional<std::int64_t>>;  // For each node, parents first.
  PlanNode read_node(const JsonValue& info, Counters& counters);
  std::string kept(std::string_view text);

  std::map<std::pair<std::size_t, std::size_t>, Counters> counters_;  // By the indexes of query and plan.
  std::unordered_map<std::int64_t, std::optional<std::int64_t>> rows_;
  std::size_t kept_bytes_ = 0;
};

}  // namespace firedrill::lab
