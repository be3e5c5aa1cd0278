#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/functions/cast/cast.hpp"
#include "engine/functions/map_rows.hpp"
#include "engine/functions/registry.hpp"

// What the scalar functions are declared with.
namespace firedrill::scalars {

using enum TypeKind;
using Text = std::string_view;
using Binder = std::function<ExprPtr(CallSite&)>;
using Display = decltype(CallSite::display);

// All that there is to binding most functions.
struct Signature {
  std::vector<DataType> inputs;
  DataType result;
  std::vector<std::variant<std::int32_t, const char*>> defaults;  // Of the last inputs.
  bool nullable = false;                                          // Even where no argument is.
  bool can_fail = false;
  bool one_to_one = false;
  std::string_view shown_as;  // In column names, if not as it was called.
};
ExprPtr bind_signature(CallSite& site, const Signature& signature, Kernel kernel);
Binder with_kernel(Signature signature, Kernel kernel);

// The loop is compiled once for each C++ signature, and calls `function` for each row without a NULL.
template <class Result, class... In>
Kernel kernel_of(Result (*function)(In...)) {
  return row_kernel<In...>(function);
}

template <class Result, class... In>
Binder plain(Signature signature, Result (*function)(In...)) {
  signature.nullable |= requires(Result result) { result.has_value(); };
  return with_kernel(std::move(signature), kernel_of(function));
}

constexpr Nulls nullable_if(bool makes_nulls) {
  return makes_nulls ? Nulls::PropagateOrProduce : Nulls::Propagate;
}

// Checks the count, and fills in the optional arguments that were left out.
void add_defaults(CallSite& site, std::size_t required, const Exprs& defaults);
void cast_argument(CallSite& site, std::size_t index, const DataType& type);
// To its own type if it is a number, else to double.
void coerce_to_number(CallSite& site, std::size_t index);
// The same, but a string will not do.
void require_number(CallSite& site, std::size_t index);
// Binds another function at this site's origin.
ExprPtr call_at(const CallSite& site, std::string_view name, Exprs arguments);
// For a call that this one becomes: names it as this one was written, under `name`.
void rename_call(CallSite& site, std::string name);
Display shown_as(std::string name);
void require_orderable(const CallSite& site, const DataType& type, std::string_view function);

// Gives NULL for each row that `kernel` would fail on.
Kernel tolerant(Kernel kernel);
// The try_ form of a function that binds to one kernel.
Binder try_form(Binder strict);

// For results that are text: `write(text, row)` appends to an empty string, for each row without a NULL.
Column build_texts(const Arguments& args, const std::function<void(std::string&, std::int64_t)>& write);
// The value of an argument that must be a constant string; none if it is NULL.
std::optional<std::string> constant_text(CallSite& site, std::size_t index);
// A few functions have one name in SQL and another in the DataFrame API.
inline bool is_written_in_sql(const CallSite& site) { return site.origin && site.origin->sql; }

[[noreturn]] void fail_parameter(ErrorClass type, Text sub_condition, Text parameter, Text function,
                                 Text detail);

}  // namespace firedrill::scalars
