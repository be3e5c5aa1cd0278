#include "sim/scenario/data/sql_column.hpp"

#include <set>

#include <fmt/format.h>

#include "engine/analyzer/analyzer.hpp"
#include "engine/base/text.hpp"
#include "engine/expr/scalar_function.hpp"
#include "engine/session/session.hpp"

namespace firedrill::sim {
namespace {

PlanPtr project_one(const std::string& text, const PlanPtr& input) {
  const Conf conf;
  const AnalysisContext context{
      .conf = conf,
      .find_table = [](const ast::Path&) -> PlanPtr { not_supported("a subquery in a generated column"); },
      .find_function = [](const std::string&) { return nullptr; },
      .draw_seed = [] { return 0; },
  };
  const ast::Project project{{sql::parse_expression(text)}};
  return analyze(ast::make_relation(project, {ast::make_relation(ast::Resolved{input})}), context);
}

// Adds the columns that the expression reads to `read`. False if it depends on anything else.
bool depends_on_row_alone(const ExprPtr& expression, std::set<ColumnId>& read) {
  if (expression->is<Attribute>()) read.insert(id_of(expression));
  const auto* call = expression->as<Call>();
  if (call != nullptr && (!call->function->deterministic || !call->function->constant_foldable)) return false;
  return !expression->is<Subquery>() && std::ranges::all_of(expression->children, [&](const ExprPtr& child) {
    return depends_on_row_alone(child, read);
  });
}

}  // namespace

Generator sql_column(const yaml::Node& text, const GeneratedRows& earlier) {
  const PlanPtr input = local_relation({earlier.schema, Batch::empty(earlier.schema)});
  PlanPtr plan;
  try {
    plan = project_one(text.text(), input);
  } catch (const SparkError& error) {
    reject(text.place, fmt::format("{} ('sql' sees only the columns above it)",
                                   split(trim(error.message()), '\n').front()));
  }
  const auto* project = plan->as<Project>();
  std::set<ColumnId> read;
  if (project == nullptr || plan->child() != input || project->items.size() != 1 ||
      !depends_on_row_alone(project->items.front(), read)) {
    reject(text.place,
           "'sql' must give one value from the row alone; for randomness, add a 'between' column above");
  }

  Exprs attributes;
  std::vector<Generator> inputs;
  for (std::size_t field = 0; field < earlier.columns.size(); ++field) {
    if (!read.contains(id_of(input->output()[field]))) continue;
    attributes.push_back(input->output()[field]);
    inputs.push_back(earlier.columns[field]);
  }
  return computed_column(project->items.front(), attributes, std::move(inputs));
}

}  // namespace firedrill::sim
