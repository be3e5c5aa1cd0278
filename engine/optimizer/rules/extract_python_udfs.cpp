// Mirrors ExtractPythonUDFs and its kin. A UDF runs for every input row, even one that a `when` would spare.
#include "engine/expr/python_function.hpp"
#include "engine/optimizer/rewriting.hpp"
#include "engine/plan/physical.hpp"

namespace firedrill::rules {
namespace {

bool is_scalar_python_call(const Expr& expr) { return expr.is<PythonCall>() && !is_aggregate_call(expr); }

PythonFunction::Kind python_kind(const ExprPtr& call) {
  return without_alias(call)->as<PythonCall>()->function->kind;
}

// Calls of one kind that do not read each other share a node.
ExprPtr evaluate_in_python(const ExprPtr& call, PlanPtr& input) {
  const ExprPtr column = alias(call, "pythonUDF");
  const auto* below = input->as<EvalPython>();
  const bool shares = below != nullptr && python_kind(below->calls[0]) == python_kind(call) &&
                      reads_only(call, input->child());
  input = shares ? make_plan(EvalPython{below->calls + Exprs{column}}, input->children())
                 : make_plan(EvalPython{{column}}, {input});
  return attribute_of(column);
}

}  // namespace

PlanPtr extract_python_udfs(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_up(plan, [](const PlanPtr& node) {
    return compute_below(node, is_scalar_python_call, evaluate_in_python);
  });
}

}  // namespace firedrill::rules
