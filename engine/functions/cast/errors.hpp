#pragma once

#include <string>
#include <string_view>

#include "engine/base/error.hpp"
#include "engine/column/column.hpp"

// The errors that casts and arithmetic raise with ANSI on.
namespace firedrill {

inline constexpr std::string_view kAnsiAdvice =
    R"(If necessary set "spark.sql.ansi.enabled" to "false" to bypass this error.)";

std::string sql_value(const Column& values, std::int64_t row);  // As a literal: 'a', 1L, 1.5D.
std::string sql_string(std::string_view text);
std::string quoted_type(const DataType& type);

// `alternative` is the try_ function to suggest, if there is one.
[[noreturn]] void fail_overflow(std::string_view what, std::string_view alternative = {});
[[noreturn]] void fail_interval_overflow(std::string_view alternative = {});
[[noreturn]] void fail_decimal_range(std::string_view value, const DataType& type);
[[noreturn]] void fail_cast_overflow(const Column& values, std::int64_t row, const DataType& to);
[[noreturn]] void fail_cast_input(const Column& values, std::int64_t row, const DataType& to);

}  // namespace firedrill
