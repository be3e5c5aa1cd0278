#pragma once

#include <utility>

#include "engine/column/builder.hpp"
#include "engine/expr/scalar_function.hpp"

// Kernels from functions of plain values. The loops are compiled for each function, so nothing is
// interpreted row by row. In... are the C++ types of the arguments.
namespace firedrill {

// NULL where any argument is. `function` sees only the other rows; it may throw, and may return an optional.
template <class... In, class Function>
Column map_rows(const Arguments& args, Function&& function) {
  ColumnBuilder result(args.result_type, args.rows);
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    for (std::int64_t row = 0; row < args.rows; ++row) {
      if ((args[I].is_valid(row) && ...)) {
        result.append(function(args[I].template at<In>(row)...));
      } else {
        result.append_null();
      }
    }
  }(std::index_sequence_for<In...>{});
  return result.finish();
}

// Faster, for a fixed-width result of a function that is safe on any value: it runs on NULL rows too.
template <class... In, class Function>
Column map_all_rows(const Arguments& args, Function&& function) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    Column result = generate_column<std::invoke_result_t<Function, In...>>(
        args.result_type, args.rows,
        [&](std::int64_t row) { return function(args[I].template at<In>(row)...); });
    ((result = result.with_nulls_of(args[I])), ...);
    return result;
  }(std::index_sequence_for<In...>{});
}

// A column without values that is NULL where any argument is.
inline Column nulls_among(const Arguments& args) {
  Column nulls({.size = args.rows});
  for (const Column& column : args.columns) nulls = nulls.with_nulls_of(column);
  return nulls;
}

// For results of any type: `append(result, row)` adds one value, for each row without a NULL argument.
template <class Append>
Column build_rows(const Arguments& args, Append&& append) {
  ColumnBuilder result(args.result_type, args.rows);
  const Column nulls = nulls_among(args);
  for (std::int64_t row = 0; row < args.rows; ++row)
    nulls.is_valid(row) ? append(result, row) : result.append_null();
  return result.finish();
}

template <class... In, class Function>
Kernel row_kernel(Function function) {
  return [function = std::move(function)](const Arguments& args) { return map_rows<In...>(args, function); };
}

template <class... In, class Function>
Kernel total_kernel(Function function) {
  return
      [function = std::move(function)](const Arguments& args) { return map_all_rows<In...>(args, function); };
}

}  // namespace firedrill
