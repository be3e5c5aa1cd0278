#include "engine/functions/cast/errors.hpp"

#include <fmt/format.h>

#include "engine/expr/build.hpp"
#include "engine/expr/display.hpp"
#include "engine/values/number_text.hpp"

namespace firedrill {

std::string sql_string(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) {
    if (c == '\'' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + "'";
}

std::string sql_value(const Column& values, std::int64_t row) {
  std::string text = pretty_name(literal(values.slice(row, 1)));
  if (values.is_null(row)) return text;
  switch (values.type().kind()) {
    case TypeKind::String:
      return sql_string(text);
    case TypeKind::Byte:
      return text + "Y";
    case TypeKind::Short:
      return text + "S";
    case TypeKind::Long:
      return text + "L";
    case TypeKind::Double:
      return is_ascii_digit(text.back()) ? text + "D" : text;
    case TypeKind::Decimal:
      return text + "BD";
    default:
      return text;
  }
}

std::string quoted_type(const DataType& type) { return '"' + type.sql_name() + '"'; }

void fail_overflow(std::string_view what, std::string_view alternative) {
  const std::string advice =
      alternative.empty()
          ? ""
          : fmt::format(" Use '{}' to tolerate overflow and return NULL instead.", alternative);
  fail(ErrorClass::Arithmetic, "ARITHMETIC_OVERFLOW", fmt::format("{}.{} {}", what, advice, kAnsiAdvice));
}

void fail_interval_overflow(std::string_view alternative) {
  fail(ErrorClass::Arithmetic,
       fmt::format("INTERVAL_ARITHMETIC_OVERFLOW.WITH{}_SUGGESTION", alternative.empty() ? "OUT" : ""),
       "Integer overflow while operating with intervals. " +
           (alternative.empty()
                ? "Try devising appropriate values for the interval parameters."
                : fmt::format("Use `{}` to tolerate overflow and return NULL instead.", alternative)));
}

void fail_decimal_range(std::string_view value, const DataType& type) {
  fail(ErrorClass::Arithmetic, "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION",
       fmt::format(" {} cannot be represented as Decimal({}, {}). {}, and return NULL instead.", value,
                   type.precision(), type.scale(), kAnsiAdvice.substr(0, kAnsiAdvice.size() - 1)));
}

void fail_cast_overflow(const Column& values, std::int64_t row, const DataType& to) {
  fail(ErrorClass::Arithmetic, "CAST_OVERFLOW",
       fmt::format("The value {} of the type {} cannot be cast to {} due to an overflow. Use `try_cast` to "
                   "tolerate overflow and return NULL instead.",
                   sql_value(values, row), quoted_type(values.type()), quoted_type(to)));
}

void fail_cast_input(const Column& values, std::int64_t row, const DataType& to) {
  fail(to.is_numeric()    ? ErrorClass::NumberFormat
       : to.is_datetime() ? ErrorClass::DateTime
                          : ErrorClass::Runtime,
       "CAST_INVALID_INPUT",
       fmt::format(
           "The value {} of the type {} cannot be cast to {} because it is malformed. Correct the value "
           "as per the syntax, or change its target type. Use `try_cast` to tolerate malformed input and "
           "return NULL instead.",
           sql_value(values, row), quoted_type(values.type()), quoted_type(to)));
}

}  // namespace firedrill
