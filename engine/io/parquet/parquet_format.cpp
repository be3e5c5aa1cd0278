#include "engine/io/driver_job.hpp"
#include "engine/io/file_format.hpp"
#include "engine/io/parquet/evolution.hpp"
#include "engine/io/parquet/parquet_file.hpp"
#include "engine/io/parquet/parquet_writer.hpp"
#include "engine/io/parquet/pruning.hpp"
#include "engine/io/read_errors.hpp"

namespace firedrill {
namespace {

ParquetTypeRules type_rules(const Conf& conf) {
  return {.binary_as_string = conf.flag("spark.sql.parquet.binaryAsString"),
          .infer_timestamp_ntz = conf.flag("spark.sql.parquet.inferTimestampNTZ.enabled"),
          .nanos_as_long = conf.flag("spark.sql.legacy.parquet.nanosAsLong")};
}

class ParquetSplitStream final : public BatchStream {
 public:
  explicit ParquetSplitStream(OpenSplit split)
      : split_(std::move(split)), file_(open_parquet(split_.content, type_rules(split_.conf))) {
    const Footer& footer = file_->footer();
    for (const ExprPtr& column : split_.columns) {
      const std::optional<std::size_t> field = find_field(footer.schema, name_of(column), split_.conf);
      positions_.push_back(field ? std::optional(fields_.size()) : std::nullopt);
      if (!field) continue;
      const DataType& stored = footer.schema[*field].type;
      if (footer.refusal && stored.is(TypeKind::Null)) throw SparkError(*footer.refusal);
      if (std::ranges::contains(fields_, *field)) {
        positions_.back() = std::ranges::find(fields_, *field) - fields_.begin();
      } else {
        fields_.push_back(*field);
      }
      if (stored == column->type) comparable_fields_.emplace(id_of(column), *field);
    }
    if (!split_.conf.flag("spark.sql.parquet.filterPushdown")) split_.filters.clear();
    Bytes footer_bytes = footer.length;
    for (const Footer::RowGroup& group : footer.row_groups)
      footer_bytes -= std::min(footer_bytes, group.bytes);
    split_.profile.read(footer_bytes, 0);
  }

  std::optional<Batch> next() override {
    while (rows_ || open_next_row_group()) {
      if (const std::optional<Batch> batch = rows_->next()) {
        log_work(*batch);
        return in_wanted_types(*batch);
      }
      rows_.reset();
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool is_wanted(std::size_t index) const {
    const Footer::RowGroup& group = file_->footer().row_groups[index];
    const std::int64_t middle =
        std::clamp<std::int64_t>(group.start + group.bytes.count() / 2, 0, split_.file().length.count() - 1);
    if (group.rows == 0 || middle < split_.split.start ||
        middle >= split_.split.start + split_.split.length.count()) {
      return false;
    }
    return std::ranges::all_of(split_.filters, [&](const ExprPtr& filter) {
      return may_match(filter, *file_, index, comparable_fields_);
    });
  }

  bool open_next_row_group() {
    const std::vector<Footer::RowGroup>& groups = file_->footer().row_groups;
    while (next_group_ < groups.size() && !is_wanted(next_group_)) ++next_group_;
    if (next_group_ == groups.size()) return false;
    unread_rows_ = groups[next_group_].rows;
    unread_bytes_ = {};
    for (const std::size_t field : fields_) unread_bytes_ += groups[next_group_].chunks[field].bytes;
    rows_ = file_->read(next_group_++, fields_);
    return true;
  }

  void log_work(const Batch& batch) {
    const std::int64_t rows = batch.full_size_rows();
    const Bytes bytes = rows >= unread_rows_ ? unread_bytes_ : unread_bytes_.scaled(rows, unread_rows_);
    unread_rows_ -= rows;
    unread_bytes_ -= bytes;
    split_.profile.read(bytes, rows);
    if (!fields_.empty())
      split_.profile.compute(work::Operation::DecodeColumnar, rows * std::ssize(fields_), bytes);
  }

  [[nodiscard]] Batch in_wanted_types(const Batch& stored) const {
    std::vector<Column> columns;
    columns.reserve(positions_.size());
    for (const auto& [column, position] : std::views::zip(split_.columns, positions_)) {
      columns.push_back(position ? read_as(stored.columns[*position], column->type, name_of(column),
                                           split_.file().path, split_.conf)
                                 : Column::nulls(column->type, stored.rows));
    }
    return stored.with_columns(std::move(columns));
  }

  OpenSplit split_;
  std::shared_ptr<const ColumnarFile> file_;
  std::vector<std::size_t> fields_;                    // Those to read.
  std::vector<std::optional<std::size_t>> positions_;  // Of each column among them, if the file has it.
  std::map<ColumnId, std::size_t> comparable_fields_;
  std::size_t next_group_ = 0;
  StreamPtr rows_;
  std::int64_t unread_rows_ = 0;  // Of the open row group.
  Bytes unread_bytes_;
};

// The null type if no footer could be read.
DataType merge_footers(std::span<const std::string> paths, const ReadFailures& failures,
                       const FileSystem& files, const Conf& conf, WorkProfile& profile) {
  DataType merged;
  for (const std::string& path : paths) {
    const std::optional<FileContent> content = failures.open(files, path, profile);
    std::shared_ptr<const ColumnarFile> file;
    const auto read_footer = [&] { file = open_parquet(*content, type_rules(conf)); };
    if (!content || !failures.attempt(path, read_footer)) continue;
    if (file->footer().refusal) throw SparkError(*file->footer().refusal);
    merged = merge_schemas(merged, DataType::struct_of(file->footer().schema), conf);
  }
  return merged;
}

std::optional<Schema> infer_parquet_schema(const FileTable& table, Runtime& runtime) {
  std::vector<std::string> paths(std::from_range, table.files | std::views::transform(&FileStatus::path));
  std::ranges::sort(paths);
  const bool merges =
      OptionReader(table.options).flag("mergeSchema", runtime.conf.flag("spark.sql.parquet.mergeSchema"));
  if (!merges && !paths.empty()) paths.resize(1);
  const int tasks = static_cast<int>(std::min<std::size_t>(paths.size(), runtime.jobs.default_parallelism()));
  const auto read_footers =
      [paths, tasks, failures = ReadFailures(table.options, runtime.conf, ReadFailures::Purpose::Footer),
       files = runtime.files, conf = runtime.conf](int task, WorkProfile& profile) {
        const std::span own(paths.begin() + task * std::ssize(paths) / tasks,
                            paths.begin() + (task + 1) * std::ssize(paths) / tasks);
        return type_as_answer(merge_footers(own, failures, *files, conf, profile));
      };
  DataType merged;
  for (const Column& answer : run_driver_job(runtime, "Read footers", tasks, read_footers)) {
    merged = merge_schemas(merged, answer.type(), runtime.conf);
  }
  return merged.is(TypeKind::Null) ? std::nullopt : std::optional(merged.fields());
}

void check_parquet_read(const Options& options, const Schema& /*schema*/, const Conf& /*conf*/) {
  OptionReader(options).refuse_unless("datetimeRebaseMode", {"CORRECTED"});
  OptionReader(options).refuse_unless("int96RebaseMode", {"CORRECTED"});
}

}  // namespace

const FileFormat kParquetFormat{
    .name = "parquet",
    .title = "Parquet",
    .holds = [](const DataType& type) { return !type.contains(TypeKind::CalendarInterval); },
    .check_read = check_parquet_read,
    .infer_schema = infer_parquet_schema,
    .read = [](OpenSplit split) -> StreamPtr {
      return std::make_unique<ParquetSplitStream>(std::move(split));
    },
    .prepare_write = prepare_parquet_write,
};

}  // namespace firedrill
