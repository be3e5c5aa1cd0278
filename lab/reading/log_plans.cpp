#include "lab/reading/log_plans.hpp"

#include <algorithm>

#include "engine/rows/full_size.hpp"

namespace firedrill::lab {
namespace {

bool counts_rows(std::string_view metric) {
  return metric == "number of output rows" || metric == "shuffle records written";
}

}  // namespace

// Some logs are nearly all plans. Past a budget, only the start of each text is kept.
std::string LogPlans::kept(std::string_view text) {
  constexpr std::size_t kBudget = std::size_t{128} << 20;
  constexpr std::size_t kStart = 120;
  if (kept_bytes_ > kBudget && text.size() > kStart) return std::string(text.substr(0, kStart)) + "...";
  kept_bytes_ += text.size();
  return std::string(text);
}

PlanNode LogPlans::read_node(const JsonValue& info, Counters& counters) {
  counters.emplace_back();
  for (const JsonValue& metric : info["metrics"].items()) {
    if (counts_rows(metric["name"].view()))
      counters.back() = rows_.try_emplace(metric["accumulatorId"].integer()).first->first;
  }
  PlanNode node{.name = info["nodeName"].text(), .text = kept(info["simpleString"].view())};
  for (const JsonValue& child : info["children"].items()) node.children.push_back(read_node(child, counters));
  return node;
}

void LogPlans::add_plan(std::size_t index, sim::QueryRecord& query, sim::Instant at, const JsonValue& event) {
  if (query.plans.size() == 2) query.plans.pop_back();
  Counters& counters = counters_[{index, query.plans.size()}];
  counters.clear();
  query.plans.push_back(
      {at, {kept(event["physicalPlanDescription"].view()), read_node(event["sparkPlanInfo"], counters)}});
}

void LogPlans::add_task_counts(const JsonValue& accumulables) {
  // By name, since adaptive execution may start a stage before it announces the plan that the stage is in.
  for (const JsonValue& entry : accumulables.items()) {
    if (!counts_rows(entry["Name"].view())) continue;
    std::optional<std::int64_t>& rows = rows_[entry["ID"].integer()];
    rows = capped(Int128{rows.value_or(0)} +
                  std::max<std::int64_t>(0, entry["Update"].integer_if_any().value_or(0)));
  }
}

void LogPlans::set_driver_counts(const JsonValue& updates) {
  for (const JsonValue& update : updates.items()) {
    const std::vector<JsonValue> pair = update.items();
    if (pair.size() != 2) update.reject("a list of pairs");
    if (const auto known = rows_.find(pair[0].integer()); known != rows_.end())
      known->second = pair[1].count();
  }
}

void LogPlans::fill_in_rows(std::size_t index, sim::QueryRecord& query) const {
  for (std::size_t plan = 0; plan < query.plans.size(); ++plan) {
    auto counter = counters_.at({index, plan}).begin();
    const auto fill = [&](const auto& self, PlanNode& node) -> void {
      if (const std::optional<std::int64_t> id = *counter++) node.rows = rows_.at(*id);
      for (PlanNode& child : node.children) self(self, child);
    };
    fill(fill, query.plans[plan].description.root);
  }
}

}  // namespace firedrill::lab
