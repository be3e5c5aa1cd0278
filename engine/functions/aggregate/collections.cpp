#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "engine/column/builder.hpp"
#include "engine/expr/build.hpp"
#include "engine/expr/display.hpp"
#include "engine/expr/traverse.hpp"
#include "engine/functions/aggregate/jvm_order.hpp"
#include "engine/rows/sort_rows.hpp"

namespace firedrill::aggregates {
namespace {

ExprPtr bind_collect(CallSite& site, bool distinct) {
  site.expect_count(1);
  site.ignore_nulls.reset();
  if (!distinct) site.name = "collect_list";
  if (distinct && site.type(0).contains(Map)) {
    site.mismatch("UNSUPPORTED_INPUT_TYPE", R"(The input of `collect_set` can't be "MAP" type data.)");
  }
  const DataType result = DataType::array(site.type(0), false);
  const auto finish = [=](const GroupLists& lists) {
    return (distinct ? in_hash_set_order(lists) : lists).as_arrays(0, result);
  };
  Definition definition =
      define_collector(result, {.entry = {{"value", site.type(0)}}, .distinct = distinct, .finish = finish});
  definition.nullable = false;
  return bind_aggregate(site, std::move(definition));
}

Column join_texts(const GroupLists& lists, std::string_view delimiter) {
  const Column& texts = lists.entries.columns[0];
  ColumnBuilder joined(texts.type(), lists.size());
  for (std::int64_t group = 0; group < lists.size(); ++group) {
    for (RowIndex row = lists.starts[group]; row < lists.starts[group + 1]; ++row) {
      if (row > lists.starts[group]) joined.append_bytes(delimiter);
      joined.append_bytes(texts.text(row));
    }
    lists.starts[group] == lists.starts[group + 1] ? joined.append_null() : joined.end_string();
  }
  return joined.finish();
}

std::string within_group_text(const Exprs& order) {
  std::vector<std::string> keys;
  for (const ExprPtr& key : order) keys.push_back(pretty_name(key));
  return order.empty() ? "" : fmt::format(" WITHIN GROUP (ORDER BY {})", fmt::join(keys, ", "));
}

// Its children are the value, the delimiter, and then what it is ordered by.
ExprPtr bind_listagg(CallSite& site) {
  site.expect_count(1, 2);
  const Exprs order = std::exchange(site.within_group, {});
  if (site.distinct && !order.empty() &&
      (order.size() > 1 || !same_meaning(order[0]->children[0], site[0]))) {
    fail_analysis(
        "INVALID_WITHIN_GROUP_EXPRESSION.MISMATCH_WITH_DISTINCT_INPUT",
        fmt::format("Invalid function {} with WITHIN GROUP. With DISTINCT, it must be ordered by its input.",
                    backquoted(site.name)));
  }
  site.coerce(0, {String, Binary});
  if (site.size() == 1) site.arguments.push_back(null_literal());
  if (!site.type(1).is(Null)) site.coerce(1, site.type(0));
  const Column given = site.constant(1);
  const std::string delimiter(given.is_valid(0) ? given.text(0) : "");
  if (!order.empty()) site.name = "listagg";
  const std::string spelling = order.empty() ? "" : site.text() + within_group_text(order);

  Collector collector{.entry = {{"value", site.type(0)}}};
  for (const ExprPtr& key : order) {
    site.arguments.push_back(key->children[0]);
    require_ordering(site, site.size() - 1);
    collector.entry.push_back({fmt::format("order{}", collector.entry.size()), key->type});
  }
  collector.entries_of = [](const Batch& arguments) {
    std::vector<Column> columns = arguments.columns;
    columns.erase(columns.begin() + 1);
    return columns;
  };
  collector.finish = [delimiter, keys = RowOrder::of(std::vector<Column>(order.size()), order).keys](
                         const GroupLists& lists) {
    const std::vector<Column>& columns = lists.entries.columns;
    return join_texts(keys.empty() ? lists : lists.sorted_by({columns.begin() + 1, columns.end()}, keys),
                      delimiter);
  };
  Definition definition = define_collector(site.type(0), std::move(collector));
  definition.variant = within_group_text(order);
  definition.spelling = spelling;
  return bind_aggregate(site, std::move(definition));
}

// Of each group, the first of its most frequent values.
Column most_frequent(const GroupLists& lists) {
  const auto* counts = lists.entries.columns[1].data<std::int64_t>();
  Rows winners(lists.size(), -1);
  for (std::int64_t group = 0; group < lists.size(); ++group) {
    for (RowIndex row = lists.starts[group]; row < lists.starts[group + 1]; ++row) {
      if (winners[group] < 0 || counts[row] > counts[winners[group]]) winners[group] = row;
    }
  }
  return take(lists.entries.columns[0], winners);
}

ExprPtr bind_mode(CallSite& site) {
  std::optional<SortKey> tie_order;
  if (site.size() == 0 && site.within_group.size() == 1) {
    const ExprPtr key = std::exchange(site.within_group, {})[0];
    tie_order = *key->as<SortKey>();
    site.arguments = key->children;
  }
  site.expect_count(1, 2);
  if (site.size() == 2) {
    site.coerce(1, Boolean);
    if (!true_rows(site.constant(1)).empty()) tie_order = SortKey{};
    site.arguments.pop_back();
  }
  if (tie_order) require_ordering(site, 0);
  Definition definition = define_collector(
      site.type(0), tally_of(site.type(0), [=](const GroupLists& lists) {
        return most_frequent(tie_order ? lists.sorted_by({lists.entries.columns[0]}, {*tie_order})
                                       : in_open_hash_map_order(lists));
      }));
  if (tie_order) {
    // Spark's name for it has the direction reversed.
    definition.variant = tie_order->ascending ? "least" : "greatest";
    definition.spelling = fmt::format("mode() WITHIN GROUP (ORDER BY {}{})", pretty_name(site[0]),
                                      tie_order->ascending ? " DESC" : "");
  }
  return bind_aggregate(site, std::move(definition));
}

}  // namespace

void add_collections(FunctionRegistry& registry) {
  registry.add({"collect_list",
                "col",
                "The values that are not NULL, as an array.",
                [](CallSite& site) { return bind_collect(site, false); },
                {"array_agg"}});
  registry.add({"collect_set", "col", "The distinct values that are not NULL, as an array.",
                [](CallSite& site) { return bind_collect(site, true); }});
  registry.add({"listagg",
                "col, delimiter:lit=None",
                "The values that are not NULL, joined by the delimiter.",
                bind_listagg,
                {"string_agg"}});
  registry.add({"mode", "col, deterministic:lit=False",
                "The most frequent value; if `deterministic`, the least of those that tie.", bind_mode});
}

}  // namespace firedrill::aggregates
