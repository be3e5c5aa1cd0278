#include "engine/planner/planner.hpp"

#include <algorithm>

#include "engine/expr/build.hpp"
#include "engine/planner/aggregates.hpp"
#include "engine/planner/dynamic_pruning.hpp"
#include "engine/planner/file_scan.hpp"
#include "engine/planner/joins.hpp"
#include "engine/planner/nodes.hpp"
#include "engine/planner/requirements.hpp"

namespace firedrill {
namespace {

bool hands_on_unchanged(const Exprs& items, const Exprs& input) {
  return std::ranges::equal(items, input, [](const ExprPtr& item, const ExprPtr& column) {
    return item->is<Attribute>() && id_of(item) == id_of(column);
  });
}

PhysicalPtr projecting(const Exprs& items, const PhysicalPtr& input) {
  return hands_on_unchanged(items, input->output()) ? input : make_physical(Project{items}, {input});
}

PhysicalPtr plan_cache_scan(const CachedRelation& relation, ColumnIds needed, const ExprPtr& condition) {
  if (condition) needed.merge(references(condition));
  CachedRelation scan{.data = relation.data};
  for (std::size_t index = 0; index < relation.columns.size(); ++index) {
    if (!needed.contains(id_of(relation.columns[index]))) continue;
    scan.columns.push_back(relation.columns[index]);
    scan.fields.push_back(relation.fields[index]);
  }
  const PhysicalPtr plan = make_physical(std::move(scan));
  return condition ? make_physical(Filter{condition}, {plan}) : plan;
}

// A relation, with the Filter and the Project right above it. Null for any other plan.
PhysicalPtr plan_scan(const PlanPtr& plan) {
  const auto* project = plan->as<Project>();
  const PlanPtr& filtered = project != nullptr ? plan->child() : plan;
  const ExprPtr condition = filtered->is<Filter>() ? filtered->as<Filter>()->condition : nullptr;
  const PlanPtr& source = condition ? filtered->child() : filtered;
  const Exprs& items = project != nullptr ? project->items : plan->output();
  if (const auto* files = source->as<FileRelation>())
    return projecting(items, plan_file_scan(*files, references(items), condition));
  if (const auto* cached = source->as<CachedRelation>())
    return projecting(items, plan_cache_scan(*cached, references(items), condition));
  return nullptr;
}

// Spark shuffles a grouped Python function's keys beside its arguments, even those that are arguments too.
PlanPtr with_key_copies(const PlanPtr& plan) {
  const auto* map = plan->as<MapInPython>();
  if (map == nullptr || map->keys.empty()) return plan;
  Exprs items = plan->child()->output();
  const ColumnIds arguments = references(map->arguments);
  for (const ExprPtr& key : map->keys) {
    if (key->is<Attribute>() && arguments.contains(id_of(key))) items.push_back(alias(key, name_of(key)));
  }
  return with_children(plan, {make_plan(Project{std::move(items)}, plan->children())});
}

Exchange exchange_for(const Repartition& repartition, const Conf& conf) {
  using enum Exchange::Cause;
  const bool keyed = !repartition.keys.empty();
  Exchange exchange{ShuffleWrite::Kind::RoundRobin,
                    repartition.partitions.value_or(shuffle_partitions(conf))};
  if (exchange.partitions == 1) {
    exchange.kind = ShuffleWrite::Kind::Single;
  } else if (keyed) {
    exchange.kind =
        repartition.kind == Repartition::Kind::Range ? ShuffleWrite::Kind::Range : ShuffleWrite::Kind::Hash;
    exchange.keys = repartition.keys;
  }
  if (repartition.kind == Repartition::Kind::Rebalance) {
    exchange.cause = keyed ? RebalanceByColumn : RebalanceByNone;
  } else if (repartition.partitions) {
    exchange.cause = RepartitionByNumber;
  } else {
    exchange.cause = keyed ? RepartitionByColumn : RebalanceByNone;
  }
  return exchange;
}

class OperatorChooser {
 public:
  OperatorChooser(const PlanPtr& root, const PlanningContext& context)
      : root_(root), context_(context), conf_(context.conf), estimator_(context.conf) {}

  PhysicalPtr plan(const PlanPtr& logical) {
    PhysicalPtr chosen = plan_scan(logical);
    if (!chosen) chosen = logical->children().empty() ? plan_leaf(logical) : plan_operator(logical);
    return with_logical(chosen, logical);
  }

 private:
  [[nodiscard]] PhysicalPtr plan_leaf(const PlanPtr& logical) const {
    if (const auto* started = logical->as<StartedPlan>()) return started->physical;
    if (const auto* local = logical->as<LocalRelation>())
      return make_physical(LocalScan{local->columns, local->rows});
    if (const auto* range = logical->as<Range>(); range != nullptr && !range->slices) {
      Range sliced = *range;
      sliced.slices = context_.leaf_parallelism();
      return make_physical(std::move(sliced));
    }
    return with_layout(logical, {});
  }

  PhysicalPtr plan_top_k(const Limit& limit, const PlanPtr& input) {
    const auto* project = input->as<Project>();
    const PlanPtr& sorted = project != nullptr ? input->child() : input;
    const auto* sort = sorted->as<Sort>();
    if (sort == nullptr || !sort->global || !limit.count ||
        *limit.count + limit.offset >= conf_.integer("spark.sql.execution.topKSortFallbackThreshold")) {
      return nullptr;
    }
    return make_physical(
        TakeOrdered{sort->keys, limit, project != nullptr ? project->items : input->output()},
        {plan(sorted->child())});
  }

  PhysicalPtr plan_global_limit(const PlanPtr& logical) {
    const Limit& limit = *logical->as<Limit>();
    if (PhysicalPtr top = plan_top_k(limit, logical->child())) return top;
    PhysicalPtr input = plan(logical->child());
    if (logical == root_) return make_physical(CollectLimit{limit}, {input});
    if (limit.count && !is_limited_per_task(logical->child()))
      input = make_physical(Limit{.count = *limit.count + limit.offset, .global = false}, {input});
    return make_physical(limit, {input});
  }

  static bool is_limited_per_task(const PlanPtr& plan) {
    return plan->is<Limit>() && !plan->as<Limit>()->global;
  }

  PhysicalPtr plan_operator(const PlanPtr& logical) {
    if (logical->is<Limit>() && logical->as<Limit>()->global) return plan_global_limit(logical);
    PhysicalPlans inputs;
    for (const PlanPtr& child : logical->children()) inputs.push_back(plan(child));
    if (const auto* aggregate = logical->as<Aggregate>()) return plan_aggregate(*aggregate, inputs[0], conf_);
    if (logical->is<Join>()) return make_physical(select_join(logical, estimator_, conf_), inputs);
    if (logical->is<Union>())
      return make_physical(UnionRows{conf_.flag("spark.sql.unionOutputPartitioning")}, inputs);
    if (const auto* repartition = logical->as<Repartition>()) {
      if (repartition->kind != Repartition::Kind::Coalesce)
        return make_physical(exchange_for(*repartition, conf_), inputs);
      return make_physical(Coalesce{repartition->partitions.value_or(1)}, inputs);
    }
    if (const auto* limit = logical->as<WindowGroupLimit>();
        limit != nullptr && !limit->partial && !inputs[0]->is<WindowGroupLimit>()) {
      WindowGroupLimit partial = *limit;
      partial.partial = true;
      inputs = {make_physical(std::move(partial), inputs)};
    }
    PlanPtr node = with_children(logical, nodes_of(inputs));
    return with_layout(std::move(node), std::move(inputs));
  }

  const PlanPtr& root_;
  const PlanningContext& context_;
  const Conf& conf_;
  Estimator estimator_;
};

}  // namespace

int PlanningContext::leaf_parallelism() const {
  constexpr std::string_view kKey = "spark.sql.leafNodeDefaultParallelism";
  return conf.has(kKey) ? static_cast<int>(conf.integer(kKey)) : default_parallelism();
}

PlanPtr prepare_for_planning(const PlanPtr& optimized, const Conf& conf) {
  return rewrite_up(optimized, [&](const PlanPtr& plan) {
    return plan->children().empty() ? plan->rebuilt({}, {})
                                    : with_key_copies(expand_distinct_aggregates(plan, conf));
  });
}

PhysicalPtr choose_operators(const PlanPtr& prepared, const PlanningContext& context) {
  return with_dynamic_pruning(OperatorChooser(prepared, context).plan(prepared), context.conf);
}

}  // namespace firedrill
