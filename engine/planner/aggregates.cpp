#include "engine/planner/aggregates.hpp"

#include <algorithm>

#include "engine/expr/aggregate_function.hpp"
#include "engine/expr/build.hpp"
#include "engine/planner/joins.hpp"

namespace firedrill {
namespace {

using GroupMode = GroupRows::Mode;

// One function on its way through the steps.
struct StagedCall {
  ExprPtr call;
  ExprPtr result;
  std::optional<Exprs> buffers;  // From the step before, once it has been through one.
};

GroupRows::Strategy strategy_for(const std::vector<StagedCall>& calls, const Conf& conf) {
  bool fixed_width = true;
  bool keeps_objects = false;
  for (const StagedCall& staged : calls) {
    const AggregateFunction& function = *staged.call->as<AggregateCall>()->function;
    keeps_objects |= function.keeps_objects;
    const Schema& buffers =
        function.spark_buffer_schema.empty() ? function.buffer_schema : function.spark_buffer_schema;
    for (const Field& buffer : buffers) fixed_width &= !buffer.type.is_bytes() && !buffer.type.is_nested();
  }
  if (keeps_objects && conf.flag("spark.sql.execution.useObjectHashAggregateExec"))
    return GroupRows::Strategy::ObjectHash;
  return fixed_width && !keeps_objects ? GroupRows::Strategy::Hash : GroupRows::Strategy::Sort;
}

enum class GroupStep { WithinTask, AfterShuffle, Last };

PhysicalPtr add_group_step(const PhysicalPtr& input, Exprs keys, std::vector<StagedCall>& calls,
                           GroupStep step, const Conf& conf) {
  GroupRows group{.strategy = strategy_for(calls, conf),
                  .keys = std::move(keys),
                  .after_shuffle = step != GroupStep::WithinTask};
  for (StagedCall& staged : calls) {
    GroupRows::Function function{staged.buffers ? GroupMode::PartialMerge : GroupMode::Partial};
    for (const ExprPtr& buffer : staged.buffers.value_or(Exprs{}))
      function.input_buffers.push_back(id_of(buffer));
    if (step == GroupStep::Last) {
      function.mode = GroupMode::Final;
      group.results.push_back(staged.result);
    } else {
      staged.buffers = new_attributes(staged.call->as<AggregateCall>()->function->buffer_schema);
      group.results.append_range(*staged.buffers);
    }
    group.calls.push_back(staged.call);
    group.functions.push_back(std::move(function));
  }
  return make_physical(std::move(group), {input});
}

ExprPtr normalized_named(const ExprPtr& named) {
  const ExprPtr normal = normalized_key(without_alias(named));
  return normal == without_alias(named) ? named : alias(normal, name_of(named), id_of(named));
}

// A Python function has no partial form: it gets each group whole.
PhysicalPtr plan_python_aggregate(const Exprs& keys, const Exprs& named_calls, const PhysicalPtr& input) {
  GroupRows group{.strategy = GroupRows::Strategy::Sort,
                  .keys = keys,
                  .results = attributes_of(named_calls),
                  .after_shuffle = true};
  for (const ExprPtr& named : named_calls) {
    if (!without_alias(named)->is<PythonCall>()) {
      fail_analysis(
          "INVALID_PANDAS_UDF_PLACEMENT",
          "A group aggregate pandas UDF cannot share an aggregation with other aggregate functions.");
    }
    group.calls.push_back(without_alias(named));
    group.functions.push_back({GroupMode::Complete});
  }
  return make_physical(std::move(group), {input});
}

PhysicalPtr plan_group_steps(const Exprs& keys, const Exprs& named_calls, PhysicalPtr plan,
                             const Conf& conf) {
  std::vector<StagedCall> calls;
  std::vector<StagedCall> distinct_calls;
  for (const ExprPtr& named : named_calls) {
    const ExprPtr& call = without_alias(named);
    (is_distinct_call(call) ? distinct_calls : calls).push_back({call, attribute_of(named)});
  }
  Exprs first_keys = keys;
  if (!distinct_calls.empty()) {
    // The arguments become further keys, so each value is left once in its group.
    NamedExprs arguments;
    for (StagedCall& staged : distinct_calls) {
      Exprs children = staged.call->children;
      for (ExprPtr& child : children) {
        if (!is_constant(child)) child = arguments.add(normalized_key(child));
      }
      staged.call = with_children(staged.call, std::move(children));
    }
    const ColumnIds grouped = ids_of(keys);
    for (const ExprPtr& argument : arguments.named()) {
      if (!grouped.contains(id_of(argument))) first_keys.push_back(argument);
    }
  }
  plan = add_group_step(plan, first_keys, calls, GroupStep::WithinTask, conf);
  if (!distinct_calls.empty()) {
    plan = add_group_step(plan, attributes_of(first_keys), calls, GroupStep::AfterShuffle, conf);
    calls.append_range(distinct_calls);
    plan = add_group_step(plan, attributes_of(keys), calls, GroupStep::WithinTask, conf);
  }
  return add_group_step(plan, attributes_of(keys), calls, GroupStep::Last, conf);
}

}  // namespace

PhysicalPtr plan_aggregate(const Aggregate& aggregate, const PhysicalPtr& input, const Conf& conf) {
  const NamedExprs keys = grouping_keys(aggregate);
  const NamedExprs calls = aggregate_calls(aggregate);
  Exprs normal_keys = keys.named();
  std::ranges::transform(normal_keys, normal_keys.begin(), normalized_named);
  const bool in_python = std::ranges::any_of(
      calls.named(), [](const ExprPtr& named) { return without_alias(named)->is<PythonCall>(); });
  const PhysicalPtr grouped = in_python ? plan_python_aggregate(normal_keys, calls.named(), input)
                                        : plan_group_steps(normal_keys, calls.named(), input, conf);
  Exprs items = rewrite_items(aggregate, [&](const ExprPtr& expr) {
    const ExprPtr result = calls.find(expr);
    return result ? result : keys.find(expr);
  });
  return make_physical(Project{std::move(items)}, {grouped});
}

}  // namespace firedrill
