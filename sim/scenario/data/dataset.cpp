#include "sim/scenario/data/dataset.hpp"

#include <map>
#include <mutex>
#include <numeric>
#include <ranges>

#include <fmt/format.h>

#include "engine/column/compare.hpp"
#include "engine/io/store/paths.hpp"

namespace firedrill::sim {
namespace {

using Overwrite = Dataset::Overwrite;

// Beyond this many files, their footers would cost the host more than all their rows. Files of one size
// then share a footer, which has no minima and maxima.
constexpr std::int64_t kMostFilesWithOwnFooter = 10'000;

std::int64_t first_row_of(const FileGroup& group, std::int64_t file) {
  return mul_div(group.rows->shape.rows, file, group.files);
}

// Stepping by the golden section of a table visits each row once, and any stretch of the walk covers the
// table evenly.
std::int64_t golden_stride(std::int64_t rows) {
  std::int64_t stride = mul_div(rows, 618'033'989, 1'000'000'000);
  while (std::gcd(stride, rows) != 1) ++stride;
  return stride;
}

Column overwritten(const Column& values, const Overwrite& change, std::int64_t first,
                   std::int64_t table_rows) {
  const std::int64_t size = values.size();
  if (!change.scattered && (change.end <= first || change.begin >= first + size)) return values;
  const std::int64_t stride = change.scattered ? golden_stride(table_rows) : 1;
  // A row that has the hot value by chance must lose its spread too: all are now one key.
  const bool join_hot_key = change.scattered && values.spread() != nullptr && change.value.is_valid(0);

  Rows sources(size);
  std::int64_t place = first * stride % table_rows;
  for (std::int64_t row = 0; row < size; ++row) {
    const bool chosen = (place >= change.begin && place < change.end) ||
                        (join_hot_key && compare_rows(values, row, change.value, 0) == 0);
    sources[row] = static_cast<RowIndex>(chosen ? size : row);
    place += stride;
    if (place >= table_rows) place -= table_rows;
  }
  return take(concat(std::array{values, change.value}), sources);
}

// A group's rows as they are at one moment. Files that were opened earlier keep theirs.
struct FaultyRows {
  FileGroup group;
  std::vector<Overwrite> overwrites;

  [[nodiscard]] Batch read(std::int64_t first, std::int64_t count,
                           std::span<const std::size_t> fields) const {
    Batch batch = group.rows->read(first, count, fields);
    for (std::size_t at = 0; at < fields.size(); ++at) {
      for (const Overwrite& change : overwrites) {
        if (change.field != fields[at]) continue;
        batch.columns[at] = overwritten(batch.columns[at], change, first, group.rows->shape.rows);
      }
    }
    return batch;
  }

  [[nodiscard]] std::optional<Column> min_max(std::size_t field, std::int64_t first,
                                              std::int64_t count) const {
    const Generator& column = group.rows->columns[field];
    if (!column.min_max || count == 0 || std::ranges::contains(overwrites, field, &Overwrite::field))
      return {};
    return column.min_max(first, count);
  }
};

std::shared_ptr<const ColumnarFile> generated_file(const std::shared_ptr<const FaultyRows>& source,
                                                   std::int64_t file) {
  const FileGroup& group = source->group;
  const std::int64_t start = first_row_of(group, file);
  const std::int64_t size = first_row_of(group, file + 1) - start;
  VirtualRows rows{.schema = group.rows->schema,
                   .costs = group.costs,
                   .rows = size,
                   .weights = group.rows->shape.weights(start, size)};
  rows.read = [source, start](std::int64_t first, std::int64_t count, std::span<const std::size_t> fields) {
    return source->read(start + first, count, fields);
  };
  if (group.files <= kMostFilesWithOwnFooter) {
    rows.min_max = [source, start](std::size_t field, std::int64_t first, std::int64_t count) {
      return source->min_max(field, start + first, count);
    };
  }
  return virtual_parquet_file(std::move(rows));
}

// A file that borrows the footer of another with as many rows, and is made only to be read.
class LookalikeFile final : public ColumnarFile {
 public:
  LookalikeFile(std::shared_ptr<const FaultyRows> source, std::int64_t file,
                std::shared_ptr<const ColumnarFile> model)
      : source_(std::move(source)), file_(file), model_(std::move(model)) {}

  [[nodiscard]] const Footer& footer() const override { return model_->footer(); }
  [[nodiscard]] StreamPtr read(std::size_t row_group, std::span<const std::size_t> fields) const override {
    std::call_once(making_, [this] { own_ = generated_file(source_, file_); });
    return own_->read(row_group, fields);
  }

 private:
  std::shared_ptr<const FaultyRows> source_;
  std::int64_t file_;
  std::shared_ptr<const ColumnarFile> model_;
  mutable std::once_flag making_;
  mutable std::shared_ptr<const ColumnarFile> own_;
};

}  // namespace

void Dataset::begin_partition(const std::string& folder) {
  folder_ = child_path(location_, folder);
  first_numbered_ = files();
}

std::int64_t Dataset::numbered_files() const { return folder_ == location_ ? files() : first_group().files; }

bool Dataset::has_rows(std::int64_t generated_file) const {
  const Group& group = groups_[group_of(generated_file)];
  const std::int64_t file = generated_file - group.first_file;
  return first_row_of(group.made, file + 1) > first_row_of(group.made, file);
}

void Dataset::add_own_file(const std::string& path, FileContent content) {
  largest_weight_ = std::max(largest_weight_, content.weight);
  files_.push_back({path});
  put(files() - 1, std::move(content));
}

void Dataset::remove_own_files() {
  FD_CHECK(groups_.empty());
  for (const File& file : std::exchange(files_, {})) store_->remove(file.path);
}

std::size_t Dataset::plan(FileGroup group) {
  largest_weight_ = std::max(largest_weight_, group.rows->shape.weight());
  generated_rows_ += group.rows->shape.full_rows;
  groups_.push_back({.made = std::move(group), .first_file = files()});
  files_.resize(files() + groups_.back().made.files);
  return groups_.size() - 1;
}

void Dataset::publish(std::size_t group) {
  groups_[group].published = true;
  const std::int64_t first = groups_[group].first_file;
  for (std::int64_t file = first; file < first + groups_[group].made.files; ++file) {
    files_[file].path = child_path(folder_, fmt::format("part-{:05}.snappy.parquet", file));
  }
  write_files(groups_[group], 0, groups_[group].made.files, false);
}

void Dataset::delete_file(std::int64_t file) {
  if (is_intact(file)) store_->remove(files_[file].path);
}

void Dataset::corrupt_file(std::int64_t file) {
  if (!is_intact(file)) return;
  store_->put(files_[file].path, FileContent::of_bytes("<html><body>502 Bad Gateway</body></html>\n"));
}

void Dataset::set_hot_key(std::size_t field, const Column& value, std::int64_t rows) {
  auto published = groups_ | std::views::filter(&Group::published);
  std::int64_t all_rows = 0;
  for (const Group& group : published) all_rows += group.made.rows->shape.full_rows;
  if (all_rows == 0) return;

  for (Group& group : published) {
    std::int64_t begin = 0;
    for (const Overwrite& earlier : group.overwrites) {
      if (earlier.scattered && earlier.field == field) begin = earlier.end;
    }
    const std::int64_t count = (mul_div(2 * rows, group.made.rows->shape.rows, all_rows) + 1) / 2;  // Rounds.
    group.overwrites.push_back({field, value, true, begin, begin + std::max<std::int64_t>(count, 1)});
    std::ranges::stable_partition(group.overwrites, &Overwrite::scattered);  // Bad values stay on top.
    write_files(group, 0, group.made.files, true);
  }
}

void Dataset::set_bad_value(std::size_t field, const Column& value, std::int64_t file) {
  Group& group = groups_[group_of(file)];
  const std::int64_t start = first_row_of(group.made, file - group.first_file);
  const std::int64_t size = first_row_of(group.made, file - group.first_file + 1) - start;
  if (!is_intact(file)) return;

  const std::int64_t earlier = std::ranges::count_if(group.overwrites, [&](const Overwrite& change) {
    return !change.scattered && change.begin >= start && change.begin < start + size;
  });
  const std::int64_t row = start + (size / 2 + earlier) % size;
  group.overwrites.push_back({field, value, false, row, row + 1});
  write_files(group, file - group.first_file, 1, true);
}

std::size_t Dataset::group_of(std::int64_t file) const {
  return std::ranges::upper_bound(groups_, file, {}, &Group::first_file) - groups_.begin() - 1;
}

bool Dataset::is_intact(std::int64_t file) const {
  return files_[file].version != 0 && store_->version(files_[file].path) == files_[file].version;
}

void Dataset::put(std::int64_t file, FileContent content) {
  store_->put(files_[file].path, std::move(content));
  files_[file].version = store_->version(files_[file].path);
}

void Dataset::write_files(const Group& group, std::int64_t first, std::int64_t count, bool only_intact) {
  const auto source = std::make_shared<const FaultyRows>(group.made, group.overwrites);
  std::map<std::pair<std::int64_t, std::int64_t>, std::shared_ptr<const ColumnarFile>> models;  // By size.
  for (std::int64_t file = first; file < first + count; ++file) {
    if (only_intact && !is_intact(group.first_file + file)) continue;
    if (group.made.files <= kMostFilesWithOwnFooter) {
      put(group.first_file + file, {.columnar = generated_file(source, file)});
      continue;
    }
    const std::int64_t start = first_row_of(group.made, file);
    const std::int64_t size = first_row_of(group.made, file + 1) - start;
    auto& model =
        models[{size, std::clamp<std::int64_t>(group.made.rows->shape.longer_blocks() - start, 0, size)}];
    if (!model) model = generated_file(source, file);
    put(group.first_file + file, {.columnar = std::make_shared<const LookalikeFile>(source, file, model)});
  }
}

}  // namespace firedrill::sim
