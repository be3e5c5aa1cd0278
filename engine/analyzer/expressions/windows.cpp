// `function OVER (...)`: frames, and the Window nodes that compute them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/analyzer/errors.hpp"
#include "engine/analyzer/expressions/expressions.hpp"
#include "engine/base/text.hpp"
#include "engine/expr/aggregate_function.hpp"
#include "engine/expr/display.hpp"
#include "engine/expr/evaluator.hpp"
#include "engine/functions/cast/cast.hpp"

namespace firedrill::analysis {
namespace {

struct WindowSpec {
  Exprs partition_by;
  Exprs order_by;
  Windowed frame;
  Exprs bounds;
  std::string frame_text;
};

std::string frame_words(bool rows, std::string_view lower, std::string_view upper) {
  return fmt::format("{} BETWEEN {} AND {}", rows ? "ROWS" : "RANGE", lower, upper);
}

std::string spec_text(const WindowSpec& spec) {
  std::string text;
  const auto add = [&](std::string_view clause, const Exprs& exprs) {
    for (const ExprPtr& expr : exprs)
      text += fmt::format("{}{}", &expr == exprs.data() ? clause : ", ", pretty_name(expr));
    if (!exprs.empty()) text += ' ';
  };
  add("PARTITION BY ", spec.partition_by);
  add("ORDER BY ", spec.order_by);
  return "(" + text + spec.frame_text + ")";
}

ExprPtr row_offset(const ExprPtr& offset, bool preceding, const WindowSpec& spec) {
  if (!offset->type.is_integral() || offset->nullable) {
    fail_mismatch("SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", spec_text(spec),
                  fmt::format(R"(The data type of the bound {} does not match the expected data type "INT".)",
                              in_quotes(offset->type)));
  }
  const std::int64_t rows = offset->as<Literal>()->value.integer(0);
  return long_literal(preceding ? -rows : rows);
}

ExprPtr range_bound(ExprPtr offset, bool preceding, const WindowSpec& spec, const Conf& conf) {
  if (spec.order_by.size() > 1) {
    fail_mismatch(
        "RANGE_FRAME_MULTI_ORDER", spec_text(spec),
        "A range window frame with value boundaries cannot be used with multiple order by expressions.");
  }
  const ExprPtr& key = spec.order_by[0]->children[0];
  const DataType& type = key->type;
  const bool by_interval = offset->type.is_ansi_interval() || offset->type.is(TypeKind::CalendarInterval);
  if (type.is_numeric() && offset->type.is_numeric()) {
    offset = implicit_cast(offset, type, conf);
  } else if (type.is(TypeKind::Date) && offset->type.is_integral()) {
    offset = implicit_cast(offset, TypeKind::Integer, conf);
  } else if (!by_interval || !(type.is_datetime() || type.is_ansi_interval())) {
    const bool has_range = type.is_numeric() || type.is_datetime() || type.is_ansi_interval();
    fail_mismatch(
        has_range && !(type.is_datetime() && offset->type.is_numeric() && !offset->type.is(TypeKind::Integer))
            ? "RANGE_FRAME_INVALID_TYPE"
            : "SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE",
        spec_text(spec),
        fmt::format(
            "The data type {} used in the order specification does not support the data type {} which "
            "is used in the range frame.",
            in_quotes(type), in_quotes(offset->type)));
  }
  const bool earlier = preceding == spec.order_by[0]->as<SortKey>()->ascending;
  return implicit_cast(call(earlier ? "-" : "+", {key, offset}, conf), type, conf);
}

// Adds the bound to the spec, and gives its text and, for a number, its signed distance from the row.
std::pair<std::string, std::optional<double>> add_bound(const ast::Bound& bound, WindowSpec& spec,
                                                        const Environment& env) {
  if (bound.kind == FrameBound::UnboundedPreceding) return {"UNBOUNDED PRECEDING", {}};
  if (bound.kind == FrameBound::UnboundedFollowing) return {"UNBOUNDED FOLLOWING", {}};
  if (bound.kind == FrameBound::CurrentRow) return {"CURRENT ROW", {}};
  const ExprPtr written = bind_constant(bound.offset, env);
  if (!is_constant(written))
    fail_mismatch("SPECIFIED_WINDOW_FRAME_WITHOUT_FOLDABLE", spec_text(spec),
                  "A window frame bound is not a literal.");
  const Column value = evaluate_constant(written);
  spec.bounds.push_back(spec.frame.rows ? row_offset(literal(value), bound.preceding, spec)
                                        : range_bound(literal(value), bound.preceding, spec, env.conf));
  std::string text = pretty_name(written) + (bound.preceding ? " PRECEDING" : " FOLLOWING");
  if (!value.type().is_numeric() || value.is_null(0)) return {text, {}};
  const auto distance = cast_column(value, TypeKind::Double, CastMode::Legacy, env.conf).at<double>(0);
  return {text, bound.preceding ? -distance : distance};
}

// A bound may lie past the largest value of a decimal key, so the key gets one more digit.
void widen_decimal_key(WindowSpec& spec, const Conf& conf) {
  ExprPtr& key = spec.order_by[0];
  if (!key->type.is(TypeKind::Decimal) || key->type.precision() == DataType::kMaxPrecision) return;
  const DataType wider = DataType::decimal(key->type.precision() + 1, key->type.scale());
  key = sort_key(implicit_cast(key->children[0], wider, conf), *key->as<SortKey>());
}

void set_frame(const ast::Frame& frame, WindowSpec& spec, const Environment& env) {
  spec.frame = {frame.rows, frame.lower.kind, frame.upper.kind};
  const bool whole = frame.lower.kind == FrameBound::UnboundedPreceding &&
                     frame.upper.kind == FrameBound::UnboundedFollowing;
  if (!frame.rows && !whole && spec.order_by.empty()) {
    fail_mismatch("RANGE_FRAME_WITHOUT_ORDER", spec_text(spec),
                  "A range window frame cannot be used in an unordered window specification.");
  }
  if (!frame.rows && (frame.lower.kind == FrameBound::Offset || frame.upper.kind == FrameBound::Offset))
    widen_decimal_key(spec, env.conf);
  const auto [lower_text, lower] = add_bound(frame.lower, spec, env);
  const auto [upper_text, upper] = add_bound(frame.upper, spec, env);
  spec.frame_text = frame_words(frame.rows, lower_text, upper_text);
  if (frame.lower.kind == FrameBound::UnboundedFollowing ||
      frame.upper.kind == FrameBound::UnboundedPreceding) {
    fail_mismatch("SPECIFIED_WINDOW_FRAME_INVALID_BOUND", spec.frame_text,
                  fmt::format(R"(Window frame upper bound "{}" does not follow the lower bound "{}".)",
                              upper_text, lower_text));
  }
  if (lower && upper && *lower > *upper) {
    fail_mismatch("SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON", spec.frame_text,
                  "The lower bound of a window frame must be less than or equal to the upper bound.");
  }
}

// The one frame that a ranking or offset function works over.
std::optional<ast::Frame> required_frame(const ExprPtr& function) {
  using enum WindowFunction::Kind;
  if (!function->is<WindowCall>()) return std::nullopt;
  const WindowFunction& window = *function->as<WindowCall>()->function;
  if (window.kind == NthValue) return std::nullopt;
  if (window.kind != Shift)
    return ast::Frame{window.kind != CumeDist, {FrameBound::UnboundedPreceding}, {FrameBound::CurrentRow}};
  const ast::Bound row{FrameBound::Offset,
                       ast::make_expression(ast::Literal{long_literal(window.offset)->as<Literal>()->value})};
  return ast::Frame{true, row, row};
}

void choose_frame(const ExprPtr& function, const std::optional<ast::Frame>& written, WindowSpec& spec,
                  const Environment& env) {
  const bool ordered = !spec.order_by.empty();
  if (function->is<WindowCall>() && !ordered) {
    fail_analysis("",
                  fmt::format("Window function {} requires window to be ordered, please add ORDER BY clause.",
                              pretty_name(function)));
  }
  const ast::Frame usual{!ordered,
                         {FrameBound::UnboundedPreceding},
                         {ordered ? FrameBound::CurrentRow : FrameBound::UnboundedFollowing}};
  const std::optional<ast::Frame> required = required_frame(function);
  WindowSpec as_written = spec;
  set_frame(required.value_or(written.value_or(usual)), spec, env);
  if (!required || !written) return;
  set_frame(*written, as_written, env);
  if (as_written.frame_text == spec.frame_text) return;
  fail_analysis("", fmt::format("Window Frame {} must match the required frame {} of {}.",
                                as_written.frame_text, spec.frame_text, pretty_name(function)));
}

ExprPtr bind_windowed_function(const ast::ExpressionPtr& expression, Scope& scope) {
  if (expression->as<ast::Function>() != nullptr) return bind_call(*expression, scope, true);
  if (const auto* python = expression->as<PythonCall>())
    return bind_python_call(python->function, *expression, scope, true);
  return bind_expression(expression, scope);
}

ExprPtr over(const ExprPtr& function, const WindowSpec& spec) {
  if (const auto* aggregate = function->as<AggregateCall>(); aggregate != nullptr && aggregate->distinct) {
    fail_analysis("DISTINCT_WINDOW_FUNCTION_UNSUPPORTED",
                  fmt::format("Distinct window functions are not supported: {}.", in_quotes(function)));
  }
  if (const auto* aggregate = function->as<AggregateCall>(); aggregate != nullptr && aggregate->has_filter)
    fail_analysis("", "Window aggregate function with filter predicate is not supported yet.");
  return make_expr({.node = spec.frame,
                    .children = Exprs{function} + spec.bounds + spec.partition_by + spec.order_by,
                    .type = function->type,
                    .nullable = function->nullable});
}

// Takes the partitioning and order out of a Windowed's children, and has `below` compute its inputs.
Window split_window(const ExprPtr& windowed, Exprs& below) {
  const auto as_input = [&](const ExprPtr& expr) {
    return expr->is<Attribute>() || is_constant(expr) ? expr : column_for(expr, below);
  };
  const Windowed& frame = *windowed->as<Windowed>();
  const Exprs& children = windowed->children;
  const auto rest = children.begin() + 1 + (frame.lower == FrameBound::Offset ? 1 : 0) +
                    (frame.upper == FrameBound::Offset ? 1 : 0);
  Window window;
  Exprs own(children.begin(), rest);
  own[0] = with_children(own[0], transformed(own[0]->children, as_input));
  for (const ExprPtr& key : Exprs(rest, children.end())) {
    if (!key->is<SortKey>()) {
      window.partition_by.push_back(as_input(key));
      continue;
    }
    const ExprPtr& value = key->children[0];
    const ExprPtr column = as_input(value);
    window.order_by.push_back(with_children(key, {column}));
    for (std::size_t bound = 1; !frame.rows && bound < own.size(); ++bound)
      own[bound] = rewrite_down(
          own[bound], [&](const ExprPtr& expr) { return same_meaning(expr, value) ? column : expr; });
  }
  window.functions = {alias(with_children(windowed, std::move(own)), pretty_name(windowed))};
  return window;
}

}  // namespace

ExprPtr bind_window(const ast::Expression& expression, Scope& scope) {
  const ast::Over& written = *expression.as<ast::Over>();
  const bool was_in_window = std::exchange(scope.in_window, true);
  const ExprPtr function = bind_windowed_function(expression.children[0], scope);
  WindowSpec spec{.partition_by = bind_all(written.partition_by, scope)};
  for (const ast::ExpressionPtr& key : written.order_by) spec.order_by.push_back(bind_sort_key(key, scope));
  scope.in_window = was_in_window;
  for (const ExprPtr& key : spec.partition_by) require_orderable(key);
  choose_frame(function, written.frame, spec, scope.env);

  // A function may be defined by several aggregates, and then the window holds for each.
  const ExprPtr result = rewrite_down(function, [&](const ExprPtr& expr) {
    return is_aggregate_call(*expr) || expr->is<WindowCall>() ? over(expr, spec) : expr;
  });
  if (result == function) {
    fail_analysis("UNSUPPORTED_EXPR_FOR_WINDOW",
                  fmt::format("Expression {} not supported within a window function.", in_quotes(function)));
  }
  std::string name = pretty_name(function);
  if (name == "rank()" || name == "dense_rank()" || name == "percent_rank()") name = to_upper(name);
  return spelled(result, name + " OVER " + spec_text(spec));
}

PlanPtr add_windows(Exprs& exprs, PlanPtr input) {
  // Each round computes the windows that have no other in their arguments.
  while (std::ranges::any_of(exprs, has_node<Windowed>)) {
    Exprs below = input->output();
    std::vector<Window> windows;
    const ExprRewrite extract = [&](const ExprPtr& expr) {
      if (!expr->is<Windowed>() || std::ranges::any_of(expr->children, has_node<Windowed>)) return expr;
      Window own = split_window(expr, below);
      const auto shared = std::ranges::find_if(windows, [&](const Window& other) {
        return std::ranges::equal(own.partition_by, other.partition_by, same_meaning) &&
               std::ranges::equal(own.order_by, other.order_by, same_meaning);
      });
      if (shared != windows.end()) return column_for(own.functions[0], shared->functions);
      return attribute_of(windows.emplace_back(std::move(own)).functions[0]);
    };
    for (ExprPtr& expr : exprs) expr = rewrite_down(expr, extract);
    input = project_if_needed(std::move(below), input);
    for (Window& window : windows) input = make_plan(std::move(window), {input});
  }
  return input;
}

}  // namespace firedrill::analysis
