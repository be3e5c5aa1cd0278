#pragma once

#include "engine/functions/aggregate/binding.hpp"

// Functions that need all of a group's values before they can give a result.
namespace firedrill::aggregates {

// The entries of group g are the rows [starts[g], starts[g + 1]), in the order they came.
struct GroupLists {
  Batch entries;
  Rows starts;

  [[nodiscard]] std::int64_t size() const { return std::ssize(starts) - 1; }
  [[nodiscard]] Column owners() const;  // Each entry's group.
  [[nodiscard]] Column as_arrays(std::size_t column, const DataType& type) const;
  // Each group's entries in the order of `columns`, which have a row for each entry.
  [[nodiscard]] GroupLists sorted_by(std::vector<Column> columns, std::vector<SortKey> keys) const;
};

struct Collector {
  Schema entry;  // An entry whose first column is NULL is skipped.
  // Whether entries with the same first column become one. A second column is then a count, and is summed.
  bool distinct = false;
  std::function<std::vector<Column>(const Batch& arguments)> entries_of;
  std::function<Column(const GroupLists&)> finish;
};
Definition define_collector(const DataType& result, Collector collector);

// An entry for each distinct value of the first argument, with the number of times it came.
Collector tally_of(const DataType& type, std::function<Column(const GroupLists&)> finish);

}  // namespace firedrill::aggregates
