#include <fmt/format.h>

#include "engine/functions/cast/rules.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/functions/scalar/operators/operands.hpp"
#include "engine/values/decimal.hpp"

namespace firedrill::scalars {
namespace {

DataType decimal_result_type(Arithmetic operation, const DataType& a, const DataType& b) {
  const int a_whole = a.precision() - a.scale();
  const int b_whole = b.precision() - b.scale();
  const int scale = std::max(a.scale(), b.scale());
  switch (operation) {
    case Add:
    case Subtract:
      return adjusted_decimal(std::max(a_whole, b_whole) + scale + 1, scale);
    case Multiply:
      return adjusted_decimal(a.precision() + b.precision() + 1, a.scale() + b.scale());
    case Divide: {
      const int places = std::max(6, a.scale() + b.precision() + 1);
      return adjusted_decimal(a_whole + b.scale() + places, places);
    }
    case Quotient:
      return Long;
    default:
      return adjusted_decimal(std::min(a_whole, b_whole) + scale, scale);
  }
}

// With ANSI off a string is a double. With it on, it follows the other side, which is not a string too.
void promote_string_operands(CallSite& site) {
  for (const std::size_t side : {0, 1}) {
    if (!site.type(side).is(String)) continue;
    if (!site.conf.ansi()) {
      cast_argument(site, side, Double);
    } else if (const std::optional<DataType> type = ansi_type_for_string(site.type(1 - side))) {
      cast_operands(site, *type);
    }
  }
}

DataType number_result_type(CallSite& site, Arithmetic operation) {
  promote_string_operands(site);
  if (operation == Divide && site.type(0).is(Null) && site.type(1).is_numeric()) cast_operands(site, Double);
  if (align_decimals(site)) return decimal_result_type(operation, site.type(0), site.type(1));
  const auto both = [&](bool (DataType::*test)() const) {
    return ((site.type(0).*test)() || site.type(0).is(Null)) &&
           ((site.type(1).*test)() || site.type(1).is(Null));
  };
  if (operation == Quotient && both(&DataType::is_integral)) cast_operands(site, Long);
  if ((operation == Divide && both(&DataType::is_numeric)) ||
      (site.type(0).is(Null) && site.type(1).is(Null)))
    cast_operands(site, Double);
  if ((operation == Quotient || !both(&DataType::is_numeric)) && !same_type(site.type(0), site.type(1)))
    reject_operand_types(site);
  DataType type = unify_operands(site);
  if (operation == Quotient ? type.is(Long) : type.is_numeric()) return type;
  reject_operand_type(
      site, operation <= Subtract
                ? R"(("NUMERIC" or "INTERVAL DAY TO SECOND" or "INTERVAL YEAR TO MONTH" or "INTERVAL"))"
            : operation == Divide ? R"(("DOUBLE" or "DECIMAL"))"
            : operation == Quotient
                ? R"(("BIGINT" or "DECIMAL" or "INTERVAL YEAR TO MONTH" or "INTERVAL DAY TO SECOND"))"
                : R"("NUMERIC")");
}

ExprPtr bind_numbers(CallSite& site, Arithmetic operation, CastMode mode) {
  const DataType type = number_result_type(site, operation);
  const bool makes_nulls =
      operation >= Divide || mode == CastMode::Try || (type.is(Decimal) && mode != CastMode::Ansi);
  const bool has_constant = site[0]->is<Literal>() || site[1]->is<Literal>();
  return site.scalar(type,
                     {.kernel = number_kernel(operation, mode),
                      .nulls = nullable_if(makes_nulls),
                      .can_fail = mode == CastMode::Ansi && (operation >= Divide || !type.is_floating()),
                      .one_to_one = operation <= Divide && has_constant,
                      .variant = std::to_string(std::to_underlying(mode))});
}

Binder arithmetic(Arithmetic operation, const char* symbol) {
  return [operation, symbol](CallSite& site) {
    site.expect_count(2);
    if (site.name == symbol && operation != PositiveRemainder) site.display = infix(symbol);
    rename_call(site, symbol);
    if (ExprPtr bound = bind_datetime_arithmetic(site, operation)) return bound;
    return bind_numbers(site, operation, cast_mode(site.conf));
  };
}

Binder try_arithmetic(Arithmetic operation, const char* symbol) {
  return [operation, symbol](CallSite& site) {
    site.expect_count(2);
    const auto is_number_like = [&](std::size_t side) { return site.type(side).kind() <= String; };
    if (!is_number_like(0) || !is_number_like(1)) return try_form(arithmetic(operation, symbol))(site);
    const CallSite written = site;
    for (const std::size_t side : {0, 1}) {
      if (site.conf.ansi() && site.type(side).is(String) && written.type(1 - side).is_numeric())
        site.arguments[side] =
            explicit_cast(site[side], *ansi_type_for_string(site.type(1 - side)), CastMode::Try, site.conf);
    }
    return written.defined_as(bind_numbers(site, operation, CastMode::Try));
  };
}

DataType signed_operand(CallSite& site) {
  site.expect_count(1);
  if (!site.type(0).is_ansi_interval() &&
      !(site.type(0).is(TypeKind::CalendarInterval) && site.name != "abs"))
    coerce_to_number(site, 0);
  return site.type(0);
}

ExprPtr bind_negation(CallSite& site) {
  const DataType type = signed_operand(site);
  const bool absolute = site.name == "abs";
  if (site.name == "unary-")
    site.display = [](std::span<const std::string> text) { return "(- " + text[0] + ")"; };
  return site.scalar(type, {.kernel = negate_kernel(absolute, site.conf.ansi()),
                            .can_fail = type.is_ansi_interval() || (site.conf.ansi() && type.is_integral()),
                            .one_to_one = !absolute,
                            .variant = site.conf.ansi() ? "ansi" : ""});
}

ExprPtr bind_minus(CallSite& site) {
  if (site.size() != 1) return arithmetic(Subtract, "-")(site);
  site.name = "unary-";
  return bind_negation(site);
}

ExprPtr bind_positive(CallSite& site) {
  site.display = [](std::span<const std::string> text) { return "(+ " + text[0] + ")"; };
  return site.scalar(signed_operand(site),
                     {.kernel = [](const Arguments& args) { return args[0]; }, .one_to_one = true});
}

}  // namespace

void add_arithmetic(FunctionRegistry& registry) {
  registry.add({"+", kSqlOnly, "Adds numbers or intervals, or moves a date or timestamp forward.",
                arithmetic(Add, "+")});
  registry.add({"-", kSqlOnly, "Subtracts, or with one operand changes its sign.", bind_minus});
  registry.add({"*", kSqlOnly, "Multiplies numbers, or an interval by a number.", arithmetic(Multiply, "*")});
  registry.add({"/", kSqlOnly, "Divides. Integers give a double.", arithmetic(Divide, "/")});
  registry.add({"div", kSqlOnly, "Divides and drops the fraction.", arithmetic(Quotient, "div")});
  registry.add(
      {"%", kSqlOnly, "The remainder, with the sign of the dividend.", arithmetic(Remainder, "%"), {"mod"}});
  registry.add({"pmod", "dividend, divisor", "The remainder, never negative for a positive divisor.",
                arithmetic(PositiveRemainder, "pmod")});
  registry.add({"negative", "col", "Changes the sign.", bind_negation, {}, {"negate"}});
  registry.add({"positive", "col", "The value itself.", bind_positive});
  registry.add({"abs", "col", "The absolute value.", bind_negation});
  registry.add({"try_add", "left, right", "Adds, or gives NULL on overflow.", try_arithmetic(Add, "+")});
  registry.add({"try_subtract", "left, right", "Subtracts, or gives NULL on overflow.",
                try_arithmetic(Subtract, "-")});
  registry.add({"try_multiply", "left, right", "Multiplies, or gives NULL on overflow.",
                try_arithmetic(Multiply, "*")});
  registry.add({"try_divide", "left, right", "Divides, or gives NULL for a zero divisor.",
                try_arithmetic(Divide, "/")});
  registry.add({"try_mod", "left, right", "The remainder, or NULL for a zero divisor.",
                try_arithmetic(Remainder, "%")});
}

}  // namespace firedrill::scalars
