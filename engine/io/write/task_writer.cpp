#include "engine/io/write/task_writer.hpp"

#include "engine/column/compare.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/io/listing/partition_values.hpp"
#include "engine/io/store/paths.hpp"

namespace firedrill {
namespace {

class TaskWriter {
 public:
  TaskWriter(const WriteLayout& layout, int partition, WorkProfile& profile)
      : layout_(layout), profile_(profile), written_{.partition = partition}, directory_(layout.root) {}

  void write(const Batch& batch) {
    std::vector<Column> data;
    data.reserve(layout_.data_columns.size());
    for (const std::size_t index : layout_.data_columns) data.push_back(batch.columns[index]);
    const Batch rows = batch.with_columns(std::move(data));
    for (std::int64_t first = 0; first < batch.rows;) {
      const std::int64_t end = end_of_partition(batch, first);
      if (std::string directory = directory_of(batch, first); directory != directory_) {
        close_file();
        directory_ = std::move(directory);
      }
      write_in_directory(rows.slice(first, end - first));
      first = end;
    }
  }

  WrittenFiles finish() {
    // The first task always leaves a file, so that an empty table has a schema.
    const bool needs_file = written_.partition == 0 && layout_.partition_columns.empty();
    if (needs_file && !encoder_ && written_.files.empty()) open_file();
    close_file();
    return std::move(written_);
  }

 private:
  [[nodiscard]] std::int64_t end_of_partition(const Batch& batch, std::int64_t first) const {
    std::int64_t end = batch.rows;
    for (const std::size_t index : layout_.partition_columns) {
      const Column& column = batch.columns[index];
      std::int64_t row = first + 1;
      while (row < end && compare_rows(column, first, column, row) == 0) ++row;
      end = row;
    }
    return end;
  }

  [[nodiscard]] std::string directory_of(const Batch& batch, std::int64_t row) const {
    std::string directory = layout_.root;
    for (const auto& [index, field] : std::views::zip(layout_.partition_columns, layout_.partition_schema)) {
      const Column text = cast_column(batch.columns[index].slice(row, 1), TypeKind::String,
                                      cast_mode(layout_.conf), layout_.conf);
      directory = child_path(
          directory,
          partition_folder(field.name, text.is_valid(0) ? std::optional(text.text(0)) : std::nullopt));
    }
    return directory;
  }

  void write_in_directory(const Batch& rows) {
    for (std::int64_t first = 0; first < rows.rows;) {
      if (!encoder_) open_file();
      std::int64_t end = layout_.max_rows > 0 ? first : rows.rows;
      for (std::int64_t room = layout_.max_rows - rows_in_file_; end < rows.rows && room > 0; ++end) {
        room -= rows.weights.at(end);
      }
      const Batch part = rows.slice(first, end - first);
      encoder_->write(part);
      rows_in_file_ += part.full_size_rows();
      if (layout_.max_rows > 0 && rows_in_file_ >= layout_.max_rows) close_file();
      first = end;
    }
  }

  void open_file() { encoder_ = layout_.output.open(*layout_.files, child_path(directory_, "part")); }

  void close_file() {
    if (!encoder_) return;
    FileContent content = std::exchange(encoder_, nullptr)->finish();
    profile_.compute(layout_.output.operation, rows_in_file_ * std::ssize(layout_.data_columns),
                     content.length());
    profile_.steps.emplace_back(work::WriteFile{content.length(), std::exchange(rows_in_file_, 0)});
    written_.files.push_back({directory_, files_in_directory_[directory_]++, std::move(content)});
  }

  const WriteLayout& layout_;
  WorkProfile& profile_;
  WrittenFiles written_;
  std::string directory_;
  std::map<std::string, int> files_in_directory_;
  std::unique_ptr<FileEncoder> encoder_;
  std::int64_t rows_in_file_ = 0;  // At full size.
};

}  // namespace

WrittenFiles write_task_files(const WriteLayout& layout, int partition, BatchStream& rows,
                              WorkProfile& profile) {
  TaskWriter writer(layout, partition, profile);
  while (const std::optional<Batch> batch = rows.next()) writer.write(*batch);
  return writer.finish();
}

}  // namespace firedrill
