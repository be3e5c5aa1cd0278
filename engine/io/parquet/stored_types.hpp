#pragma once

#include <optional>
#include <string_view>

#include <parquet/arrow/schema.h>
#include <parquet/metadata.h>

#include "engine/io/parquet/parquet_file.hpp"

// From what a Parquet footer stores to Spark's types and values.
namespace firedrill {

// Under this key a footer may hold the schema as Spark's JSON.
inline constexpr std::string_view kSparkSchemaKey = "org.apache.spark.sql.parquet.row.metadata";

bool counts_milliseconds(const parquet::ColumnDescriptor& column);  // Whether it is such a timestamp.

// Sets the footer's schema and refusal.
void read_schema(const parquet::arrow::SchemaManifest& manifest, const parquet::FileMetaData& metadata,
                 ParquetTypeRules rules, Footer& footer);

// Values in Parquet's plain encoding. None for a type that is never compared.
std::optional<Column> decode_plain(std::span<const std::string_view> values,
                                   const parquet::ColumnDescriptor& column, const DataType& type);

}  // namespace firedrill
