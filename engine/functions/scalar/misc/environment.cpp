#include <fmt/format.h>

#include "engine/expr/build.hpp"
#include "engine/expr/display.hpp"
#include "engine/functions/scalar/families.hpp"

// Functions of where a query runs, of types, and errors on demand.
namespace firedrill::scalars {
namespace {

Binder of_task(TypeKind kind, Column (*kernel)(const Arguments&)) {
  return [=](CallSite& site) {
    site.expect_count(0);
    if (site.name == "spark_partition_id") site.display = shown_as("SPARK_PARTITION_ID");
    return site.scalar(kind, {.kernel = kernel, .deterministic = false, .constant_foldable = false});
  };
}

// The partition is in the upper 31 bits.
Column increasing_ids(const Arguments& args) {
  if (!args.state.has_value()) args.state = std::int64_t{args.context.partition} << 33;
  auto& next = std::any_cast<std::int64_t&>(args.state);
  const std::int64_t first = std::exchange(next, next + args.rows);
  return generate_column<std::int64_t>(Long, args.rows, [first](std::int64_t row) { return first + row; });
}

Column partition_ids(const Arguments& args) {
  return repeat(scalar(Integer, args.context.partition), 0, args.rows);
}
Column file_names(const Arguments& args) {
  return repeat(scalar(String, args.context.input_file), 0, args.rows);
}

Binder fixed_text(const char* value) {
  return [value](CallSite& site) {
    site.expect_count(0);
    return site.defined_as(string_literal(value));
  };
}

ExprPtr bind_typeof(CallSite& site) {
  site.expect_count(1);
  return site.defined_as(string_literal(site.type(0).simple_name()));
}

Column raise_first(const Arguments& args) {
  fail(ErrorClass::Runtime, "USER_RAISED_EXCEPTION",
       std::string(args[0].is_valid(0) ? args[0].text(0) : "null"));
}

ExprPtr bind_raise_error(CallSite& site) {
  site.expect({String});
  return site.scalar(
      Null, {.kernel = raise_first, .nulls = Nulls::Possible, .can_fail = true, .constant_foldable = false});
}

ExprPtr bind_assert_true(CallSite& site) {
  site.expect({Boolean, String}, 1);
  if (site.size() == 1)
    site.arguments.push_back(string_literal(fmt::format("'{}' is not true!", pretty_name(site[0]))));
  return site.defined_as(
      call_at(site, "if", {site[0], null_literal(), call_at(site, "raise_error", {site[1]})}));
}

void add_cast_shorthands(FunctionRegistry& registry) {
  static constexpr std::pair<Text, TypeKind> kShorthands[] = {
      {"boolean", Boolean}, {"tinyint", Byte},  {"smallint", Short}, {"int", Integer},
      {"bigint", Long},     {"float", Float},   {"double", Double},  {"decimal", Decimal},
      {"string", String},   {"binary", Binary}, {"date", Date},      {"timestamp", Timestamp}};
  for (const auto& [name, kind] : kShorthands) {
    registry.add({name, kSqlOnly, "Casts to the type of this name.", [kind](CallSite& site) {
                    site.expect_count(1);
                    site.display = [](std::span<const std::string> text) { return text[0]; };
                    return site.defined_as(explicit_cast(site[0], kind, cast_mode(site.conf), site.conf));
                  }});
  }
}

}  // namespace

void add_environment_functions(FunctionRegistry& registry) {
  registry.add({"monotonically_increasing_id", "", "A unique long that grows within each partition.",
                of_task(Long, increasing_ids)});
  registry.add(
      {"spark_partition_id", "", "The partition that the row is in.", of_task(Integer, partition_ids)});
  registry.add({"input_file_name", "", "The file that the row was read from, or an empty string.",
                of_task(String, file_names)});
  registry.add({"current_catalog", "", "Always spark_catalog.", fixed_text("spark_catalog")});
  // The analyzer answers this itself; a call bound without one has no session.
  registry.add(
      {"current_schema", "", "The session's current database.", fixed_text("default"), {"current_database"}});
  registry.add({"current_user",
                "",
                "Always spark, the user of the simulated cluster.",
                fixed_text("spark"),
                {"user", "session_user"}});
  registry.add({"typeof", "col", "The name of a value's type.", bind_typeof});
  registry.add({"raise_error", "errMsg:lit", "Fails the query with a message.", bind_raise_error});
  registry.add({"assert_true", "col, errMsg:lit=None",
                "NULL if a condition is true; otherwise fails the query.", bind_assert_true});
  add_cast_shorthands(registry);
}

}  // namespace firedrill::scalars
