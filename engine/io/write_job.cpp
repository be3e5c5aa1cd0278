#include "engine/io/write_job.hpp"

#include <set>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/io/store/paths.hpp"
#include "engine/io/write/commit.hpp"
#include "engine/io/write/task_writer.hpp"

namespace firedrill {
namespace {

class NoopWrite final : public WriteJob {
 public:
  [[nodiscard]] std::shared_ptr<const WrittenFiles> write_task(int /*partition*/, BatchStream& rows,
                                                               WorkProfile& /*profile*/) const override {
    while (rows.next()) {
    }
    return std::make_shared<WrittenFiles>();
  }
  void commit(std::span<const std::shared_ptr<const WrittenFiles>> /*tasks*/) override {}
};

class FileWrite final : public WriteJob {
 public:
  FileWrite(WriteLayout layout, Replace replace, std::function<void(NamedFiles)> receive, Runtime& runtime)
      : layout_(std::move(layout)), replace_(replace), receive_(std::move(receive)), runtime_(runtime) {}

  [[nodiscard]] std::shared_ptr<const WrittenFiles> write_task(int partition, BatchStream& rows,
                                                               WorkProfile& profile) const override {
    return std::make_shared<WrittenFiles>(write_task_files(layout_, partition, rows, profile));
  }
  void commit(std::span<const std::shared_ptr<const WrittenFiles>> tasks) override {
    NamedFiles named = name_written_files(layout_, tasks, runtime_);
    receive_ ? receive_(std::move(named))
             : commit_files(layout_, replace_, std::move(named), *runtime_.files);
  }
  [[nodiscard]] Replace replace() const { return receive_ ? Replace::Nothing : replace_; }

 private:
  WriteLayout layout_;
  Replace replace_;
  std::function<void(NamedFiles)> receive_;
  Runtime& runtime_;
};

bool has_empty_struct(const DataType& type) {
  return (type.is(TypeKind::Struct) && type.fields().empty()) ||
         std::ranges::any_of(type.fields(), has_empty_struct, &Field::type);
}

void lay_out_columns(WriteLayout& layout, const WriteRequest& request, const Schema& schema) {
  for (const std::string& name : request.partition_by) {
    const std::optional<std::size_t> index = find_field(schema, name, layout.conf);
    if (!index) {
      fail_analysis("_LEGACY_ERROR_TEMP_1155", fmt::format("Partition column `{}` not found in schema {}.",
                                                           name, DataType::struct_of(schema).simple_name()));
    }
    const DataType& type = schema[*index].type;
    if (type.is_nested() || type.is(TypeKind::Null) || type.is(TypeKind::CalendarInterval)) {
      fail_analysis("INVALID_PARTITION_COLUMN_DATA_TYPE",
                    fmt::format("Cannot use \"{}\" for partition column.", type.sql_name()));
    }
    layout.partition_columns.push_back(*index);
    layout.partition_schema.push_back({name, type});
  }
  check_distinct_names(layout.partition_schema, layout.conf);
  for (std::size_t index = 0; index < schema.size(); ++index) {
    if (std::ranges::contains(layout.partition_columns, index)) continue;
    layout.data_columns.push_back(index);
    layout.data_schema.push_back(schema[index]);
  }
  if (layout.data_columns.empty() && !schema.empty()) {
    fail_analysis("ALL_PARTITION_COLUMNS_NOT_ALLOWED", "Cannot use all columns for partition columns.");
  }
}

void check_writable(const FileFormat& format, const Schema& schema, const WriteLayout& layout) {
  if (&format != &kCsvFormat) check_distinct_names(schema, layout.conf);
  if (has_empty_struct(DataType::struct_of(schema))) {
    fail_analysis(
        "EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE",
        fmt::format("The {} datasource does not support writing empty or nested empty schemas. Please "
                    "make sure the data schema has at least one or more column(s).",
                    format.title));
  }
  check_types(format, layout.data_schema);
}

Replace what_to_replace(const WriteRequest& request, const Conf& conf) {
  if (request.mode != SaveMode::Overwrite) return Replace::Nothing;
  const std::string mode =
      OptionReader(request.options)
          .text("partitionOverwriteMode", conf.text("spark.sql.sources.partitionOverwriteMode"));
  if (equals_ignoring_case(mode, "static")) return Replace::Everything;
  if (!equals_ignoring_case(mode, "dynamic")) {
    fail(ErrorClass::IllegalArgument, "",
         fmt::format("The option partitionOverwriteMode is STATIC or DYNAMIC, but was {}.", mode));
  }
  return request.partition_by.empty() ? Replace::Everything : Replace::WrittenPartitions;
}

}  // namespace

Replace replaced_by(const WriteJob& job) {
  const auto* write = dynamic_cast<const FileWrite*>(&job);
  return write != nullptr ? write->replace() : Replace::Nothing;
}

std::shared_ptr<WriteJob> begin_write(const WriteRequest& request, const Schema& schema, Runtime& runtime) {
  if (equals_ignoring_case(request.format, "noop")) {
    const auto job = std::make_shared<NoopWrite>();
    job->format = "noop";
    return job;
  }
  const FileFormat& format = find_format(request.format);
  const OptionReader options(request.options);
  const std::string path = request.path.empty() ? options.text("path", "") : request.path;
  if (path.empty()) fail(ErrorClass::IllegalArgument, "_LEGACY_ERROR_TEMP_2047", "'path' is not specified.");

  WriteLayout layout{.conf = runtime.conf, .files = runtime.files, .root = runtime.files->qualify(path)};
  lay_out_columns(layout, request, schema);
  check_writable(format, schema, layout);
  if (runtime.files->status(layout.root)) {
    if (request.mode == SaveMode::Ignore) return nullptr;
    if (request.mode == SaveMode::ErrorIfExists) {
      fail_analysis(
          "PATH_ALREADY_EXISTS",
          fmt::format("Path {} already exists. Set mode as \"overwrite\" to overwrite the existing path.",
                      layout.root));
    }
  }
  layout.output = format.prepare_write(layout.data_schema, request.options, runtime.conf);
  layout.max_rows =
      options.integer("maxRecordsPerFile", runtime.conf.integer("spark.sql.files.maxRecordsPerFile"));
  if (const auto zone = options.find("timeZone")) layout.conf.set("spark.sql.session.timeZone", *zone);

  const auto job =
      std::make_shared<FileWrite>(layout, what_to_replace(request, runtime.conf), request.receive, runtime);
  job->format = format.name;
  job->path = layout.root;
  job->partition_columns = layout.partition_columns;
  return job;
}

}  // namespace firedrill
