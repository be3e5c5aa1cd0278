#include "engine/io/parquet/stored_types.hpp"

#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/column/arrow_bridge.hpp"
#include "engine/column/builder.hpp"
#include "engine/types/type_json.hpp"

namespace firedrill {
namespace {

const parquet::TimestampLogicalType* as_timestamp(const parquet::ColumnDescriptor& column) {
  return dynamic_cast<const parquet::TimestampLogicalType*>(column.logical_type().get());
}

[[noreturn]] void fail_illegal_type(std::string_view description) {
  fail_analysis("PARQUET_TYPE_ILLEGAL", fmt::format("Illegal Parquet type: {}.", description));
}

// Arrow's choice, but for where Spark's is another.
DataType leaf_type(const parquet::ColumnDescriptor& column, const arrow::DataType& arrow_type,
                   ParquetTypeRules rules) {
  const parquet::LogicalType& logical = *column.logical_type();
  if (column.physical_type() == parquet::Type::INT96) return TypeKind::Timestamp;
  if (const auto* timestamp = as_timestamp(column)) {
    if (timestamp->time_unit() == parquet::LogicalType::TimeUnit::NANOS) {
      if (rules.nanos_as_long) return TypeKind::Long;
      fail_illegal_type(fmt::format("INT64 (TIMESTAMP(NANOS,{}))", timestamp->is_adjusted_to_utc()));
    }
    const bool is_local = !timestamp->is_adjusted_to_utc() && rules.infer_timestamp_ntz;
    return is_local ? TypeKind::TimestampNtz : TypeKind::Timestamp;
  }
  if (logical.is_time())
    not_supported(fmt::format("the TIME type of the Parquet column `{}`", column.name()));
  if (logical.is_UUID() || logical.is_float16() || logical.is_interval())
    fail_illegal_type(logical.ToString());
  if (logical.is_null()) return TypeKind::Integer;
  if (logical.is_enum() || logical.is_JSON()) return TypeKind::String;
  if (logical.is_none() && column.physical_type() == parquet::Type::BYTE_ARRAY && rules.binary_as_string) {
    return TypeKind::String;
  }
  if (logical.is_decimal() && column.type_precision() > DataType::kMaxPrecision) {
    fail(ErrorClass::Arithmetic, "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
         fmt::format("Decimal precision {} exceeds max precision 38.", column.type_precision()));
  }
  return from_arrow(arrow_type);
}

DataType stored_type(const parquet::arrow::SchemaField& field, const parquet::SchemaDescriptor& schema,
                     ParquetTypeRules rules) {
  const arrow::DataType& type = *field.field->type();
  if (field.is_leaf()) return leaf_type(*schema.Column(field.column_index), type, rules);
  Schema children;
  for (const parquet::arrow::SchemaField& child : field.children) {
    children.push_back({child.field->name(), stored_type(child, schema, rules)});
  }
  if (type.id() == arrow::Type::STRUCT) return DataType::struct_of(std::move(children));
  if (type.id() != arrow::Type::MAP) return DataType::array(children[0].type);
  return DataType::map(children[0].type.fields()[0].type, children[0].type.fields()[1].type);
}

// Adds what only Spark's own description tells: intervals, the null type and the fields' metadata.
DataType with_declared(const DataType& stored, const DataType& declared) {
  using enum TypeKind;
  if (stored.is(Integer) && (declared.is(YearMonthInterval) || declared.is(Null))) return declared;
  if (stored.is(Long) && declared.is(DayTimeInterval)) return declared;
  if (stored.is_bytes() && declared.is_bytes()) return declared;
  if (!stored.is_nested() || stored.kind() != declared.kind()) return stored;
  if (stored.fields().size() != declared.fields().size()) return stored;
  Schema fields = stored.fields();
  for (const auto& [field, description] : std::views::zip(fields, declared.fields())) {
    field.type = with_declared(field.type, description.type);
    field.metadata = description.metadata;
  }
  if (stored.is(Struct)) return DataType::struct_of(std::move(fields));
  return stored.is(Array) ? DataType::array(fields[0].type) : DataType::map(fields[0].type, fields[1].type);
}

std::optional<DataType> declared_type(const parquet::FileMetaData& metadata) {
  const auto& entries = metadata.key_value_metadata();
  const int index = entries ? entries->FindKey(kSparkSchemaKey) : -1;
  if (index < 0) return std::nullopt;
  const auto json = nlohmann::ordered_json::parse(entries->value(index), nullptr, /*allow_exceptions=*/false);
  if (json.is_discarded()) return std::nullopt;
  try {
    return type_from_json(json);
  } catch (const SparkError&) {
    return std::nullopt;  // Spark too falls back on the stored types.
  }
}

template <class T>
T plain_value(std::string_view bytes) {
  T value{};
  std::memcpy(&value, bytes.data(), std::min(sizeof(T), bytes.size()));
  return value;
}

Int128 plain_integer(std::string_view bytes, const parquet::ColumnDescriptor& column) {
  const bool is_unsigned = column.sort_order() == parquet::SortOrder::UNSIGNED;
  if (column.physical_type() == parquet::Type::INT32) {
    return is_unsigned ? Int128{plain_value<std::uint32_t>(bytes)} : Int128{plain_value<std::int32_t>(bytes)};
  }
  if (column.physical_type() == parquet::Type::INT64) {
    return is_unsigned ? Int128{plain_value<std::uint64_t>(bytes)}
                       : Int128{plain_value<std::int64_t>(bytes)} * (counts_milliseconds(column) ? 1000 : 1);
  }
  Int128 value = !bytes.empty() && static_cast<signed char>(bytes[0]) < 0 ? -1 : 0;
  for (const char byte : bytes) value = value * 256 + static_cast<unsigned char>(byte);
  return value;
}

}  // namespace

bool counts_milliseconds(const parquet::ColumnDescriptor& column) {
  const auto* timestamp = as_timestamp(column);
  return timestamp != nullptr && timestamp->time_unit() == parquet::LogicalType::TimeUnit::MILLIS;
}

void read_schema(const parquet::arrow::SchemaManifest& manifest, const parquet::FileMetaData& metadata,
                 ParquetTypeRules rules, Footer& footer) {
  for (const parquet::arrow::SchemaField& field : manifest.schema_fields) {
    footer.schema.push_back({field.field->name()});
    try {
      footer.schema.back().type = stored_type(field, *metadata.schema(), rules);
    } catch (const SparkError& error) {
      if (!footer.refusal) footer.refusal = error;
    }
  }
  if (const std::optional<DataType> declared = declared_type(metadata)) {
    footer.schema = with_declared(DataType::struct_of(footer.schema), *declared).fields();
  }
}

std::optional<Column> decode_plain(std::span<const std::string_view> values,
                                   const parquet::ColumnDescriptor& column, const DataType& type) {
  if (type.is(TypeKind::Null) || column.physical_type() == parquet::Type::INT96) return std::nullopt;
  ColumnBuilder result(type, std::ssize(values));
  with_value_type(type, [&]<class T>(T /*tag*/) {
    for (const std::string_view bytes : values) {
      if constexpr (std::is_same_v<T, std::string_view>) {
        result.append(bytes);
      } else if constexpr (std::is_same_v<T, bool>) {
        result.append(plain_value<std::uint8_t>(bytes) != 0);
      } else if constexpr (std::is_floating_point_v<T>) {
        result.append(plain_value<T>(bytes));
      } else if constexpr (!std::is_same_v<T, CalendarInterval>) {
        result.append(static_cast<T>(plain_integer(bytes, column)));
      }
    }
  });
  return result.finish();
}

}  // namespace firedrill
