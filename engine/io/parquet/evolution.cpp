#include "engine/io/parquet/evolution.hpp"

#include <fmt/format.h>

#include "engine/functions/cast/cast.hpp"
#include "engine/io/file_format.hpp"
#include "engine/io/read_errors.hpp"
#include "engine/values/decimal.hpp"

namespace firedrill {
namespace {

// How Spark would have stored it.
std::string_view physical_name(const DataType& type) {
  using enum TypeKind;
  if (type.is_bytes()) return "BINARY";
  if (type.is_nested()) return "GROUP";
  if (type.is(Boolean)) return "BOOLEAN";
  if (type.is_floating()) return type.is(Float) ? "FLOAT" : "DOUBLE";
  if (type.is(Decimal) && type.precision() > 18) return "FIXED_LEN_BYTE_ARRAY";
  return (type.is(Decimal) ? type.precision() <= 9 : type.fixed_width() <= 4) ? "INT32" : "INT64";
}

bool shares_layout(const DataType& stored, const DataType& wanted) {
  if (stored.is_bytes()) return wanted.is_bytes();
  const auto is_counted = [](const DataType& type) {
    return type.is_integral() || type.is_datetime() || type.is_ansi_interval();
  };
  if (stored.is(TypeKind::Long) && wanted.is_datetime()) return false;
  return is_counted(stored) && is_counted(wanted) && stored.fixed_width() == wanted.fixed_width();
}

bool can_widen(const DataType& stored, const DataType& wanted) {
  using enum TypeKind;
  if (wanted.is(Decimal)) {
    if (!stored.is_integral() && !stored.is(Decimal)) return false;
    const DataType held = stored.is(Decimal) ? stored : decimal_type_for(stored.is(Long) ? Long : Integer);
    return wanted.scale() >= held.scale() &&
           wanted.precision() - wanted.scale() >= held.precision() - held.scale();
  }
  if (stored.is_integral() && !stored.is(Long)) return wanted.is_integral() || wanted.is(Double);
  return (stored.is(Float) && wanted.is(Double)) || (stored.is(Date) && wanted.is(TimestampNtz));
}

std::optional<DataType> merge_types(const DataType& a, const DataType& b, const Conf& conf) {
  using enum TypeKind;
  if (a == b || b.is(Null)) return a;
  if (a.is(Null)) return b;
  if (a.kind() != b.kind()) return std::nullopt;
  if (a.is(Decimal) && a.scale() == b.scale()) return a.precision() > b.precision() ? a : b;
  if (!a.is_nested()) return std::nullopt;
  Schema fields = a.fields();
  for (const Field& field : b.fields()) {
    const std::optional<std::size_t> twin = find_field(a.fields(), field.name, conf);
    if (!twin) {
      fields.push_back(field);
    } else if (const std::optional<DataType> merged = merge_types(fields[*twin].type, field.type, conf)) {
      fields[*twin].type = *merged;
    } else {
      return std::nullopt;
    }
  }
  if (a.is(Struct)) return DataType::struct_of(std::move(fields));
  return a.is(Array) ? DataType::array(fields[0].type) : DataType::map(fields[0].type, fields[1].type);
}

}  // namespace

Column read_as(const Column& stored, const DataType& wanted, const std::string& column,
               const std::string& path, const Conf& conf) {
  const DataType& type = stored.type();
  if (type == wanted) return stored;
  if (type.is(TypeKind::Null)) return Column::nulls(wanted, stored.size());
  if (shares_layout(type, wanted)) return stored.with_type(wanted);
  if (can_widen(type, wanted)) {
    return cast_column(stored, wanted, CastMode::Legacy, conf).with_spread(stored.layout().spread);
  }
  if (type.is_nested() && type.kind() == wanted.kind()) {
    Column::Layout layout = stored.layout();
    layout.type = wanted;
    layout.children.clear();
    for (const Field& field : wanted.fields()) {
      const std::optional<std::size_t> index = find_field(type.fields(), field.name, conf);
      layout.children.push_back(
          index ? read_as(stored.child(*index), field.type, column + ", " + field.name, path, conf)
                : Column::nulls(field.type, stored.size()));
    }
    return Column(std::move(layout));
  }
  fail_read(
      "PARQUET_COLUMN_DATA_TYPE_MISMATCH", path,
      fmt::format("Data type mismatches when reading Parquet column [{}]. Expected Spark type {}, actual "
                  "Parquet type {}.",
                  column, wanted.simple_name(), physical_name(type)));
}

DataType merge_schemas(const DataType& first, const DataType& second, const Conf& conf) {
  if (const std::optional<DataType> merged = merge_types(first, second, conf)) return *merged;
  fail(ErrorClass::Spark, "CANNOT_MERGE_SCHEMAS",
       fmt::format(
           "Failed merging schemas:\nInitial schema:\n\"{}\"\nSchema that cannot be merged with the initial "
           "schema:\n\"{}\".",
           first.sql_name(), second.sql_name()));
}

}  // namespace firedrill
