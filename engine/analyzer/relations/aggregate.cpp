// GROUP BY, with ordinals, aliases, ALL and grouping sets.
#include <fmt/format.h>

#include "engine/analyzer/errors.hpp"
#include "engine/analyzer/relations/relations.hpp"
#include "engine/expr/display.hpp"

namespace firedrill::analysis {
namespace {

constexpr std::size_t kMostGroupingSetKeys = 64;

// The select list with each star replaced by its columns, which is what an ordinal counts.
ExprPtr bind_item_at(int position, const ast::Expressions& items, Scope& scope) {
  int remaining = position;
  for (const ast::ExpressionPtr& item : items) {
    if (item->as<ast::Star>() == nullptr && remaining != 1) {
      --remaining;
      continue;
    }
    SelectList list;
    add_item(item, scope, list);
    scope.lateral_aliases.clear();
    if (remaining >= 1 && remaining <= std::ssize(list.items))
      return without_alias(list.items[remaining - 1]);
    remaining -= static_cast<int>(list.items.size());
  }
  fail_analysis("GROUP_BY_POS_OUT_OF_RANGE",
                fmt::format("GROUP BY position {} is not in select list (valid range is [1, {}]).", position,
                            position - remaining));
}

// An input column wins over an alias of the select list.
ExprPtr bind_key(const ast::ExpressionPtr& key, const ast::Expressions& items, Scope& scope) {
  if (const auto* ordinal = key->as<ast::Ordinal>()) {
    ExprPtr item = bind_item_at(ordinal->position, items, scope);
    if (!has_aggregate(item)) return item;
    fail_analysis("GROUP_BY_POS_AGGREGATE",
                  fmt::format("GROUP BY {} refers to an expression {} that contains an aggregate function. "
                              "Aggregate functions are not allowed in GROUP BY.",
                              ordinal->position, pretty_name(item)));
  }
  if (key->as<ast::Alias>() != nullptr) return bind_key(key->children[0], items, scope);
  const std::function<ast::ExpressionPtr(const ast::ExpressionPtr&)> with_aliases =
      [&](const ast::ExpressionPtr& part) {
        const auto* name = part->as<ast::Name>();
        if (name != nullptr && name->parts.size() == 1 && !name->frame &&
            scope.env.named(scope.plan->output(), name->parts[0]).empty()) {
          for (const ast::ExpressionPtr& item : items) {
            const auto* named = item->as<ast::Alias>();
            if (named != nullptr && item != key && scope.env.same_name(named->names[0], name->parts[0]))
              return item->children[0];
          }
        }
        if (part->children.empty() || part->as<ast::Lambda>() != nullptr) return part;
        ast::Expressions children;
        for (const ast::ExpressionPtr& child : part->children) children.push_back(with_aliases(child));
        return ast::make_expression(part->node, std::move(children), part->origin);
      };
  return bind_expression(with_aliases(key), scope);
}

void check_key(const ExprPtr& key) {
  if (has_aggregate(key))
    fail_analysis(
        "GROUP_BY_AGGREGATE",
        fmt::format("Aggregate functions are not allowed in GROUP BY, but found {}.", pretty_name(key)));
  refuse_windows(key, "GROUP BY");
  refuse_generators(key);
}

// Repeats each row for every grouping set, with NULL for the keys that the set leaves out.
void expand_grouping_sets(const Exprs& keys, const std::vector<std::vector<std::size_t>>& sets,
                          Scope& scope) {
  Grouping grouping{.input = scope.plan->output(), .written = distinct_meanings(keys)};
  if (grouping.written.size() > kMostGroupingSetKeys)
    fail_analysis("GROUPING_SIZE_LIMIT_EXCEEDED",
                  fmt::format("Grouping sets size cannot be greater than {}.", kMostGroupingSetKeys));
  const Exprs values =
      transformed(grouping.written, [](const ExprPtr& key) { return alias(key, pretty_name(key)); });
  std::vector<Exprs> members_of_sets;
  for (const std::vector<std::size_t>& set : sets) {
    Exprs& members = members_of_sets.emplace_back();
    for (const std::size_t index : set) members.push_back(keys[index]);
  }
  for (const ExprPtr& value : values) {
    const bool in_all = std::ranges::all_of(
        members_of_sets, [&](const Exprs& members) { return has_meaning(members, value); });
    grouping.keys.push_back(new_attribute({name_of(value), value->type, value->nullable || !in_all}));
  }
  grouping.set_id =
      grouping.keys.emplace_back(new_attribute({std::string(kGroupingSetId), TypeKind::Long, false}));

  std::vector<Exprs> rows;
  std::set<std::uint64_t> ids;
  for (const Exprs& members : members_of_sets) {
    Exprs& row = rows.emplace_back(grouping.input);
    std::uint64_t id = 0;
    for (const ExprPtr& value : values) {
      const bool kept = has_meaning(members, value);
      row.push_back(kept ? attribute_of(value) : null_literal(value->type));
      id = id * 2 + (kept ? 0 : 1);
    }
    row.push_back(long_literal(static_cast<std::int64_t>(id)));
    ids.insert(id);
  }
  const bool repeats = ids.size() < sets.size();  // A set that is listed twice gives its rows twice.
  if (repeats) grouping.keys.push_back(new_attribute({"_gen_grouping_pos", TypeKind::Integer, false}));
  Exprs projections;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    projections = std::move(projections) + rows[index];
    if (repeats) projections.push_back(integer_literal(static_cast<std::int32_t>(index)));
  }
  scope.plan = make_plan(Expand{std::move(projections), grouping.input + grouping.keys},
                         {project(grouping.input + values, scope.plan)});
  scope.grouping = std::move(grouping);
}

// The first input column that `expr` reads outside the keys and the aggregate functions.
ExprPtr ungrouped_column(const ExprPtr& expr, const Exprs& keys, const Exprs& input) {
  Exprs lifted;
  const ExprPtr rest = lift_aggregates(expr, keys, lifted);
  const ColumnIds grouped = ids_of(lifted);
  for (const ExprPtr& column : columns_among(input, references(rest))) {
    if (!grouped.contains(id_of(column))) return column;
  }
  return nullptr;
}

void require_grouped(const ExprPtr& expr, const Exprs& keys, const Exprs& input) {
  const ExprPtr column = ungrouped_column(expr, keys, input);
  if (!column) return;
  if (keys.empty()) {
    fail_analysis("MISSING_GROUP_BY",
                  "The query does not include a GROUP BY clause. Add GROUP BY or turn it into the window "
                  "functions using OVER clauses.");
  }
  fail_analysis(
      "MISSING_AGGREGATION",
      fmt::format(
          "The non-aggregating expression {0} is based on columns which are not participating in the GROUP "
          "BY "
          "clause.\nAdd the columns or the expression to the GROUP BY, aggregate the expression, or use "
          "\"any_value({1})\" if you do not care which of the values within a group is returned.",
          in_quotes(column), name_of(column)));
}

Exprs keys_for_group_by_all(const Exprs& items, const Exprs& input) {
  Replacements earlier;
  Exprs keys;
  for (const ExprPtr& item : items) {
    const ExprPtr value = substitute(without_alias(item), earlier);
    if (item->is<Alias>()) earlier.emplace(id_of(item), value);
    if (!has_aggregate(value) && !has_node<Windowed>(value)) keys.push_back(value);
  }
  if (keys.empty() && std::ranges::any_of(items, [&](const ExprPtr& item) {
        return ungrouped_column(item, {}, input) != nullptr;
      })) {
    fail_analysis("UNRESOLVED_ALL_IN_GROUP_BY",
                  "Cannot infer grouping columns for GROUP BY ALL based on the select clause. "
                  "Please explicitly specify the grouping columns.");
  }
  return keys;
}

// groupBy() passes each key as an item too. Bound twice, one that is random would differ from itself.
SelectList bind_items_and_keys(const ast::Aggregate& node, const Exprs& keys, Scope& scope) {
  SelectList list;
  for (std::size_t index = 0; index < node.items.size(); ++index) {
    const bool is_key =
        index < node.keys.size() && keys.size() == node.keys.size() && list.items.size() == index;
    add_item(node.items[index], scope, list);
    if (is_key && !is_deterministic(keys[index]) && list.items.back()->is<Alias>() &&
        !is_deterministic(list.items.back()) && !has_aggregate(list.items.back()) &&
        same_type(list.items.back()->type, keys[index]->type) &&
        (node.keys[index]->as<ast::Ordinal>() != nullptr ||
         own_name(*node.keys[index]) == own_name(*node.items[index]))) {
      list.items.back() = redefined(list.items.back(), keys[index]);
    }
  }
  scope.lateral_aliases.clear();
  return list;
}

}  // namespace

PlanPtr aggregate(SelectList list, const Scope& scope, const ast::ExpressionPtr& having) {
  const Grouping& grouping = *scope.grouping;
  const Exprs& keys = grouping.keys;
  Exprs read = keys + list.items;
  for (const auto& [generator, columns] : list.generators) read.push_back(generator);
  const PlanPtr input = exposing(scope.plan, read);
  const auto over_groups = [&](const ExprPtr& written) {
    const ExprPtr value = grouping.over_keys(written);
    require_grouped(value, keys, input->output());
    return value;
  };

  // An item that the Aggregate cannot compute whole is finished above it.
  const ColumnIds input_ids = ids_of(input->output());
  Exprs items;
  bool finished_above = !list.generators.empty();
  for (ExprPtr& item : list.items) {
    const ExprPtr value = over_groups(without_alias(item));
    item = item->is<Attribute>() && value != item ? alias(value, name_of(item)) : redefined(item, value);
    if (is_subset(references(item), input_ids) && !has_node<Windowed>(item)) {
      items.push_back(item);
      item = attribute_of(item);
    } else {
      item = lift_aggregates(item, keys, items);
      finished_above = true;
    }
  }
  for (auto& [generator, columns] : list.generators)
    generator = lift_aggregates(over_groups(generator), keys, items);

  PlanPtr plan = make_plan(Aggregate{keys, std::move(items)}, {input});
  const bool having_first = std::ranges::any_of(list.items, has_node<Windowed>) || !list.generators.empty();
  if (having && having_first) plan = bind_filter(having, plan, scope.env, true);
  if (finished_above) plan = select_without_aggregates(std::move(list), plan);
  return having && !having_first ? bind_filter(having, plan, scope.env, true) : plan;
}

PlanPtr bind_aggregate(const ast::Aggregate& node, const ast::ExpressionPtr& having, const PlanPtr& input,
                       const Environment& env) {
  Scope scope{env, input};
  Exprs keys;
  for (const ast::ExpressionPtr& key : node.keys)
    keys = std::move(keys) + (key->as<ast::Star>() != nullptr ? bind_all({key}, scope)
                                                              : Exprs{bind_key(key, node.items, scope)});
  std::ranges::for_each(keys, check_key);
  scope.plan = exposing(scope.plan, keys);
  if (node.grouping_sets) expand_grouping_sets(keys, *node.grouping_sets, scope);

  SelectList list = bind_items_and_keys(node, keys, scope);
  if (node.group_by_all) keys = keys_for_group_by_all(list.items, scope.plan->output());
  if (!scope.grouping) scope.grouping = Grouping{scope.plan->output(), keys, keys};
  return aggregate(std::move(list), scope, having);
}

}  // namespace firedrill::analysis
