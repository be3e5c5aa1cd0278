#include "engine/base/error.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace firedrill {
namespace {

// The line of SQL text in which an origin begins.
struct SqlPlace {
  std::size_t line;
  std::size_t column;  // From 0.
  std::string_view text;
};

SqlPlace sql_place(const Origin& origin) {
  const std::string_view sql = *origin.sql;
  const std::string_view before = sql.substr(0, origin.begin);
  const std::size_t start = before.rfind('\n') + 1;
  return {.line = static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1,
          .column = before.size() - start,
          .text = sql.substr(start, sql.find('\n', before.size()) - start)};
}

std::string place_suffix(ErrorClass type, const Origin& origin) {
  if (type == ErrorClass::Analysis && !origin.sql) return {};
  if (!origin.sql || (type != ErrorClass::Analysis && type != ErrorClass::Parse))
    return "\n" + origin_note(origin);
  const SqlPlace place = sql_place(origin);
  if (type == ErrorClass::Analysis) return fmt::format("; line {} pos {}", place.line, place.column);
  return fmt::format(" (line {}, pos {})\n\n== SQL ==\n{}\n{}^^^\n", place.line, place.column, place.text,
                     std::string(place.column, '-'));
}

}  // namespace

std::string origin_note(const Origin& origin) {
  if (!origin.sql) {
    return fmt::format("== DataFrame ==\n\"{}\" was called from\n{}:{}\n", origin.call, origin.file,
                       origin.line);
  }
  const SqlPlace place = sql_place(origin);
  const std::size_t marked = std::min(origin.end - origin.begin, place.text.size() - place.column);
  return fmt::format("== SQL (line {}, position {}) ==\n{}\n{}{}\n", place.line, place.column + 1, place.text,
                     std::string(place.column, ' '), std::string(marked, '^'));
}

std::string_view python_class_name(ErrorClass type) {
  using enum ErrorClass;
  switch (type) {
    case Analysis:
      return "AnalysisException";
    case Parse:
      return "ParseException";
    case Arithmetic:
      return "ArithmeticException";
    case NumberFormat:
      return "NumberFormatException";
    case DateTime:
      return "DateTimeException";
    case ArrayIndexOutOfBounds:
      return "ArrayIndexOutOfBoundsException";
    case IllegalArgument:
      return "IllegalArgumentException";
    case UnsupportedOperation:
      return "UnsupportedOperationException";
    case Runtime:
      return "SparkRuntimeException";
    case Upgrade:
      return "SparkUpgradeException";
    case NoSuchElement:
      return "SparkNoSuchElementException";
    case Python:
      return "PythonException";
    case Spark:
      return "Py4JJavaError";
    case NotSupported:
      return "PySparkNotImplementedError";
  }
  std::unreachable();
}

SparkError::SparkError(ErrorClass type, std::string condition, std::string message) {
  set({.type = type, .condition = std::move(condition), .message = std::move(message)});
}

void SparkError::locate(const OriginPtr& origin) {
  if (detail_->origin || !origin || type() == ErrorClass::Python) return;
  Detail located = *detail_;
  located.origin = origin;
  set(std::move(located));
}

void SparkError::set(Detail detail) {
  const auto made = std::make_shared<Detail>(std::move(detail));
  detail_ = made;
  made->text =
      made->condition.empty() ? made->message : fmt::format("[{}] {}", made->condition, made->message);
  if (!sql_state().empty()) made->text += fmt::format(" SQLSTATE: {}", sql_state());
  if (made->origin) made->text += place_suffix(made->type, *made->origin);
}

void fail(ErrorClass type, std::string condition, std::string message) {
  throw SparkError(type, std::move(condition), std::move(message));
}

void fail_analysis(std::string condition, std::string message) {
  fail(ErrorClass::Analysis, std::move(condition), std::move(message));
}

void not_supported(std::string_view what) {
  fail(ErrorClass::NotSupported, "NOT_SUPPORTED", fmt::format("firedrill does not support {}.", what));
}

}  // namespace firedrill
