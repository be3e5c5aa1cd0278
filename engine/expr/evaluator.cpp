#include "engine/expr/evaluator.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <unordered_map>

#include <fmt/format.h>

#include "engine/expr/steps.hpp"
#include "engine/expr/traverse.hpp"

namespace firedrill {
namespace {

// These run once for each row that exists. The first make values whose size an argument decides, and
// encryption draws a new vector each time, although Spark calls it deterministic.
bool needs_each_row(std::string_view function) {
  constexpr std::string_view kNames[] = {"repeat",   "space",        "lpad",         "rpad",
                                         "sequence", "array_repeat", "array_insert", "aes_encrypt"};
  return std::ranges::contains(kNames, function);
}

// Sets what follows for a call or a lambda from its function and its children.
void derive_traits(evaluation::Step& step) {
  const ScalarFunction* function = step.function;
  step.deterministic = function == nullptr || function->deterministic;
  const bool is_tame =
      function != nullptr && function->deterministic && !needs_each_row(step.expr->as<Call>()->name);
  step.harmless = function == nullptr || (is_tame && !function->can_fail);
  bool is_pure = is_tame && function->constant_foldable;
  step.cheap = is_pure && step.expr->type.fixed_width() > 0;
  const evaluation::Step* column = nullptr;
  for (const evaluation::Step* child : step.children) {
    step.deterministic &= child->deterministic;
    step.harmless &= child->harmless;
    step.cheap &= child->cheap && child->expr->type.fixed_width() > 0;
    if (child->constant) continue;
    is_pure &= child->sole_column != nullptr && (column == nullptr || column == child->sole_column);
    column = child->sole_column;
  }
  step.constant = is_pure && column == nullptr;
  step.sole_column = is_pure ? column : nullptr;
}

}  // namespace

class Evaluator::Program {
 public:
  using Step = evaluation::Step;

  Program(const Exprs& exprs, const Exprs& input, const EvalContext& context) : context_(context) {
    for (std::size_t index = 0; index < exprs.size(); ++index) {
      const bool stays =
          index < input.size() && exprs[index]->is<Attribute>() && id_of(exprs[index]) == id_of(input[index]);
      roots_.push_back(stays ? nullptr : compile(exprs[index]));
    }
    for (std::size_t index = 0; index < input.size(); ++index) {
      if (const auto used = columns_.find(id_of(input[index])); used != columns_.end())
        inputs_.emplace_back(used->second, index);
    }
  }

  Prefix run(const Batch& batch) {
    std::vector<std::any> states;
    for (const Step* step : stateful_) states.push_back(step->state);
    const auto attempt = [&](std::int64_t rows) -> Prefix {
      for (std::size_t at = 0; at < states.size(); ++at) stateful_[at]->state = states[at];
      try {
        return {.values = rows == batch.rows ? run_whole(batch) : run_whole(batch.slice(0, rows))};
      } catch (const SparkError& error) {
        return {.error = error};
      }
    };
    Prefix result = attempt(batch.rows);
    if (!result.error) return result;

    // Kernels work a column at a time, so bisect for the longest prefix that raises nothing.
    result.values = run_whole(batch.slice(0, 0));
    for (std::int64_t bad = batch.rows; bad - result.values.rows > 1;) {
      const std::int64_t middle = std::midpoint(result.values.rows, bad);
      Prefix tried = attempt(middle);
      if (tried.error) {
        bad = middle;
        result.error = std::move(tried.error);
      } else {
        result.values = std::move(tried.values);
      }
    }
    return result;
  }

 private:
  Batch run_whole(const Batch& batch) {
    evaluation::Frame frame{.size = batch.rows};
    for (const auto& [step, index] : inputs_) frame.values.emplace(step, batch.columns[index]);
    std::vector<Column> results;
    results.reserve(roots_.size());
    for (std::size_t index = 0; index < roots_.size(); ++index) {
      Step* const root = roots_[index];
      if (root == nullptr) {
        results.push_back(batch.columns[index]);
      } else {
        results.push_back(batch.rows == 0 ? Column::nulls(root->expr->type, 0)
                                          : run_step(*root, frame, context_));
      }
    }
    return batch.with_columns(std::move(results));
  }

  Step* compile(const ExprPtr& expr) {
    if (expr->is<Alias>() || expr->is<SortKey>()) return compile(expr->children[0]);
    if (const auto* column = expr->as<Attribute>()) {
      Step*& step = columns_[column->id];
      if (step == nullptr) step = &steps_.emplace_back(expr);
      step->sole_column = step;
      return step;
    }
    Step made{.expr = expr, .constant = expr->is<Literal>()};
    if (const auto* lambda = expr->as<Lambda>()) {
      for (const ExprPtr& parameter : lambda->parameters) made.parameters.push_back(compile(parameter));
    }
    std::string key;
    if (expr->is<Literal>()) key = meaning_text(expr, {});
    if (const auto* call = expr->as<Call>()) {
      made.function = call->function.get();
      key = fmt::format("{}[{}]{}", call->name, made.function->variant, expr->type.simple_name());
    }
    for (const ExprPtr& child : expr->children) {
      made.children.push_back(compile(child));
      key += fmt::format(" {}", fmt::ptr(made.children.back()));
    }
    if (!made.constant) derive_traits(made);
    const bool shareable = made.deterministic && (expr->is<Literal>() || expr->is<Call>());
    Step* own = nullptr;
    Step*& step = shareable ? shared_[key] : own;
    if (step == nullptr) step = &steps_.emplace_back(std::move(made));
    if (step->function != nullptr && !step->function->deterministic) stateful_.push_back(step);
    ++step->uses;
    return step;
  }

  const EvalContext& context_;
  std::deque<Step> steps_;
  std::unordered_map<ColumnId, Step*> columns_;
  std::unordered_map<std::string, Step*> shared_;
  std::vector<Step*> stateful_;  // A second try must start them from where the first did.
  std::vector<Step*> roots_;     // Null for a column of the input that keeps its place.
  std::vector<std::pair<const Step*, std::size_t>> inputs_;
};

Evaluator::Evaluator(const Exprs& exprs, const Exprs& input, const EvalContext& context)
    : program_(std::make_unique<Program>(exprs, input, context)) {}
Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator& Evaluator::operator=(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

Evaluator::Prefix Evaluator::evaluate_prefix(const Batch& batch) { return program_->run(batch); }

std::vector<Column> Evaluator::evaluate(const Batch& batch) {
  Prefix prefix = program_->run(batch);
  if (prefix.error) throw SparkError(*prefix.error);
  return std::move(prefix.values.columns);
}

Column evaluate_constant(const ExprPtr& expr, const EvalContext& context) {
  if (const auto* constant = expr->as<Literal>()) return constant->value;
  return Evaluator({expr}, {}, context).evaluate({.rows = 1}).front();
}

}  // namespace firedrill
