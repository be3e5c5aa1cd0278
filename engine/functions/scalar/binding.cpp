#include "engine/functions/scalar/binding.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/expr/build.hpp"
#include "engine/functions/cast/errors.hpp"

namespace firedrill::scalars {
namespace {

// Halves the batch until the bad rows stand alone.
void run_tolerantly(const Kernel& kernel, const Arguments& args, std::int64_t first, std::int64_t count,
                    std::vector<Column>& pieces) {
  std::vector<Column> columns;
  for (const Column& column : args.columns) columns.push_back(column.slice(first, count));
  try {
    pieces.push_back(kernel({columns, count, args.result_type, args.context, args.state, args.apply}));
    return;
  } catch (const SparkError& error) {
    if (error.type() == ErrorClass::NotSupported) throw;
  }
  if (count == 1) return pieces.push_back(Column::nulls(args.result_type, 1));
  run_tolerantly(kernel, args, first, count / 2, pieces);
  run_tolerantly(kernel, args, first + count / 2, count - count / 2, pieces);
}

}  // namespace

ExprPtr bind_signature(CallSite& site, const Signature& signature, Kernel kernel) {
  Exprs defaults;
  for (const auto& value : signature.defaults) {
    const auto* number = std::get_if<std::int32_t>(&value);
    defaults.push_back(number != nullptr ? integer_literal(*number)
                                         : string_literal(std::get<const char*>(value)));
  }
  add_defaults(site, signature.inputs.size() - defaults.size(), defaults);
  if (!signature.shown_as.empty()) site.display = shown_as(std::string(signature.shown_as));
  for (std::size_t index = 0; index < site.size(); ++index) site.coerce(index, signature.inputs[index]);
  return site.scalar(signature.result, {.kernel = std::move(kernel),
                                        .nulls = nullable_if(signature.nullable),
                                        .can_fail = signature.can_fail,
                                        .one_to_one = signature.one_to_one});
}

Binder with_kernel(Signature signature, Kernel kernel) {
  return [signature = std::move(signature), kernel = std::move(kernel)](CallSite& site) {
    return bind_signature(site, signature, kernel);
  };
}

void add_defaults(CallSite& site, std::size_t required, const Exprs& defaults) {
  site.expect_count(required, required + defaults.size());
  while (site.size() < required + defaults.size()) site.arguments.push_back(defaults[site.size() - required]);
}

void cast_argument(CallSite& site, std::size_t index, const DataType& type) {
  site.arguments[index] = implicit_cast(site[index], type, site.conf, site.origin);
}

void coerce_to_number(CallSite& site, std::size_t index) {
  if (site.type(index).is_numeric()) return;
  if (!site.type(index).is(String) && !site.type(index).is(Null)) site.wrong_type(index, "NUMERIC");
  cast_argument(site, index, Double);
}

void require_number(CallSite& site, std::size_t index) {
  if (site.type(index).is(String)) site.wrong_type(index, "NUMERIC");
  coerce_to_number(site, index);
}

ExprPtr call_at(const CallSite& site, std::string_view name, Exprs arguments) {
  CallSite inner{
      .name = std::string(name), .arguments = std::move(arguments), .conf = site.conf, .origin = site.origin};
  return bind_function(*builtin_functions().find(name), inner);
}

void rename_call(CallSite& site, std::string name) {
  if (!site.display) site.display = shown_as(site.name);
  site.name = std::move(name);
}

Display shown_as(std::string name) {
  return [name = std::move(name)](std::span<const std::string> arguments) {
    return fmt::format("{}({})", name, fmt::join(arguments, ", "));
  };
}

void require_orderable(const CallSite& site, const DataType& type, std::string_view function) {
  if (type.is_orderable()) return;
  site.mismatch("INVALID_ORDERING_TYPE",
                fmt::format("The `{}` does not support ordering on type {}.", function, quoted_type(type)));
}

Kernel tolerant(Kernel kernel) {
  return [kernel = std::move(kernel)](const Arguments& args) {
    std::vector<Column> pieces;
    run_tolerantly(kernel, args, 0, args.rows, pieces);
    return concat(pieces);
  };
}

Binder try_form(Binder strict) {
  return [strict = std::move(strict)](CallSite& site) {
    Conf ansi = site.conf;
    ansi.set("spark.sql.ansi.enabled", "true");
    CallSite inner{.name = site.name, .arguments = site.arguments, .conf = ansi, .origin = site.origin};
    Expr bound = *strict(inner);
    Call& call = std::get<Call>(bound.node);
    ScalarFunction function = *call.function;
    function.kernel = tolerant(std::move(function.kernel));
    function.nulls =
        function.nulls <= Nulls::PropagateOrProduce ? Nulls::PropagateOrProduce : Nulls::Possible;
    function.can_fail = false;
    if (call.name != site.name) function.display = nullptr;
    call = {site.name, std::make_shared<const ScalarFunction>(std::move(function))};
    bound.nullable = true;
    bound.spelling = nullptr;
    return make_expr(std::move(bound));
  };
}

Column build_texts(const Arguments& args, const std::function<void(std::string&, std::int64_t)>& write) {
  std::string text;
  return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
    text.clear();
    write(text, row);
    out.append(text);
  });
}

std::optional<std::string> constant_text(CallSite& site, std::size_t index) {
  site.coerce(index, String);
  const Column value = site.constant(index);
  return value.is_null(0) ? std::nullopt : std::optional(std::string(value.text(0)));
}

void fail_parameter(ErrorClass type, Text sub_condition, Text parameter, Text function, Text detail) {
  fail(type, fmt::format("INVALID_PARAMETER_VALUE.{}", sub_condition),
       fmt::format("The value of parameter(s) `{}` in `{}` is invalid: {}", parameter, function, detail));
}

}  // namespace firedrill::scalars
