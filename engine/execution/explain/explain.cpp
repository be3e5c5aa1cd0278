#include "engine/execution/explain/explain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/analyzer/nodes.hpp"
#include "engine/execution/cache.hpp"
#include "engine/execution/explain/operator_text.hpp"

namespace firedrill {
namespace {

// A cached plan is spelled out only where it first occurs: a chain of caches would double at each link.
using ShownCaches = std::set<std::int64_t>;

ShownNode show_query(const Query& query, ShownCaches& caches);

ShownNode shown_above(ShownNode child, const std::string& name, const std::string& arguments,
                      std::vector<std::string> details) {
  ShownNode shown{
      .name = name, .line = arguments.empty() ? name : name + ' ' + arguments, .details = std::move(details)};
  if (!arguments.empty()) shown.details.push_back("Arguments: " + arguments);
  shown.children.push_back(std::move(child));
  return shown;
}

ShownNode shown_under_heading(ShownNode plan, std::string_view heading) {
  ShownNode shown = shown_above(std::move(plan), fmt::format("== {} Plan ==", heading), "", {});
  shown.is_heading = true;
  return shown;
}

Plans subquery_plans(const PlanPtr& node) {
  Plans plans;
  for (const ExprPtr& root : node->expressions()) {
    for_each_node(root, [&](const ExprPtr& expr) {
      if (const auto* subquery = expr->as<Subquery>()) plans.push_back(subquery->plan);
    });
  }
  return plans;
}

ShownNode show_cached(const CachedRelation& relation, ShownCaches& caches) {
  const auto& entry = dynamic_cast<const CacheEntry&>(*relation.data);
  const StorageLevel& level = entry.level();
  const std::string arguments =
      fmt::format("{}, StorageLevel({}{}{}{} replicas)", listed(entry.query().current_plan()->output()),
                  level.use_disk ? "disk, " : "", level.use_memory ? "memory, " : "",
                  level.deserialized ? "deserialized, " : "", level.replication);
  ShownNode shown{.name = std::string(CachedRelation::kName),
                  .line = fmt::format("{} {}", CachedRelation::kName, arguments),
                  .details = {"Arguments: " + arguments}};
  if (caches.insert(entry.id()).second) shown.nested.push_back(show_query(entry.query(), caches));
  return shown;
}

// Spark compiles a plan only once it is settled, and only then adds the step from columns to rows.
class PhysicalShower {
 public:
  PhysicalShower(const Query& query, ShownCaches& caches) : query_(query), caches_(caches) {}

  [[nodiscard]] ShownNode show(const PhysicalPtr& plan, bool compiled) const {
    ShownNode shown = show_node(plan, compiled);
    if (shown.rows) return shown;  // A stage that is shown as its exchange.
    const auto& tallies = query_.scope().tallies;
    if (const auto tally = tallies.find(plan); tally != tallies.end()) {
      shown.rows = tally->second->total();
      if (shown.name == "ColumnarToRow") shown.children[0].rows = shown.rows;
    } else if (shown.name.ends_with("Exchange") && !shown.children.empty()) {
      shown.rows = shown.children[0].rows;
    }
    return shown;
  }

 private:
  [[nodiscard]] ShownNode show_node(const PhysicalPtr& plan, bool compiled) const {
    if (const auto* stage = plan->as<QueryStage>()) return show_stage(plan, *stage);
    // An aggregate's last step computes its items itself.
    const bool is_result = plan->is<Project>() && plan->child()->is<GroupRows>() && !plan->child()->logical;
    ShownNode shown =
        is_result ? show_grouping(plan->child()->node, plan->node->expressions()) : show_operator(plan->node);
    shown.in_codegen &= compiled;
    for (const PhysicalPtr& child : (is_result ? plan->child() : plan)->children)
      shown.children.push_back(show(child, compiled));
    for (const PlanPtr& subquery : subquery_plans(plan->node)) {
      const QueryScope::NestedQuery& nested = query_.scope().subquery(subquery);
      shown.nested.push_back(shown_above(show_query(*nested.query, caches_), "Subquery",
                                         fmt::format("subquery#{}", nested.id), {}));
    }
    if (const auto* cached = plan->as<CachedRelation>())
      shown.nested.push_back(show_cached(*cached, caches_));
    if (!compiled || !plan->is<FileScan>() || plan->as<FileScan>()->table->format != "parquet") return shown;
    shown = shown_above(std::move(shown), "ColumnarToRow", "", {counted("Input", plan->output())});
    shown.in_codegen = true;
    return shown;
  }

  [[nodiscard]] ShownNode show_stage(const PhysicalPtr& plan, const QueryStage& stage) const {
    ShownNode content{.name = "ReusedExchange", .details = {counted("Output", plan->output())}};
    if (stage.reused) {
      content.line = fmt::format("ReusedExchange {}, {}", listed(plan->output()),
                                 show_operator(stage.result->plan->node).line);
    } else {
      content = show(stage.source->is<CachedRelation>() ? stage.source : stage.result->plan, true);
    }
    if (!query_.is_adaptive()) return content;
    ShownNode shown = show_operator(plan->node);
    if (stage.is_finished()) shown.note = ", " + estimate_text(*stage.result->statistics);
    shown.children.push_back(std::move(content));
    return shown;
  }

  const Query& query_;
  ShownCaches& caches_;
};

ShownNode show_query(const Query& query, ShownCaches& caches) {
  const PhysicalShower shower(query, caches);
  ShownNode current = shower.show(query.current_plan(), query.is_final());
  number_codegen_stages(current);
  if (!query.is_adaptive()) return current;
  const std::string output = counted("Output", query.current_plan()->output());
  const bool has_started = query.is_final() || query.stage_count() > 0;
  if (query.is_final())
    current =
        shown_above(std::move(current), "ResultQueryStage", std::to_string(query.stage_count()), {output});
  if (has_started) current = shown_under_heading(std::move(current), query.is_final() ? "Final" : "Current");
  ShownNode shown = shown_above(std::move(current), "AdaptiveSparkPlan",
                                fmt::format("isFinalPlan={}", query.is_final()), {output});
  if (has_started)
    shown.children.push_back(shown_under_heading(shower.show(query.initial_plan(), false), "Initial"));
  return shown;
}

ShownNode show_physical(const Query& query) {
  ShownCaches caches;
  return show_query(query, caches);
}

ShownNode show_logical(const PlanPtr& plan, const Conf* for_estimates) {
  if (plan->is<HiddenKeys>() || plan->is<Renewed>()) return show_logical(plan->child(), for_estimates);
  ShownCaches caches;
  ShownNode shown = plan->is<CachedRelation>() ? show_cached(*plan->as<CachedRelation>(), caches)
                                               : ShownNode{.line = logical_line(plan)};
  if (for_estimates != nullptr) shown.line += ", " + estimate_text(estimate(plan, *for_estimates));
  for (const PlanPtr& subquery : subquery_plans(plan))
    shown.nested.push_back(show_logical(subquery, for_estimates));
  for (const PlanPtr& child : plan->children()) shown.children.push_back(show_logical(child, for_estimates));
  return shown;
}

std::string schema_line(const PlanPtr& plan) {
  std::vector<std::string> fields;
  for (const ExprPtr& column : plan->output())
    fields.push_back(name_of(column) + ": " + column->type.simple_name());
  return fmt::format("{}", fmt::join(fields, ", "));
}

std::string physical_section(const std::string& body) { return "== Physical Plan ==\n" + body; }

PlanNode plan_node(const ShownNode& shown) {
  if (shown.is_heading) return plan_node(shown.children[0]);
  PlanNode node{.name = shown.name, .text = shown.line, .rows = shown.rows};
  for (const ShownNode& child : shown.children) {
    node.children.push_back(plan_node(child));
    if (child.is_heading) break;
  }
  for (const ShownNode& nested : shown.nested) node.children.push_back(plan_node(nested));
  return node;
}

}  // namespace

std::string explain_text(const PlanPtr& analyzed, const Query& query, ExplainMode mode) {
  const ShownNode physical = show_physical(query);
  if (mode == ExplainMode::Formatted) return physical_section(formatted_text(physical));
  const std::string simple = physical_section(tree_text(physical));
  if (mode == ExplainMode::Simple) return simple + '\n';
  const Conf* for_estimates = mode == ExplainMode::Cost ? &query.scope().conf() : nullptr;
  const std::string last_two =
      fmt::format("== Optimized Logical Plan ==\n{}\n{}",
                  tree_text(show_logical(query.optimized_plan(), for_estimates)), simple);
  if (mode == ExplainMode::Cost) return last_two + '\n';
  // Each step of a program is analysed as it is made, so there is no unresolved plan to show.
  return fmt::format("== Parsed Logical Plan ==\n{0}\n== Analyzed Logical Plan ==\n{1}\n{0}\n{2}",
                     tree_text(show_logical(analyzed, nullptr)), schema_line(analyzed), last_two);
}

PlanDescription describe(const Query& query) {
  const ShownNode shown = show_physical(query);
  return {physical_section(tree_text(shown)), plan_node(shown)};
}

}  // namespace firedrill
