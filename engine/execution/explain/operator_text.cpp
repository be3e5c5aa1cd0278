#include "engine/execution/explain/operator_text.hpp"

#include <array>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/analyzer/nodes.hpp"
#include "engine/expr/display.hpp"
#include "engine/expr/python_function.hpp"
#include "engine/values/number_text.hpp"

namespace firedrill {
namespace {

std::string python_operator_name(PythonFunction::Kind kind) {
  static constexpr std::array kNames{"BatchEvalPython",       "ArrowEvalPython", "ArrowAggregatePython",
                                     "FlatMapGroupsInPandas", "MapInPandas",     "PythonRDD"};
  return kNames[std::to_underlying(kind)];
}

std::string unbracketed(const Exprs& exprs) {
  const std::string text = listed(exprs);
  return text.substr(1, text.size() - 2);
}

std::string exchange_arguments(const Exchange& exchange) {
  static constexpr std::array kCauses{"ENSURE_REQUIREMENTS", "REPARTITION_BY_COL", "REPARTITION_BY_NUM",
                                      "REBALANCE_PARTITIONS_BY_NONE", "REBALANCE_PARTITIONS_BY_COL"};
  std::string partitioning = "SinglePartition";
  if (exchange.kind == ShuffleWrite::Kind::RoundRobin) {
    partitioning = fmt::format("RoundRobinPartitioning({})", exchange.partitions);
  } else if (exchange.kind != ShuffleWrite::Kind::Single) {
    partitioning =
        fmt::format("{}partitioning({}, {})", exchange.kind == ShuffleWrite::Kind::Hash ? "hash" : "range",
                    unbracketed(exchange.keys), exchange.partitions);
  }
  return fmt::format("{}, {}", partitioning, kCauses[std::to_underlying(exchange.cause)]);
}

std::string read_arguments(const AdaptiveRead& read) {
  if (read.local) return "local";
  if (read.skewed) return read.coalesced ? "coalesced and skewed" : "skewed";
  return read.coalesced ? "coalesced" : "";
}

std::string expand_arguments(const Expand& expand) {
  std::vector<std::string> rows;
  const auto width = std::ssize(expand.columns);
  for (auto row = expand.projections.begin(); row != expand.projections.end(); row += width)
    rows.push_back(listed({row, row + width}));
  return fmt::format("[{}], {}", fmt::join(rows, ", "), listed(expand.columns));
}

std::string limit_arguments(const Limit& limit) {
  return limit.global ? fmt::format("{}, {}", limit.count ? *limit.count + limit.offset : -1, limit.offset)
                      : std::to_string(limit.count.value_or(-1));
}

// For the nodes that are written alike in logical and physical plans.
std::string shared_arguments(const PlanPtr& node) {
  if (const auto* project = node->as<Project>()) return listed(project->items);
  if (const auto* filter = node->as<Filter>()) return plan_text(filter->condition);
  if (const auto* limit = node->as<Limit>()) return limit_arguments(*limit);
  if (const auto* expand = node->as<Expand>()) return expand_arguments(*expand);
  if (const auto* python = node->as<EvalPython>()) return listed(python->calls);
  if (const auto* window = node->as<Window>())
    return fmt::format("{}, {}, {}", listed(window->functions), listed(window->partition_by),
                       listed(window->order_by));
  if (const auto* limit = node->as<WindowGroupLimit>()) {
    return fmt::format("{}, {}, {}, {}, {}", listed(limit->partition_by), listed(limit->order_by),
                       plan_text(limit->rank), limit->limit, limit->partial ? "Partial" : "Final");
  }
  if (const auto* generate = node->as<Generate>()) {
    return fmt::format("{}, {}, {}, {}", plan_text(generate->generator), listed(generate->kept),
                       generate->generator->as<GeneratorCall>()->outer, listed(generate->columns));
  }
  if (const auto* sample = node->as<Sample>())
    return fmt::format("{}, {}, {}, {}", double_text(sample->lower), double_text(sample->upper),
                       sample->with_replacement, sample->seed);
  if (const auto* map = node->as<MapInPython>()) {
    return fmt::format("{}{}({}), {}", map->keys.empty() ? "" : listed(map->keys) + ", ", map->function->name,
                       unbracketed(map->arguments), listed(map->columns));
  }
  if (const auto* write = node->as<WriteFiles>())
    return fmt::format("{}, {}", write->job->path, write->job->format);
  if (const auto* range = node->as<Range>()) {
    return fmt::format("({}, {}, step={}{})", range->start, range->end, range->step,
                       range->slices ? fmt::format(", splits={}", *range->slices) : "");
  }
  return node->children().empty() ? listed(node->output()) : "";
}

std::string physical_arguments(const PlanPtr& node) {
  if (const auto* exchange = node->as<Exchange>()) return exchange_arguments(*exchange);
  if (const auto* read = node->as<AdaptiveRead>()) return read_arguments(*read);
  if (const auto* stage = node->as<QueryStage>()) return std::to_string(stage->id);
  if (const auto* sort = node->as<Sort>()) return fmt::format("{}, {}, 0", listed(sort->keys), sort->global);
  if (const auto* coalesce = node->as<Coalesce>()) return std::to_string(coalesce->partitions);
  if (const auto* take = node->as<CollectLimit>())
    return take->limit.offset > 0 ? limit_arguments(take->limit)
                                  : std::to_string(take->limit.count.value_or(-1));
  if (const auto* top = node->as<TakeOrdered>()) {
    return fmt::format("(limit={}, {}orderBy={}, output={})",
                       top->limit.count.value_or(0) + top->limit.offset,
                       top->limit.offset > 0 ? fmt::format("offset={}, ", top->limit.offset) : "",
                       listed(top->keys, ","), listed(node->output(), ","));
  }
  if (const auto* broadcast = node->as<BroadcastExchange>()) {
    if (broadcast->keys.empty()) return "IdentityBroadcastMode";
    return fmt::format("HashedRelationBroadcastMode(List({}),{})", unbracketed(broadcast->keys),
                       broadcast->null_aware);
  }
  if (const auto* local = node->as<LocalScan>(); local != nullptr && local->rows.rows == 0)
    return "<empty>, " + listed(local->columns);
  if (node->is<ExistingRows>()) return listed(node->output(), ",");
  return shared_arguments(node);
}

std::string repartition_line(const Repartition& repartition) {
  const std::string count = repartition.partitions ? std::to_string(*repartition.partitions) : "";
  if (repartition.keys.empty() && repartition.kind != Repartition::Kind::Rebalance)
    return fmt::format("Repartition {}, {}", count, repartition.kind != Repartition::Kind::Coalesce);
  return fmt::format(
      "{} {}{}{}",
      repartition.kind == Repartition::Kind::Rebalance ? "RebalancePartitions" : "RepartitionByExpression",
      listed(repartition.keys), count.empty() ? "" : ", ", count);
}

std::string joined_with_space(const std::string& name, const std::string& arguments) {
  return arguments.empty() ? name : name + ' ' + arguments;
}

}  // namespace

std::string operator_name(const PlanPtr& node) {
  static constexpr std::array kJoins{"BroadcastHashJoin", "ShuffledHashJoin", "SortMergeJoin",
                                     "BroadcastNestedLoopJoin", "CartesianProduct"};
  static constexpr std::array kGroupings{"HashAggregate", "ObjectHashAggregate", "SortAggregate"};
  if (const auto* scan = node->as<FileScan>())
    return joined_with_space("Scan " + scan->table->format, scan->table->name);
  if (const auto* join = node->as<JoinRows>())
    return std::string(kJoins[std::to_underlying(join->algorithm)]) + (join->skewed ? "(skew=true)" : "");
  if (const auto* group = node->as<GroupRows>()) {
    const bool in_python = !group->calls.empty() && group->calls[0]->is<PythonCall>();
    return in_python ? python_operator_name(PythonFunction::Kind::GroupedAggregate)
                     : kGroupings[std::to_underlying(group->strategy)];
  }
  if (const auto* limit = node->as<Limit>()) return limit->global ? "GlobalLimit" : "LocalLimit";
  if (const auto* python = node->as<EvalPython>())
    return python_operator_name(without_alias(python->calls[0])->as<PythonCall>()->function->kind);
  if (const auto* map = node->as<MapInPython>()) return python_operator_name(map->function->kind);
  if (const auto* stage = node->as<QueryStage>()) {
    if (stage->source->is<CachedRelation>()) return "TableCacheQueryStage";
    return stage->exchange() != nullptr ? "ShuffleQueryStage" : "BroadcastQueryStage";
  }
  if (node->is<ExistingRows>()) return "Scan ExistingRDD";
  if (node->is<CachedRelation>()) return std::string(CacheScan::kName);
  if (node->is<UnionRows>()) return std::string(Union::kName);
  if (node->is<TopK>()) return std::string(TakeOrdered::kName);
  if (node->is<BroadcastRead>()) return std::string(BroadcastExchange::kName);
  return std::string(node->is<ShuffleRead>() || node->is<ShuffleWrite>() ? Exchange::kName : node->name());
}

std::string logical_line(const PlanPtr& node) {
  static constexpr std::array kHints{"", "broadcast", "merge", "shuffle_hash", "shuffle_replicate_nl"};
  const auto hint_text = [](std::string_view label, JoinHint hint) {
    return hint == JoinHint::None ? ""
                                  : fmt::format("{}(strategy={})", label, kHints[std::to_underlying(hint)]);
  };
  if (const auto* files = node->as<FileRelation>())
    return fmt::format("Relation {}{} {}", files->table->name, listed(files->columns, ","),
                       files->table->format);
  if (const auto* aggregate = node->as<Aggregate>())
    return fmt::format("Aggregate {}{}", aggregate->keys.empty() ? "" : listed(aggregate->keys) + ", ",
                       listed(aggregate->items));
  if (const auto* join = node->as<Join>()) {
    return fmt::format(
        "Join {}{}{}{}", join_type_name(join->type), join->condition ? ", " + plan_text(join->condition) : "",
        hint_text(", leftHint=", join->left_hint), hint_text(", rightHint=", join->right_hint));
  }
  if (const auto* named = node->as<SubqueryAlias>())
    return fmt::format("SubqueryAlias {}", fmt::join(named->qualifier, "."));
  if (const auto* unique = node->as<Deduplicate>()) return "Deduplicate " + listed(unique->keys);
  if (const auto* comparison = node->as<RowComparison>())
    return fmt::format("{} {}", comparison->intersect ? "Intersect" : "Except", comparison->all);
  if (const auto* hinted = node->as<Hinted>()) return "ResolvedHint" + hint_text(" ", hinted->hint);
  if (const auto* sort = node->as<Sort>())
    return fmt::format("Sort {}, {}", listed(sort->keys), sort->global);
  if (const auto* repartition = node->as<Repartition>()) return repartition_line(*repartition);
  return joined_with_space(node->children().empty() ? std::string(node->name()) : operator_name(node),
                           shared_arguments(node));
}

ShownNode show_operator(const PlanPtr& node) {
  if (const auto* scan = node->as<FileScan>()) return show_file_scan(*scan);
  if (node->is<JoinRows>()) return show_join(node);
  if (node->is<GroupRows>()) return show_grouping(node, node->output());
  const std::string arguments = physical_arguments(node);
  ShownNode shown{.name = operator_name(node)};
  shown.line = node->is<TakeOrdered>() || node->is<ExistingRows>() ? shown.name + arguments
                                                                   : joined_with_space(shown.name, arguments);
  shown.in_codegen = node->is<Project>() || node->is<Filter>() || node->is<Sort>() || node->is<Limit>() ||
                     node->is<Range>() || node->is<Expand>() || node->is<Generate>() || node->is<Sample>() ||
                     node->is<ExistingRows>();
  if (node->children().empty() || node->is<Project>())
    shown.details.push_back(counted("Output", node->is<Project>() ? node->expressions() : node->output()));
  if (node->children().size() == 1) shown.details.push_back(counted("Input", node->child()->output()));
  if (!node->is<Project>() && !arguments.empty())
    shown.details.push_back((node->is<Filter>() ? "Condition : " : "Arguments: ") + arguments);
  return shown;
}

std::string estimate_text(const Statistics& statistics) {
  constexpr double kLargestWithUnit = 0x1p63;
  const std::string size = statistics.bytes < kLargestWithUnit
                               ? spark_size_text(Bytes{std::llround(statistics.bytes)})
                           : statistics.bytes == kLargestWithUnit ? "8.0 EiB"
                                                                  : fmt::format("{:.2E} B", statistics.bytes);
  if (!statistics.rows) return fmt::format("Statistics(sizeInBytes={})", size);
  std::string rows = std::to_string(*statistics.rows);
  if (rows.size() > 3) {
    rows = fmt::format("{:.2E}", static_cast<double>(*statistics.rows));
    if (rows[rows.size() - 2] == '0') rows.erase(rows.size() - 2, 1);
  }
  return fmt::format("Statistics(sizeInBytes={}, rowCount={})", size, rows);
}

}  // namespace firedrill
