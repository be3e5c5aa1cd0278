#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/column/compare.hpp"
#include "engine/column/validity.hpp"
#include "engine/expr/build.hpp"
#include "engine/functions/cast/rules.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/functions/scalar/operators/operands.hpp"
#include "engine/types/bounded_text.hpp"
#include "engine/values/decimal.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill::scalars {
namespace {

enum class Relation { Equal, Less, LessOrEqual };

template <class T>
bool precedes(const T& a, const T& b) {
  if constexpr (std::is_floating_point_v<T>) return (a < b) | ((a == a) & (b != b));
  return a < b;
}

template <class T>
bool matches(const T& a, const T& b) {
  if constexpr (std::is_floating_point_v<T>) return (a == b) | ((a != a) & (b != b));
  if constexpr (std::is_same_v<T, Text>) return same_text(a, b);
  return a == b;
}

// Says nothing of NULLs.
Column relate(const Column& a, const Column& b, Relation relation) {
  const auto each_row = [&](const auto& test) { return generate_column<bool>(Boolean, a.size(), test); };
  if (a.type().is_nested() || a.type().is(Null)) {
    return each_row([&](std::int64_t row) {
      const int order = compare_rows(a, row, b, row);
      return relation == Relation::Equal ? order == 0 : relation == Relation::Less ? order < 0 : order <= 0;
    });
  }
  return with_value_type(a.type(), [&]<class Value>(Value) {
    using T = std::conditional_t<std::is_same_v<Value, bool>, std::int8_t, Value>;
    if (relation == Relation::Equal)
      return each_row([&](std::int64_t row) { return matches(a.at<T>(row), b.at<T>(row)); });
    const bool flip = relation == Relation::LessOrEqual;
    const Column& first = flip ? b : a;
    const Column& second = flip ? a : b;
    return each_row([&](std::int64_t row) { return precedes(first.at<T>(row), second.at<T>(row)) != flip; });
  });
}

std::int64_t char_length(const ExprPtr& value) {
  const auto* column = value->as<Attribute>();
  const auto bound = column != nullptr ? bounded_text_in(column->metadata) : std::nullopt;
  return bound && bound->pads ? bound->length : 0;
}

// A CHAR(n) column is stored with closing spaces. Spark pads the constants and CHAR columns that it meets.
void pad_for_char_columns(CallSite& site) {
  std::vector<std::int64_t> lengths;
  for (const ExprPtr& value : site.arguments) lengths.push_back(char_length(value));
  if (std::ranges::max(lengths) == 0) return;
  for (std::size_t at = 0; at < site.size(); ++at) {
    const std::optional<Column> text = site.type(at).is(String) ? site.try_constant(at) : std::nullopt;
    if (!text && lengths[at] == 0) return;
    if (text && text->is_valid(0)) lengths[at] = utf8::length(text->text(0));
  }
  const auto longest = static_cast<std::int32_t>(std::ranges::max(lengths));
  for (std::size_t at = 0; at < site.size(); ++at) {
    if (lengths[at] < longest)
      site.arguments[at] = call("rpad", {site[at], integer_literal(longest), string_literal(" ")});
  }
}

// The fields of (a, b) IN ((1, 2)) meet by position.
void name_fields_alike(CallSite& site) {
  const Schema named = site.type(0).fields();
  for (std::size_t at = 1; site.type(0).is(Struct) && at < site.size(); ++at) {
    Schema fields = site.type(at).fields();
    if (!site.type(at).is(Struct) || fields.size() != named.size()) continue;
    for (std::size_t field = 0; field < fields.size(); ++field) fields[field].name = named[field].name;
    cast_argument(site, at, DataType::struct_of(fields));
  }
}

void align_comparison(CallSite& site, bool equality) {
  site.expect_count(2);
  pad_for_char_columns(site);
  for (const std::size_t side : {0, 1}) {
    const DataType other = site.type(1 - side);
    if (site.type(side).is(String) && site.conf.ansi()) {
      if (const std::optional<DataType> type = ansi_type_for_string(other)) cast_operands(site, *type);
    } else if (site.type(side).is(String) &&
               (other.is_numeric() || other.is_datetime() || other.is(Boolean) || other.is(Binary))) {
      cast_operands(site, other.is(Decimal) ? Double : other);
    } else if (equality && site.type(side).is(Boolean) && other.is_numeric() && !site.conf.ansi()) {
      cast_argument(site, side, other);
    }
  }
  if (align_decimals(site))
    cast_operands(site, *common_type(std::array{site.type(0), site.type(1)}, site.conf));
  require_orderable(site, unify_operands(site), site.name);
}

// An integer compared with a decimal literal stays an integer: `i > 1.5` is `i > 1`.
void round_decimal_bound(CallSite& site, std::size_t side, Rounding rounding) {
  const auto* bound = site[side]->as<Literal>();
  if (bound == nullptr || !site.type(side).is(Decimal) || bound->value.is_null(0) ||
      !site.type(1 - side).is_integral())
    return;
  const Int128 whole =
      divide_rounding(bound->value.at<Int128>(0), kPowersOfTen[site.type(side).scale()], rounding);
  if (whole == static_cast<std::int64_t>(whole))
    site.arguments[side] = long_literal(static_cast<std::int64_t>(whole));
}

Binder comparison(const char* symbol, Relation relation, bool reversed = false) {
  return [=](CallSite& site) {
    site.name = symbol;
    site.display = infix(symbol);
    if (relation != Relation::Equal && site.size() == 2) {
      const bool strict = relation == Relation::Less;
      round_decimal_bound(site, reversed ? 1 : 0, strict ? Rounding::Floor : Rounding::Ceiling);
      round_decimal_bound(site, reversed ? 0 : 1, strict ? Rounding::Ceiling : Rounding::Floor);
    }
    align_comparison(site, relation == Relation::Equal);
    return site.scalar(Boolean, [=](const Arguments& args) {
      return relate(args[reversed ? 1 : 0], args[reversed ? 0 : 1], relation)
          .with_nulls_of(args[0])
          .with_nulls_of(args[1]);
    });
  };
}

ExprPtr bind_null_safe_equality(CallSite& site) {
  if (site.name == "<=>") site.display = infix("<=>");
  rename_call(site, "<=>");
  align_comparison(site, true);
  const auto kernel = [](const Arguments& args) {
    const Column equal = relate(args[0], args[1], Relation::Equal);
    return generate_column<bool>(Boolean, args.rows, [&](std::int64_t row) {
      return args[0].is_valid(row) == args[1].is_valid(row) && (args[0].is_null(row) || equal.at<bool>(row));
    });
  };
  return site.scalar(Boolean, {.kernel = kernel, .nulls = Nulls::Never});
}

// Whether each value is among `sorted`, which has no NULLs.
Column search_sorted(const Column& values, const Column& sorted) {
  return with_value_type(values.type(), [&]<class T>(T) {
    return generate_column<bool>(Boolean, values.size(), [&](std::int64_t row) {
      const T value = values.at<T>(row);
      std::int64_t first = 0;
      for (std::int64_t count = sorted.size(); count > 1; count -= count / 2)
        first += precedes(value, sorted.at<T>(first + count / 2)) ? 0 : count / 2;
      return matches(value, sorted.at<T>(first));
    });
  });
}

// A miss is NULL if any candidate is.
Column settle_membership(const Column& found, const Arguments& args) {
  if (std::ranges::none_of(args.columns.subspan(1), &Column::may_have_nulls))
    return found.with_nulls_of(args[0]);
  Column::Layout layout = found.layout();
  layout.validity = make_validity(args.rows, [&](std::int64_t row) {
    return args[0].is_valid(row) &&
           (found.at<bool>(row) ||
            std::ranges::all_of(args.columns, [row](const Column& each) { return each.is_valid(row); }));
  });
  return Column(std::move(layout));
}

Column is_among_columns(const Arguments& args) {
  std::vector<std::uint8_t> found(args.rows);
  for (const Column& candidates : args.columns.subspan(1)) {
    const Column equal = relate(args[0], candidates, Relation::Equal);
    for (std::int64_t row = 0; row < args.rows; ++row)
      found[row] |= equal.at<bool>(row) && candidates.is_valid(row) ? 1 : 0;
  }
  const Column result =
      generate_column<bool>(Boolean, args.rows, [&](std::int64_t row) { return found[row] != 0; });
  return args.size() == 1 ? result : settle_membership(result, args);
}

// For a long list of constants, which the evaluator then leaves out of the arguments. Otherwise null.
Kernel set_kernel(const CallSite& site) {
  constexpr std::size_t kShortList = 4;
  if (site.size() <= 1 + kShortList || site.type(0).is_nested()) return nullptr;
  std::vector<Column> constants;
  for (std::size_t index = 1; index < site.size(); ++index) {
    const std::optional<Column> value = site.try_constant(index);
    if (!value) return nullptr;
    if (value->is_valid(0)) constants.push_back(*value);
  }
  if (constants.empty()) return nullptr;
  std::ranges::sort(constants, [](const Column& a, const Column& b) { return compare_rows(a, 0, b, 0) < 0; });
  return [sorted = concat(constants), has_null = constants.size() + 1 < site.size()](const Arguments& args) {
    const Column found = search_sorted(args[0], sorted);
    if (!has_null) return found.with_nulls_of(args[0]);
    const std::array columns{args[0], Column::nulls(sorted.type(), args.rows)};
    return settle_membership(found, {columns, args.rows, args.result_type, args.context, args.state});
  };
}

ExprPtr bind_in(CallSite& site) {
  site.expect_count(1, CallSite::kAny);
  site.display = [](std::span<const std::string> text) {
    return fmt::format("({} IN ({}))", text[0], fmt::join(text.subspan(1), ", "));
  };
  pad_for_char_columns(site);
  name_fields_alike(site);
  require_orderable(site, site.unify(), "in");
  const Kernel set = set_kernel(site);
  return site.scalar(
      Boolean,
      {.kernel = set ? set : is_among_columns, .nulls = Nulls::WhenAnyIs, .variant = set ? "set" : ""});
}

Binder connective(Form form, const char* word) {
  return [=](CallSite& site) {
    site.expect_count(2);
    site.display = infix(word);
    for (const std::size_t side : {0, 1}) {
      if (site.type(side).is(Null) ||
          (site.type(side).is(String) && site.type(1 - side).is(Boolean) && site.conf.ansi()))
        cast_argument(site, side, Boolean);
    }
    if (!unify_operands(site).is(Boolean)) reject_operand_type(site, R"("BOOLEAN")");
    return site.scalar(Boolean, {.nulls = Nulls::WhenAnyIs, .form = form});
  };
}

ExprPtr bind_not(CallSite& site) {
  site.name = "not";
  site.display = [](std::span<const std::string> text) { return "(NOT " + text[0] + ")"; };
  site.expect({Boolean});
  return site.scalar(Boolean, total_kernel<std::uint8_t>([](std::uint8_t value) { return value == 0; }));
}

ExprPtr bind_not_equal(CallSite& site) { return call_at(site, "not", {call_at(site, "=", site.arguments)}); }

ExprPtr bind_between(CallSite& site) {
  site.expect_count(3);
  return site.defined_as(call_at(
      site, "and", {call_at(site, ">=", {site[0], site[1]}), call_at(site, "<=", {site[0], site[2]})}));
}

}  // namespace

void add_comparisons(FunctionRegistry& registry) {
  using enum Relation;
  registry.add(
      {"=", kSqlOnly, "Whether two values are equal. NaN equals NaN.", comparison("=", Equal), {"=="}});
  registry.add({"!=", kSqlOnly, "Whether two values differ.", bind_not_equal, {"<>"}});
  registry.add({"<=>", kSqlOnly, "Equality under which NULL equals NULL.", bind_null_safe_equality});
  registry.add({"equal_null", "col1, col2", "The same as `<=>`.", bind_null_safe_equality});
  registry.add({"<", kSqlOnly, "Less than. NaN is greater than any number.", comparison("<", Less)});
  registry.add({"<=", kSqlOnly, "Less than or equal.", comparison("<=", LessOrEqual)});
  registry.add({">", kSqlOnly, "Greater than.", comparison(">", Less, true)});
  registry.add({">=", kSqlOnly, "Greater than or equal.", comparison(">=", LessOrEqual, true)});
  registry.add(
      {"in", kSqlOnly, "Whether a value is in a list. A miss is NULL if the list holds a NULL.", bind_in});
  registry.add(
      {"between", kSqlOnly, "Whether a value lies between two others, both included.", bind_between});
  registry.add(
      {"and", kSqlOnly, "False if either side is, else NULL if either is.", connective(Form::And, "AND")});
  registry.add(
      {"or", kSqlOnly, "True if either side is, else NULL if either is.", connective(Form::Or, "OR")});
  registry.add({"not", kSqlOnly, "The opposite of a boolean.", bind_not, {"!"}});
}

}  // namespace firedrill::scalars
