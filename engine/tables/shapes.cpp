// Schema enforcement and evolution.
#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/expr/build.hpp"
#include "engine/io/file_format.hpp"
#include "engine/session/commands.hpp"
#include "engine/tables/changes.hpp"

namespace firedrill::tables {
namespace {

// The same type, or one whose every value the table's holds.
bool fits_column(const DataType& given, const DataType& column) {
  if (given.is(TypeKind::Null) || equals_ignoring_case(given.simple_name(), column.simple_name()))
    return true;
  if (given.is_integral() && column.is_integral()) return given.fixed_width() <= column.fixed_width();
  return given.is(TypeKind::Float) && column.is(TypeKind::Double);
}

}  // namespace

Shape new_shape(const Schema& schema, const std::vector<std::string>& partition_by, const Conf& conf) {
  check_distinct_names(schema, conf);
  check_types(kParquetFormat, schema);
  Shape shape{.schema = schema};
  for (Field& field : shape.schema) field.type = field.type.as_nullable();
  for (const std::string& name : partition_by) {
    const std::optional<std::size_t> column = find_field(schema, name, conf);
    if (!column) {
      fail_analysis("DELTA_PARTITION_COLUMN_NOT_FOUND",
                    fmt::format("Partition column {} not found in schema {}.", backquoted(name),
                                DataType::struct_of(schema).simple_name()));
    }
    shape.partition_by.push_back(schema[*column].name);
  }
  return shape;
}

Shape with_columns_of(Shape shape, const Schema& more, const Conf& conf) {
  check_distinct_names(more, conf);
  for (const Field& field : more) {
    if (!find_field(shape.schema, field.name, conf))
      shape.schema.push_back({field.name, field.type.as_nullable(), true, field.metadata});
  }
  check_types(kParquetFormat, shape.schema);
  return shape;
}

bool merges_schemas(const Options& options, const Conf& conf) {
  return OptionReader(options).flag("mergeSchema",
                                    conf.flag("spark.databricks.delta.schema.autoMerge.enabled"));
}

void enforce_shape(const Shape& shape, const Schema& given, bool exact_types, const Conf& conf) {
  check_distinct_names(given, conf);
  for (const Field& field : given) {
    const std::optional<std::size_t> column = find_field(shape.schema, field.name, conf);
    if (!column) {
      fail_analysis(
          "DELTA_METADATA_MISMATCH",
          fmt::format(
              "A schema mismatch detected when writing to the Delta table: it has no column {}. To add "
              "columns, set '.option(\"mergeSchema\", \"true\")'; to replace the schema in an overwrite, "
              "'.option(\"overwriteSchema\", \"true\")'.\n\nTable schema: {}\nData schema: {}",
              backquoted(field.name), DataType::struct_of(shape.schema).simple_name(),
              DataType::struct_of(given).simple_name()));
    }
    const DataType& wanted = shape.schema[*column].type;
    if (!exact_types || fits_column(field.type, wanted)) continue;
    fail_analysis(
        "DELTA_FAILED_TO_MERGE_FIELDS",
        fmt::format("Failed to merge fields '{0}' and '{0}': the table has {1}, and the data has {2}.",
                    field.name, wanted.simple_name(), field.type.simple_name()));
  }
}

Exprs values_by_name(const Shape& shape, const Exprs& given, const Conf& conf) {
  const Schema names = schema_of(given);
  Exprs values;
  for (const Field& column : shape.schema) {
    const std::optional<std::size_t> found = find_field(names, column.name, conf);
    values.push_back(found ? stored_value(given[*found], column, conf) : null_literal(column.type));
  }
  return values;
}

}  // namespace firedrill::tables
