#include "engine/io/file_table.hpp"

#include <fmt/format.h>

#include "engine/io/file_format.hpp"
#include "engine/io/listing/listing.hpp"
#include "engine/io/listing/partitions.hpp"
#include "engine/io/text/compression.hpp"

namespace firedrill {
namespace {

Schema inferred_schema(const FileFormat& format, const FileTable& table, Runtime& runtime) {
  if (std::optional<Schema> schema = format.infer_schema(table, runtime)) return *std::move(schema);
  fail_analysis("UNABLE_TO_INFER_SCHEMA",
                fmt::format("Unable to infer schema for {}. It must be specified manually.", format.title));
}

Schema without_partition_columns(Schema schema, const Schema& partitions, const Conf& conf) {
  std::erase_if(schema,
                [&](const Field& field) { return find_field(partitions, field.name, conf).has_value(); });
  return schema;
}

void set_data_schema(FileTable& table, const Schema& schema, const Conf& conf) {
  const FileFormat& format = find_format(table.format);
  table.data_schema = DataType::struct_of(schema).as_nullable().fields();
  for (const Field& partition : table.partition_schema) {
    if (const auto twin = find_field(table.data_schema, partition.name, conf)) {
      table.data_schema[*twin].name = partition.name;
    }
  }
  check_distinct_names(table.data_schema, conf);
  check_distinct_names(table.partition_schema, conf);
  check_types(format, table.data_schema);
  format.check_read(table.options, table.data_schema, conf);
}

}  // namespace

Schema FileTable::schema() const {
  Schema all = data_schema;
  for (const Field& field : partition_schema) {
    const auto twin = std::ranges::find(all, field.name, &Field::name);
    if (twin == all.end()) {
      all.push_back(field);
    } else {
      *twin = field;
    }
  }
  return all;
}

bool FileTable::is_splittable(const FileStatus& file) const {
  if (format == kParquetFormat.name) return true;
  const bool read_whole =
      OptionReader(options).flag(format == kTextFormat.name ? "wholetext" : "multiLine", false);
  return !read_whole && !is_compressed(file.path);
}

std::shared_ptr<const FileTable> open_table(const ReadRequest& request, Runtime& runtime) {
  const FileFormat& format = find_format(request.format);
  const auto table = std::make_shared<FileTable>();
  table->format = format.name;
  table->options = request.options;
  table->name = request.table;

  Listing listing = list_files(request, runtime);
  PartitionedFiles partitioned = discover_partitions(listing, request, *runtime.files, runtime.conf);
  table->roots = std::move(listing.roots);
  table->files = std::move(partitioned.files);
  table->partition_schema = std::move(partitioned.schema);
  table->partition_values = std::move(partitioned.values);

  format.check_read(request.options, {}, runtime.conf);
  const Schema schema =
      request.schema ? without_partition_columns(*request.schema, table->partition_schema, runtime.conf)
                     : inferred_schema(format, *table, runtime);
  set_data_schema(*table, schema, runtime.conf);
  return table;
}

void infer_data_schema(FileTable& table, Runtime& runtime) {
  set_data_schema(table, inferred_schema(find_format(table.format), table, runtime), runtime.conf);
}

}  // namespace firedrill
