#include "engine/functions/aggregate/collector.hpp"

#include <algorithm>

#include "engine/column/builder.hpp"
#include "engine/rows/key_table.hpp"
#include "engine/rows/sort_rows.hpp"

namespace firedrill::aggregates {
namespace {

constexpr std::int64_t kEntriesAtOnce = 1 << 20;

DataType buffer_type_of(const Schema& entry) {
  Schema lists;
  for (const Field& field : entry) lists.push_back({field.name, DataType::array(field.type)});
  return DataType::struct_of(std::move(lists));
}

class Collecting final : public Accumulator {
 public:
  explicit Collecting(Collector collector)
      : collector_(std::move(collector)), parts_{Batch::empty(collector_.entry)} {}

  void resize(std::int64_t groups) override { groups_ = static_cast<RowIndex>(groups); }

  void update(std::span<const RowIndex> groups, const Batch& arguments) override {
    add({collector_.entries_of(arguments), arguments.rows}, groups);
  }

  void merge(std::span<const RowIndex> groups, const Batch& buffers) override {
    Batch entries;
    Rows owners;
    for (const Column& lists : buffers.columns[0].layout().children)
      entries.columns.push_back(lists.compacted().child());
    for (std::int64_t row = 0; row < buffers.rows; ++row)
      owners.insert(owners.end(), buffers.columns[0].child().length(row), groups[row]);
    entries.rows = std::ssize(owners);
    add(entries, owners);
  }

  // Frames overlap, so their entries are gathered and finished a bounded number at a time.
  void update_frames(std::span<const RowFrame> frames, const Batch& arguments) override {
    const Batch entries{collector_.entries_of(arguments), arguments.rows};
    for (std::size_t next = 0; next < frames.size();) {
      Rows rows;
      Rows owners;
      for (groups_ = 0; next < frames.size() && std::ssize(rows) < kEntriesAtOnce; ++next) {
        for (RowIndex row = frames[next].begin; row < frames[next].end; ++row) rows.push_back(row);
        owners.resize(rows.size(), groups_++);
      }
      add(take(entries, rows), owners);
      finished_.push_back(collector_.finish(take_lists()));
    }
  }

  std::vector<Column> buffers() override {
    const GroupLists lists = take_lists();
    const DataType type = buffer_type_of(collector_.entry);
    std::vector<Column> fields;
    for (const Field& field : type.fields()) fields.push_back(lists.as_arrays(fields.size(), field.type));
    return {Column::of_fields(type, std::move(fields), groups_)};
  }

  Column results() override {
    return finished_.empty() ? collector_.finish(take_lists()) : concat(finished_);
  }

 private:
  void add(const Batch& entries, std::span<const RowIndex> groups) {
    const Column& values = entries.columns[0];
    Rows kept;
    if (collector_.distinct) {
      kept = count_and_keep_new(entries, groups);
    } else {
      kept = all_rows(entries.rows);
    }
    if (values.may_have_nulls()) std::erase_if(kept, [&](RowIndex row) { return values.is_null(row); });
    if (owners_.size() + kept.size() > INT32_MAX)
      not_supported("more than 2 billion collected values in one task");
    for (const RowIndex row : kept) owners_.push_back(groups[row]);
    if (!kept.empty()) parts_.push_back(std::ssize(kept) == entries.rows ? entries : take(entries, kept));
  }

  Rows count_and_keep_new(const Batch& entries, std::span<const RowIndex> groups) {
    const Column owners =
        generate_column<RowIndex>(Integer, entries.rows, [&](std::int64_t row) { return groups[row]; });
    const RowIndex known = seen_.size();
    const Rows ids = seen_.insert(std::array{owners, entries.columns[0]}, entries.rows);
    Rows firsts = first_rows_of_new_keys(ids, known);
    if (entries.columns.size() == 1) return firsts;
    counts_.resize(seen_.size());
    for (std::int64_t row = 0; row < entries.rows; ++row)
      counts_[ids[row]] += entries.columns[1].at<std::int64_t>(row);
    for (const RowIndex row : firsts) {
      if (entries.columns[0].is_valid(row)) entry_ids_.push_back(ids[row]);
    }
    return firsts;
  }

  GroupLists take_lists() {
    Batch entries = concat(std::exchange(parts_, {Batch::empty(collector_.entry)}));
    if (!counts_.empty()) {
      entries.columns[1] = generate_column<std::int64_t>(
          Long, entries.rows, [&](std::int64_t row) { return counts_[entry_ids_[row]]; });
    }
    Buckets buckets = bucket_rows(owners_, groups_);
    owners_ = entry_ids_ = {};
    counts_ = {};
    seen_ = {};
    return {take(entries, buckets.rows), std::move(buckets.starts)};
  }

  Collector collector_;
  RowIndex groups_ = 0;
  std::vector<Batch> parts_;
  Rows owners_;  // Of each entry.
  // Of a distinct collector: the pairs of group and value, how often each came, and each entry's pair.
  KeyTable seen_;
  std::vector<std::int64_t> counts_;
  Rows entry_ids_;
  std::vector<Column> finished_;
};

}  // namespace

Column GroupLists::owners() const {
  RowIndex group = 0;
  return generate_column<RowIndex>(Integer, entries.rows, [&](std::int64_t row) {
    while (starts[group + 1] <= row) ++group;
    return group;
  });
}

Column GroupLists::as_arrays(std::size_t column, const DataType& type) const {
  const Column offsets =
      generate_column<std::int64_t>(Long, std::ssize(starts), [&](std::int64_t at) { return starts[at]; });
  return Column({.type = type,
                 .size = size(),
                 .offsets = offsets.layout().values,
                 .children = {entries.columns[column]}});
}

GroupLists GroupLists::sorted_by(std::vector<Column> columns, std::vector<SortKey> keys) const {
  columns.insert(columns.begin(), owners());
  keys.insert(keys.begin(), SortKey{});
  return {take(entries, sort_rows({std::move(columns), std::move(keys)}, all_rows(entries.rows))), starts};
}

Definition define_collector(const DataType& result, Collector collector) {
  if (!collector.entries_of) collector.entries_of = [](const Batch& arguments) { return arguments.columns; };
  // Spark's buffer is an UnsafeRow around an array, and so is as large as this struct.
  return {.result = result,
          .buffers = {{"buf", buffer_type_of(collector.entry)}},
          .start = [collector] { return std::make_unique<Collecting>(collector); },
          .keeps_objects = true,
          .order_matters = true,
          .growth = collector.distinct ? Growth::DistinctValues : Growth::Rows};
}

Collector tally_of(const DataType& type, std::function<Column(const GroupLists&)> finish) {
  const auto once_each = [](const Batch& arguments) {
    return std::vector{arguments.columns[0], repeat(scalar(Long, std::int64_t{1}), 0, arguments.rows)};
  };
  return {{{"value", type}, {"count", Long}}, true, once_each, std::move(finish)};
}

}  // namespace firedrill::aggregates
