#include "engine/expr/evaluator.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <unordered_map>

#include <fmt/format.h>

#include "engine/column/builder.hpp"
#include "engine/column/validity.hpp"
#include "engine/expr/display.hpp"
#include "engine/expr/traverse.hpp"

namespace firedrill {
namespace evaluation {
namespace {

// An expression, ready to run. Equal expressions share one.
struct Step {
  ExprPtr expr;
  std::vector<Step*> children;
  std::vector<Step*> parameters;  // Of a lambda.
  const ScalarFunction* function = nullptr;
  int uses = 0;
  bool deterministic = true;
  bool harmless = true;  // Nothing shows if it runs on rows that Spark would not run it on.
  std::any state;
  Column repeated;  // A literal, for the largest batch so far.
};

// The rows that steps run on: a batch, or some rows of another frame.
struct Frame {
  std::int64_t size = 0;
  Frame* parent = nullptr;
  std::span<const RowIndex> parent_rows;
  std::unordered_map<const Step*, Column> values;

  const Column* find(const Step* step) {
    if (const auto known = values.find(step); known != values.end()) return &known->second;
    const Column* above = parent != nullptr ? parent->find(step) : nullptr;
    return above != nullptr ? &values.emplace(step, take(*above, parent_rows)).first->second : nullptr;
  }
};

Rows all_rows(std::int64_t size) {
  Rows rows(size);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

template <class Test>
Rows rows_where(std::int64_t size, const Test& test) {
  Rows rows(size + 1);
  std::size_t count = 0;
  for (RowIndex row = 0; row < size; ++row) {
    rows[count] = row;
    count += test(row) ? 1 : 0;
  }
  rows.resize(count);
  return rows;
}

// A column whose rows come from several others. Rows that none gives are NULL.
class Patchwork {
 public:
  explicit Patchwork(std::int64_t size) : sources_(size, -1) {}

  // Row `row` of the whole is `piece_row` of the piece that is added next.
  void place(RowIndex row, RowIndex piece_row) { sources_[row] = filled_ + piece_row; }
  void add(Column piece) {
    filled_ += static_cast<RowIndex>(piece.size());
    pieces_.push_back(std::move(piece));
  }
  void add(Column piece, const Rows& rows) {
    for (RowIndex at = 0; at < std::ssize(rows); ++at) place(rows[at], at);
    add(std::move(piece));
  }
  Column finish(const DataType& type) {
    if (pieces_.empty()) return Column::nulls(type, std::ssize(sources_));
    for (Column& piece : pieces_) piece = piece.with_type(type);
    return take(concat(pieces_), sources_);
  }

 private:
  Rows sources_;
  RowIndex filled_ = 0;
  std::vector<Column> pieces_;
};

class Machine {
 public:
  explicit Machine(const EvalContext& context) : context_(context) {}

  Column run(Step& step, Frame& frame) {
    if (const auto* constant = step.expr->as<Literal>()) {
      if (step.repeated.size() < frame.size) step.repeated = repeat(constant->value, 0, frame.size);
      return step.repeated.slice(0, frame.size);
    }
    if (step.function == nullptr || step.uses > 1) {
      if (const Column* known = frame.find(&step)) return *known;
    }
    if (step.function == nullptr) invariant_broken("a value for " + plan_text(step.expr));
    Column result = run_call(step, frame).with_type(step.expr->type);
    FD_CHECK(result.size() == frame.size);
    if (step.uses > 1) frame.values.emplace(&step, result);
    return result;
  }

 private:
  // One value for each of `rows`, which ascend and are not empty.
  Column run_on(Step& step, Frame& frame, const Rows& rows) {
    if (std::ssize(rows) == frame.size) return run(step, frame);
    Frame part{.size = std::ssize(rows), .parent = &frame, .parent_rows = rows};
    return run(step, part);
  }

  // One value for each row of the frame, of which only `needed` mean anything.
  Column run_where(Step& step, Frame& frame, const Rows& needed) {
    if (std::ssize(needed) == frame.size || (step.harmless && std::ssize(needed) * 4 > frame.size))
      return run(step, frame);
    Patchwork whole(frame.size);
    if (!needed.empty()) whole.add(run_on(step, frame, needed), needed);
    return whole.finish(step.expr->type);
  }

  Column run_call(Step& step, Frame& frame) {
    switch (step.function->form) {
      case Form::And:
        return run_logic(step, frame, false);
      case Form::Or:
        return run_logic(step, frame, true);
      case Form::When:
        return run_when(step, frame);
      case Form::Coalesce:
        return run_coalesce(step, frame);
      default:
        return run_kernel(step, frame);
    }
  }

  // `decisive` is the value of one side that settles the result.
  Column run_logic(Step& step, Frame& frame, bool decisive) {
    const auto decides = [decisive](const Column& side, std::int64_t row) {
      return side.is_valid(row) && (side.at<std::uint8_t>(row) != 0) == decisive;
    };
    const Column left = run(*step.children[0], frame).with_type(TypeKind::Boolean);
    const Rows open = rows_where(frame.size, [&](RowIndex row) { return !decides(left, row); });
    const Column right = run_where(*step.children[1], frame, open).with_type(TypeKind::Boolean);
    const Column values = generate_column<bool>(TypeKind::Boolean, frame.size, [&](std::int64_t row) {
      return (decides(left, row) || decides(right, row)) == decisive;
    });
    if (!left.may_have_nulls() && !right.may_have_nulls()) return values;
    Column::Layout layout = values.layout();
    layout.validity = make_validity(frame.size, [&](std::int64_t row) {
      return values.at<bool>(row) == decisive || (left.is_valid(row) && right.is_valid(row));
    });
    return Column(std::move(layout));
  }

  Column run_when(Step& step, Frame& frame) {
    Patchwork whole(frame.size);
    Rows open = all_rows(frame.size);
    for (std::size_t at = 0; at + 1 < step.children.size() && !open.empty(); at += 2) {
      const Column condition = run_on(*step.children[at], frame, open);
      Rows chosen;
      Rows others;
      for (std::size_t row = 0; row < open.size(); ++row) {
        (condition.is_valid(row) && condition.at<bool>(row) ? chosen : others).push_back(open[row]);
      }
      if (!chosen.empty()) whole.add(run_on(*step.children[at + 1], frame, chosen), chosen);
      open = std::move(others);
    }
    if (step.children.size() % 2 == 1 && !open.empty())
      whole.add(run_on(*step.children.back(), frame, open), open);
    return whole.finish(step.expr->type);
  }

  Column run_coalesce(Step& step, Frame& frame) {
    Patchwork whole(frame.size);
    Rows open = all_rows(frame.size);
    for (Step* child : step.children) {
      if (open.empty()) break;
      Column values = run_on(*child, frame, open);
      if (std::ssize(open) == frame.size && !values.may_have_nulls()) return values;
      Rows others;
      for (RowIndex row = 0; row < std::ssize(open); ++row) {
        values.is_valid(row) ? whole.place(open[row], row) : others.push_back(open[row]);
      }
      whole.add(std::move(values));
      open = std::move(others);
    }
    return whole.finish(step.expr->type);
  }

  // Spark skips the other arguments once one is NULL, so they cannot fail there. A divisor comes first.
  std::vector<Column> run_arguments(Step& step, Frame& frame) {
    const std::string& name = step.expr->as<Call>()->name;
    // The kernel of a set has its constants already.
    if (name == "in" && step.function->variant == "set") return {run(*step.children[0], frame)};
    const bool divides = name == "/" || name == "%" || name == "div" || name == "pmod" ||
                         name == "try_divide" || name == "try_mod";
    const bool skips = step.function->nulls <= Nulls::PropagateOrProduce && name != "concat";
    std::vector<Column> arguments(step.children.size());
    std::vector<const Column*> with_nulls;
    for (std::size_t turn = 0; turn < arguments.size(); ++turn) {
      const std::size_t index = divides ? arguments.size() - 1 - turn : turn;
      Step& child = *step.children[index];
      if (child.expr->is<Lambda>()) continue;
      try {
        arguments[index] = run(child, frame);
      } catch (const SparkError&) {
        if (!skips || with_nulls.empty()) throw;
        arguments[index] = run_where(child, frame, rows_where(frame.size, [&](RowIndex row) {
                                       return std::ranges::all_of(with_nulls, [&](const Column* earlier) {
                                         return earlier->is_valid(row);
                                       });
                                     }));
      }
      if (arguments[index].may_have_nulls()) with_nulls.push_back(&arguments[index]);
    }
    return arguments;
  }

  Column run_kernel(Step& step, Frame& frame) {
    const std::vector<Column> arguments = run_arguments(step, frame);
    const auto apply = [&](std::size_t index, std::span<const Column> parameters, const Rows& parents) {
      Step& lambda = *step.children[index];
      if (parents.empty()) return Column::nulls(lambda.expr->type, 0);
      Frame inner{.size = std::ssize(parents), .parent = &frame, .parent_rows = parents};
      for (std::size_t at = 0; at < lambda.parameters.size(); ++at)
        inner.values.emplace(lambda.parameters[at], parameters[at]);
      return run(*lambda.children[0], inner);
    };
    try {
      Column result = step.function->kernel(
          {arguments, frame.size, step.expr->type, context_, step.state, std::cref(apply)});
      const auto source = std::ranges::find_if(arguments, &Column::spread);
      if (step.function->one_to_one && source != arguments.end())
        return result.with_spread(source->layout().spread);
      return result;
    } catch (SparkError& error) {
      error.locate(step.expr->origin);
      throw;
    }
  }

  const EvalContext& context_;
};

}  // namespace
}  // namespace evaluation

class Evaluator::Program {
 public:
  using Step = evaluation::Step;

  Program(const Exprs& exprs, const Exprs& input, const EvalContext& context) : machine_(context) {
    for (const ExprPtr& expr : exprs) roots_.push_back(compile(expr));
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
        return {.values = run_whole(rows == batch.rows ? batch : batch.slice(0, rows))};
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
    for (Step* root : roots_) {
      results.push_back(batch.rows == 0 ? Column::nulls(root->expr->type, 0) : machine_.run(*root, frame));
    }
    return batch.with_columns(std::move(results));
  }

  Step* compile(const ExprPtr& expr) {
    if (expr->is<Alias>() || expr->is<SortKey>()) return compile(expr->children[0]);
    if (const auto* column = expr->as<Attribute>()) {
      Step*& step = columns_[column->id];
      return step != nullptr ? step : step = &steps_.emplace_back(expr);
    }
    Step made{.expr = expr};
    if (const auto* lambda = expr->as<Lambda>()) {
      for (const ExprPtr& parameter : lambda->parameters) made.parameters.push_back(compile(parameter));
    }
    std::string key;
    if (expr->is<Literal>()) key = meaning_text(expr, {});
    if (const auto* call = expr->as<Call>()) {
      made.function = call->function.get();
      made.deterministic = made.function->deterministic;
      made.harmless = made.deterministic && !made.function->can_fail;
      key = fmt::format("{}[{}]{}", call->name, made.function->variant, expr->type.simple_name());
    }
    for (const ExprPtr& child : expr->children) {
      made.children.push_back(compile(child));
      made.deterministic &= made.children.back()->deterministic;
      made.harmless &= made.children.back()->harmless;
      key += fmt::format(" {}", fmt::ptr(made.children.back()));
    }
    const bool shareable = made.deterministic && (expr->is<Literal>() || expr->is<Call>());
    Step* own = nullptr;
    Step*& step = shareable ? shared_[key] : own;
    if (step == nullptr) step = &steps_.emplace_back(std::move(made));
    if (step->function != nullptr && !step->function->deterministic) stateful_.push_back(step);
    ++step->uses;
    return step;
  }

  evaluation::Machine machine_;
  std::deque<Step> steps_;
  std::unordered_map<ColumnId, Step*> columns_;
  std::unordered_map<std::string, Step*> shared_;
  std::vector<Step*> stateful_;  // A second try must start them from where the first did.
  std::vector<Step*> roots_;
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
