#include "engine/functions/call_site.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "engine/expr/display.hpp"
#include "engine/expr/evaluator.hpp"
#include "engine/expr/nullability.hpp"
#include "engine/expr/traverse.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/values/decimal.hpp"

namespace firedrill {
namespace {

using CallDisplay = decltype(CallSite::display);

bool stands_for_its_kind(const DataType& type) {
  return type == DataType(type.kind()) &&
         (type.is(TypeKind::Decimal) || type.is_nested() || type.is_ansi_interval());
}

// The type of a kind that a value is cast to.
std::optional<DataType> target_type(const DataType& from, const DataType& wanted) {
  using enum TypeKind;
  if (!stands_for_its_kind(wanted) || wanted.is_ansi_interval()) return wanted;
  if (wanted.is_nested()) {
    if (!from.is(Null)) return std::nullopt;
    return wanted.is(Array) ? DataType::array(Null)
           : wanted.is(Map) ? DataType::map(Null, Null)
                            : DataType::struct_of({});
  }
  return decimal_type_for(from);
}

std::string wanted_name(const DataType& type) {
  if (type.is_nested() && type.fields().empty()) return to_upper(type.simple_name());
  return type == DataType(TypeKind::Decimal) ? "DECIMAL" : type.sql_name();
}

std::string ordinal_word(std::size_t index) {
  static constexpr std::array kWords{"first", "second", "third"};
  return index < kWords.size() ? kWords[index] : fmt::format("{}th", index + 1);
}

std::string written_call(const std::string& name, const Exprs& arguments, bool distinct,
                         const CallDisplay& display) {
  std::vector<std::string> texts;
  for (const ExprPtr& argument : arguments)
    texts.push_back(argument ? pretty_name(argument) : "lambdafunction");
  return display ? display(texts)
                 : fmt::format("{}({}{})", name, distinct ? "DISTINCT " : "", fmt::join(texts, ", "));
}

}  // namespace

void CallSite::expect_count(std::size_t least, std::size_t most) const {
  if (size() >= least && size() <= most) return;
  std::vector<std::size_t> counts{least};
  while (most != kAny && counts.back() < most) counts.push_back(counts.back() + 1);
  const std::string expected = most == kAny    ? fmt::format("> {}", static_cast<std::int64_t>(least) - 1)
                               : least == most ? std::to_string(least)
                                               : fmt::format("{}", counts);
  fail_analysis("WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
                fmt::format("The {} requires {} parameters but the actual number is {}.", backquoted(name),
                            expected, size()));
}

void CallSite::coerce(std::size_t index, std::initializer_list<DataType> types) {
  if (!arguments[index])
    fail_analysis(
        "INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION",
        fmt::format("Parameter {} of {} cannot be a lambda function.", index + 1, backquoted(name)));
  const DataType from = type(index);
  for (const DataType& wanted : types) {
    if (stands_for_its_kind(wanted) ? from.is(wanted.kind()) : same_type(from, wanted)) return;
  }
  std::vector<std::string> names;
  for (const DataType& wanted : types) {
    const std::optional<DataType> target = target_type(from, wanted);
    if (target && (from.is(TypeKind::Null) || can_cast_implicitly(from, *target, conf))) {
      arguments[index] = implicit_cast(arguments[index], *target, conf, origin);
      return;
    }
    names.push_back('"' + wanted_name(wanted) + '"');
  }
  wrong_type(index, names.size() == 1 ? names[0] : fmt::format("({})", fmt::join(names, " or ")));
}

void CallSite::expect(std::initializer_list<DataType> types, std::size_t optional) {
  expect_count(types.size() - optional, types.size());
  for (std::size_t index = 0; index < size(); ++index) coerce(index, types.begin()[index]);
}

DataType CallSite::unify(std::size_t first) {
  std::vector<DataType> types;
  for (std::size_t index = first; index < size(); ++index) types.push_back(type(index));
  if (types.empty()) return TypeKind::Null;
  const std::optional<DataType> common = common_type(types, conf);
  if (!common) {
    std::vector<std::string> names;
    for (const DataType& each : types) names.push_back('"' + each.sql_name() + '"');
    mismatch("DATA_DIFF_TYPES",
             fmt::format("Input to {} should all be the same type, but it's {}.", backquoted(name),
                         name == "in" ? fmt::format("[{}]", fmt::join(names, ", "))
                                      : fmt::format("({})", fmt::join(names, " or "))));
  }
  for (std::size_t index = first; index < size(); ++index)
    arguments[index] = implicit_cast(arguments[index], *common, conf, origin);
  return *common;
}

Column CallSite::constant(std::size_t index) const {
  if (!is_constant(arguments[index])) {
    mismatch("NON_FOLDABLE_INPUT",
             fmt::format(R"(the {} input should be a foldable "{}" expression; however, got "{}".)",
                         ordinal_word(index), type(index).sql_name(), pretty_name(arguments[index])));
  }
  return evaluate_constant(arguments[index]);
}

std::optional<Column> CallSite::try_constant(std::size_t index) const {
  if (!is_constant(arguments[index])) return std::nullopt;
  try {
    return evaluate_constant(arguments[index]);
  } catch (const SparkError&) {
    return std::nullopt;
  }
}

const ExprPtr& CallSite::lambda(std::size_t index, const Schema& parameters) {
  // Any other expression in a lambda's place is a lambda that reads no parameter.
  ExprPtr& place = arguments[index];
  if (!place) {
    place = resolve_lambda(index, parameters);
  } else if (!place->is<Lambda>()) {
    place =
        make_expr({.node = Lambda{}, .children = {place}, .type = place->type, .nullable = place->nullable});
  }
  return place;
}

void CallSite::mismatch(std::string_view sub_condition, std::string_view detail) const {
  fail_analysis(fmt::format("DATATYPE_MISMATCH.{}", sub_condition),
                fmt::format("Cannot resolve \"{}\" due to data type mismatch: {}", text(), detail));
}

void CallSite::wrong_type(std::size_t index, std::string_view required) const {
  const char* quote = required.contains('"') ? "" : "\"";
  mismatch("UNEXPECTED_INPUT_TYPE",
           fmt::format(R"(The {} parameter requires the {}{}{} type, however "{}" has the type "{}".)",
                       ordinal_word(index), quote, required, quote, pretty_name(arguments[index]),
                       type(index).sql_name()));
}

ExprPtr CallSite::scalar(const DataType& type, ScalarFunction function) const {
  if (!function.display) function.display = display;
  const bool nullable = call_is_nullable(function, arguments);
  return make_expr({.node = Call{name, std::make_shared<const ScalarFunction>(std::move(function))},
                    .children = arguments,
                    .type = type,
                    .nullable = nullable,
                    .origin = origin});
}

ExprPtr CallSite::defined_as(const ExprPtr& replacement) const {
  Expr named = *replacement;
  if (!named.origin) named.origin = origin;
  named.spelling = [name = name, arguments = arguments, distinct = distinct, display = display] {
    return written_call(name, arguments, distinct, display);
  };
  return make_expr(std::move(named));
}

std::string CallSite::text() const { return written_call(name, arguments, distinct, display); }

CallDisplay infix(std::string symbol) {
  return [symbol = std::move(symbol)](std::span<const std::string> sides) {
    return fmt::format("({})", fmt::join(sides, " " + symbol + " "));
  };
}

}  // namespace firedrill
