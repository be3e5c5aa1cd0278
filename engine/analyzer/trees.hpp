#pragma once

#include <algorithm>
#include <map>

#include "engine/expr/build.hpp"
#include "engine/plan/logical.hpp"

// Small tools over expressions and plans, which the analyzer and the optimizer share.
namespace firedrill {

using Replacements = std::map<ColumnId, ExprPtr>;
using NewIds = std::map<ColumnId, ColumnId>;

Exprs operator+(Exprs first, const Exprs& second);
Exprs transformed(const Exprs& exprs, const ExprRewrite& rewrite);
Exprs filtered(const Exprs& exprs, const std::function<bool(const ExprPtr&)>& keep);
Exprs substitute(const Exprs& exprs, const Replacements& replacements);
ExprPtr find_column(const Exprs& named, ColumnId id);  // Null if it is not there.
Exprs columns_among(const Exprs& named, const ColumnIds& ids);
bool has_meaning(const Exprs& exprs, const ExprPtr& expr);
Exprs distinct_meanings(const Exprs& exprs);
Replacements by_position(const Exprs& named, const Exprs& values);

ExprPtr spelled(const ExprPtr& expr, std::string text);  // The same, but `text` in column names.
ExprPtr as_named(const ExprPtr& expr);                   // An Attribute or an Alias.
ExprPtr redefined(const ExprPtr& named,
                  const ExprPtr& value);  // The column `named`, now computed as `value`.
// The column of `items` that computes `expr`. It is appended if there is none.
ExprPtr column_for(const ExprPtr& expr, Exprs& items);

bool is_aggregate_call(const Expr& expr);  // Built in or Python.
bool has_aggregate(const ExprPtr& expr);   // The function of a window does not count.
ExprPtr with_aggregate_filter(const ExprPtr& aggregate, const ExprPtr& condition);
// Moves the aggregate calls and the `keys` in `expr` to an Aggregate's `items`, and reads them from there.
ExprPtr lift_aggregates(const ExprPtr& expr, const Exprs& keys, Exprs& items);

PlanPtr project(Exprs items, const PlanPtr& input);
PlanPtr project_if_needed(Exprs items, const PlanPtr& input);
PlanPtr filter(const Exprs& conditions, const PlanPtr& input);  // `input` if there are none.
PlanPtr one_row();
// One row for each that `generator`, a GeneratorCall, gives, after the input's columns.
PlanPtr generate(const ExprPtr& generator, Exprs columns, const PlanPtr& input);

// The same plan with other ids for some of its columns, at every depth.
PlanPtr with_new_ids(const PlanPtr& plan, const NewIds& new_ids);
PlanPtr with_all_ids_new(const PlanPtr& plan);

}  // namespace firedrill
