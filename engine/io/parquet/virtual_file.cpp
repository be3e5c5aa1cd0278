#include "engine/io/parquet/virtual_file.hpp"

#include "engine/column/compare.hpp"
#include "engine/io/parquet/parquet_writer.hpp"
#include "engine/rows/full_size.hpp"
#include "engine/rows/unsafe_row.hpp"

namespace firedrill {
namespace {

// Typical sizes of the parts that do not grow with the rows.
constexpr Bytes kMagicSize{4};
constexpr Bytes kPageHeaderSize{20};
constexpr Bytes kFooterSize{300};
constexpr Bytes kFooterSizePerColumn{80};
constexpr Bytes kFooterSizePerChunk{110};

class VirtualStream final : public BatchStream {
 public:
  VirtualStream(const RowSource& source, std::int64_t first, std::int64_t end,
                std::span<const std::size_t> fields)
      : source_(source), first_(first), end_(end), fields_(std::from_range, fields) {}

  std::optional<Batch> next() override {
    if (first_ == end_) return std::nullopt;
    const std::int64_t count = std::min(kBatchRows, end_ - first_);
    return source_(std::exchange(first_, first_ + count), count, fields_);
  }

 private:
  const RowSource& source_;
  std::int64_t first_;
  std::int64_t end_;
  std::vector<std::size_t> fields_;
};

class VirtualParquetFile final : public ColumnarFile {
 public:
  explicit VirtualParquetFile(VirtualRows rows) : read_(std::move(rows.read)) {
    Bytes per_1024_rows{1};
    for (const ColumnCost& cost : rows.costs) per_1024_rows += cost.per_1024_rows;
    const std::int64_t capacity =
        std::max<std::int64_t>(1, kRowGroupSize.count() * 1024 / per_1024_rows.count());

    footer_.schema = DataType::struct_of(rows.schema).as_nullable().fields();
    footer_.length = kMagicSize;
    for (std::int64_t first = 0; first < rows.rows; first = bounds_.back()) {
      std::int64_t end = first;
      std::int64_t full_size = 0;
      if (rows.weights.per_row) {
        while (end < rows.rows && full_size < capacity) full_size += rows.weights.at(end++);
      } else {
        end = std::min(rows.rows, first + std::max<std::int64_t>(1, capacity / rows.weights.each));
        full_size = (end - first) * rows.weights.each;
      }
      add_row_group(rows, first, end, full_size);
    }
    const std::int64_t columns = std::ssize(rows.schema);
    footer_.length += kFooterSize + kFooterSizePerColumn * columns +
                      kFooterSizePerChunk * (columns * std::ssize(footer_.row_groups));
  }

  [[nodiscard]] const Footer& footer() const override { return footer_; }

  [[nodiscard]] StreamPtr read(std::size_t row_group, std::span<const std::size_t> fields) const override {
    return std::make_unique<VirtualStream>(read_, bounds_[row_group], bounds_[row_group + 1], fields);
  }

 private:
  void add_row_group(const VirtualRows& rows, std::int64_t first, std::int64_t end, std::int64_t full_size) {
    Footer::RowGroup group{.start = footer_.length.count(), .rows = full_size};
    for (const auto& [field, cost] : std::views::enumerate(rows.costs)) {
      group.chunks.push_back(
          {.bytes = cost.fixed + cost.per_1024_rows.scaled(full_size, 1024),
           .min_max = rows.min_max ? rows.min_max(field, first, end - first) : std::nullopt});
      group.bytes += group.chunks.back().bytes;
    }
    footer_.length += group.bytes;
    footer_.row_groups.push_back(std::move(group));
    bounds_.push_back(end);
  }

  RowSource read_;
  Footer footer_;
  std::vector<std::int64_t> bounds_{0};  // The first row of each row group, then the end.
};

std::optional<Column> least_and_greatest(const Column& column, std::int64_t first, std::int64_t count) {
  if (column.type().is_nested() || column.type().is(TypeKind::Null)) return std::nullopt;
  Rows found;
  with_value_type(column.type(), [&]<class T>(T /*tag*/) {
    if constexpr (!std::is_same_v<T, CalendarInterval>) {
      for (auto row = static_cast<RowIndex>(first); row < first + count; ++row) {
        if (column.is_null(row)) continue;
        if (found.empty()) found = {row, row};
        if (compare_values(column.at<T>(row), column.at<T>(found[0])) < 0) found[0] = row;
        if (compare_values(column.at<T>(row), column.at<T>(found[1])) > 0) found[1] = row;
      }
    }
  });
  return found.empty() ? std::nullopt : std::optional(take(column, found));
}

}  // namespace

ColumnCosts measure_parquet(const Schema& schema, const Batch& sample, std::string_view codec) {
  if (sample.rows == 0 || schema.empty()) return ColumnCosts(schema.size());
  const Batch rows = sample.slice(0, std::min(sample.rows, kBatchRows));
  const std::vector<EncodedColumn> plain = encoded_sizes(schema, rows, codec, false);
  const std::vector<EncodedColumn> indexed = encoded_sizes(schema, rows, codec, true);
  ColumnCosts costs;
  for (std::size_t field = 0; field < schema.size(); ++field) {
    // A dictionary that outweighs half the plain values, or whose values each stand for many, would overflow
    // at full size.
    const bool keeps_dictionary =
        rows.columns[field].spread() == nullptr && indexed[field].dictionary * 2 < plain[field].pages;
    const EncodedColumn& size = keeps_dictionary ? indexed[field] : plain[field];
    const Bytes header = std::min(size.pages, kPageHeaderSize);
    costs.push_back({size.dictionary + header, (size.pages - header).scaled(1024, rows.rows)});
  }
  return costs;
}

std::shared_ptr<const ColumnarFile> virtual_parquet_file(VirtualRows rows) {
  return std::make_shared<VirtualParquetFile>(std::move(rows));
}

std::shared_ptr<const ColumnarFile> virtual_parquet_file(const Schema& schema, const Batch& rows,
                                                         std::string_view codec) {
  const auto read = [rows](std::int64_t first, std::int64_t count, std::span<const std::size_t> fields) {
    std::vector<Column> columns;
    columns.reserve(fields.size());
    for (const std::size_t field : fields) columns.push_back(rows.columns[field]);
    return rows.with_columns(std::move(columns)).slice(first, count);
  };
  const auto min_max = [&](std::size_t field, std::int64_t first, std::int64_t count) {
    return least_and_greatest(rows.columns[field], first, count);
  };
  ColumnCosts costs = measure_parquet(schema, rows, codec);
  for (std::size_t field = 0; field < costs.size(); ++field) {
    const Column& lists = rows.columns[field];
    if (bulk_of(lists) == nullptr) continue;
    const Bytes existing = unsafe_row_bytes(rows.with_columns({lists.with_spread(nullptr)}));
    costs[field].per_1024_rows = costs[field].per_1024_rows.scaled(
        unsafe_row_bytes(rows.with_columns({lists})).count(), existing.count());
  }
  return virtual_parquet_file({schema, std::move(costs), rows.rows, rows.weights, read, min_max});
}

}  // namespace firedrill
