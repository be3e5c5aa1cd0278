#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/analyzer/analyzer.hpp"
#include "engine/analyzer/nodes.hpp"
#include "engine/analyzer/trees.hpp"

namespace firedrill::analysis {

struct Scope;

// The query around a subquery, and the columns that the subquery has read from it so far.
struct Correlation {
  const Scope& scope;
  Exprs parameters;
};

// What a whole query sees.
struct Environment {
  const AnalysisContext& context;
  const Conf& conf = context.conf;
  bool case_sensitive = conf.case_sensitive();
  std::vector<std::pair<std::string, PlanPtr>> common_tables;  // Innermost last.
  Correlation* outer = nullptr;

  [[nodiscard]] bool same_name(std::string_view a, std::string_view b) const;
  [[nodiscard]] Exprs named(const Exprs& columns, std::string_view name) const;
};

// How an Aggregate groups its input.
struct Grouping {
  Exprs input;     // The columns that can be named.
  Exprs written;   // The keys, over `input`.
  Exprs keys;      // The Aggregate's. With grouping sets: a copy of each written key, then the set's id.
  ExprPtr set_id;  // With grouping sets only.

  static Grouping of(const PlanPtr& aggregate);
  // Makes `expr` read the copies of the keys, except in the arguments of aggregates.
  [[nodiscard]] ExprPtr over_keys(const ExprPtr& expr) const;
};
inline constexpr std::string_view kGroupingSetId = "spark_grouping_id";

// What one expression sees.
struct Scope {
  const Environment& env;
  PlanPtr plan;  // The input. Binding a time window adds a column to it.
  bool looks_below =
      false;  // A filter or sort may name columns that a Project or Aggregate below has dropped.
  bool keys_first = false;  // In HAVING, a grouping key wins over an alias of the same name.
  std::optional<Grouping> grouping;
  Exprs lateral_aliases;  // Earlier items of the select list.
  Exprs lambda_parameters;
  bool in_aggregate = false;
  bool in_window = false;
  std::optional<std::pair<Exprs, ExprPtr>> time_window;  // The arguments of window(), and its column.
};

// Whether the columns of a node's only child can be named, and handed up, from above it.
bool is_transparent(const PlanPtr& plan);
PlanPtr aggregate_below(const PlanPtr& plan);  // Through transparent nodes. Null if there is none.
Exprs hidden_keys(const PlanPtr& plan);
// `plan`, also giving those of the columns that `exprs` read which it has dropped on the way.
PlanPtr exposing(const PlanPtr& plan, const Exprs& exprs);

}  // namespace firedrill::analysis
