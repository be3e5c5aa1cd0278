#include <cmath>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/column/compare.hpp"
#include "engine/expr/build.hpp"
#include "engine/functions/cast/errors.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/functions/scalar/operators/operands.hpp"

namespace firedrill::scalars {
namespace {

std::string case_text(std::span<const std::string> text) {
  std::string result = "CASE";
  for (std::size_t at = 0; at + 1 < text.size(); at += 2)
    result += " WHEN " + text[at] + " THEN " + text[at + 1];
  return result + (text.size() % 2 == 1 ? " ELSE " + text.back() : "") + " END";
}

ExprPtr bind_when(CallSite& site) {
  site.expect_count(2, CallSite::kAny);
  if (!site.display) site.display = case_text;
  std::vector<std::size_t> values;
  std::vector<DataType> types;
  for (std::size_t at = 0; at < site.size(); ++at) {
    if (at % 2 == 1 || at + 1 == site.size()) {
      values.push_back(at);
      types.push_back(site.type(at));
    } else if (site.type(at).is(Null)) {
      cast_argument(site, at, Boolean);
    } else if (!site.type(at).is(Boolean)) {
      site.wrong_type(at, "BOOLEAN");
    }
  }
  const std::optional<DataType> type = common_type(types, site.conf);
  if (!type) {
    site.mismatch("DATA_DIFF_TYPES",
                  fmt::format("Input to `{}` should all be the same type, but it's [{}].",
                              site.name == "if" ? "if" : "casewhen",
                              fmt::join(types | std::views::transform(quoted_type), ", ")));
  }
  for (const std::size_t at : values) cast_argument(site, at, *type);
  site.name = "when";
  return site.scalar(*type, {.nulls = Nulls::Possible, .form = Form::When});
}

ExprPtr bind_if(CallSite& site) {
  site.expect_count(3);
  site.display = [](std::span<const std::string> text) {
    return fmt::format("(IF({}))", fmt::join(text, ", "));
  };
  return bind_when(site);
}

ExprPtr bind_coalesce(CallSite& site) {
  site.name == "coalesce" ? site.expect_count(1, CallSite::kAny) : site.expect_count(2);
  rename_call(site, "coalesce");
  return site.scalar(site.unify(), {.nulls = Nulls::WhenAllAre, .form = Form::Coalesce});
}

ExprPtr null_where_equal(const CallSite& site, const ExprPtr& other) {
  return site.defined_as(
      call_at(site, "if", {call_at(site, "=", {site[0], other}), null_literal(site.type(0)), site[0]}));
}

ExprPtr bind_nullif(CallSite& site) {
  site.expect_count(2);
  return null_where_equal(site, site[1]);
}

ExprPtr bind_nullifzero(CallSite& site) {
  site.expect_count(1);
  return null_where_equal(site, integer_literal(0));
}

ExprPtr bind_zeroifnull(CallSite& site) {
  site.expect_count(1);
  return site.defined_as(call_at(site, "coalesce", {site[0], integer_literal(0)}));
}

ExprPtr bind_nvl2(CallSite& site) {
  site.expect_count(3);
  return site.defined_as(call_at(site, "if", {call_at(site, "isnotnull", {site[0]}), site[1], site[2]}));
}

ExprPtr bind_null_test(CallSite& site) {
  site.expect_count(1);
  const bool wanted = site.name == "isnotnull";
  site.display = [wanted](std::span<const std::string> text) {
    return fmt::format("({} IS {}NULL)", text[0], wanted ? "NOT " : "");
  };
  const auto kernel = [wanted](const Arguments& args) {
    if (!args[0].may_have_nulls())
      return generate_column<bool>(Boolean, args.rows, [=](std::int64_t) { return wanted; });
    return generate_column<bool>(Boolean, args.rows,
                                 [&](std::int64_t row) { return args[0].is_valid(row) == wanted; });
  };
  return site.scalar(Boolean, {.kernel = kernel, .nulls = Nulls::Never});
}

Column find_nans(const Arguments& args) {
  const bool single = args[0].type().is(Float);
  return generate_column<bool>(Boolean, args.rows, [&](std::int64_t row) {
    return args[0].is_valid(row) &&
           (single ? std::isnan(args[0].at<float>(row)) : std::isnan(args[0].at<double>(row)));
  });
}

ExprPtr bind_isnan(CallSite& site) {
  site.expect_count(1);
  site.coerce(0, {Double, Float});
  return site.scalar(Boolean, {.kernel = find_nans, .nulls = Nulls::Never});
}

ExprPtr bind_nanvl(CallSite& site) {
  site.expect_count(2);
  for (const std::size_t side : {0, 1}) site.coerce(side, {Double, Float});
  return site.defined_as(call_at(site, "if", {call_at(site, "isnan", {site[0]}), site[1], site[0]}));
}

Column pick_extremes(const Arguments& args, int sign) {
  Rows chosen(args.rows, -1);
  for (RowIndex row = 0; row < args.rows; ++row) {
    const Column* best = nullptr;
    for (const Column& column : args.columns) {
      if (column.is_valid(row) && (best == nullptr || sign * compare_rows(column, row, *best, row) > 0))
        best = &column;
    }
    if (best != nullptr) chosen[row] = static_cast<RowIndex>((best - args.columns.data()) * args.rows + row);
  }
  return take(concat(args.columns), chosen);
}

ExprPtr bind_extreme(CallSite& site) {
  site.expect_count(2, CallSite::kAny);
  // Here a string never stands for another type.
  const auto is_text = [](const ExprPtr& argument) { return argument->type.is(String); };
  const auto is_other = [](const ExprPtr& argument) {
    return !argument->type.is(String) && !argument->type.is(Null);
  };
  if (std::ranges::any_of(site.arguments, is_text) && std::ranges::any_of(site.arguments, is_other))
    site.mismatch("DATA_DIFF_TYPES", fmt::format("Input to `{}` should all be the same type.", site.name));
  const DataType type = site.unify();
  require_orderable(site, type, site.name);
  const int sign = site.name == "greatest" ? 1 : -1;
  return site.scalar(type, {.kernel = [sign](const Arguments& args) { return pick_extremes(args, sign); },
                            .nulls = Nulls::WhenAllAre});
}

}  // namespace

void add_conditionals(FunctionRegistry& registry) {
  registry.add({"when", kSqlOnly,
                "CASE: the value after the first true condition, else the last value or NULL.", bind_when});
  registry.add({"if", kSqlOnly, "The second argument if the first is true, else the third.", bind_if});
  registry.add({"coalesce", "*cols", "The first argument that is not NULL.", bind_coalesce});
  registry.add(
      {"nvl", "col1, col2", "The first argument, or the second if that is NULL.", bind_coalesce, {"ifnull"}});
  registry.add({"nvl2", "col1, col2, col3", "The second argument if the first is not NULL, else the third.",
                bind_nvl2});
  registry.add({"nullif", "col1, col2", "NULL if the two are equal, else the first.", bind_nullif});
  registry.add({"nullifzero", "col", "NULL for zero, else the value.", bind_nullifzero});
  registry.add({"zeroifnull", "col", "Zero for NULL, else the value.", bind_zeroifnull});
  registry.add({"isnull", "col", "Whether a value is NULL.", bind_null_test});
  registry.add({"isnotnull", "col", "Whether a value is not NULL.", bind_null_test});
  registry.add({"isnan", "col", "Whether a value is NaN. False for NULL.", bind_isnan});
  registry.add({"nanvl", "col1, col2", "The first argument, or the second if that is NaN.", bind_nanvl});
  registry.add({"greatest", "*cols", "The largest argument that is not NULL.", bind_extreme});
  registry.add({"least", "*cols", "The smallest argument that is not NULL.", bind_extreme});
}

}  // namespace firedrill::scalars
