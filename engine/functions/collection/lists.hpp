#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/functions/registry.hpp"

// What the functions over arrays and maps share. Most of them only choose elements, so they compute row
// numbers and let take() move the values, whatever their type.
namespace firedrill::lists {

// The children of several compact arrays or maps, end to end, so that one number names any element.
struct Pool {
  std::vector<Column> children;
  std::vector<RowIndex> starts;  // Of each source.

  // A source is an array or map, or else a column of single elements.
  static Pool of(std::span<const Column> lists, std::span<const Column> singles = {});
  [[nodiscard]] Rows value_ids() const;  // Equal for equal elements or keys. They count from 0.
};

// `pick(row, elements)` appends the row's elements, -1 for a NULL one, or returns false for a NULL row.
using Pick = std::function<bool(RowIndex row, Rows& elements)>;
Column pick(const DataType& type, std::int64_t rows, std::span<const Column> children, const Pick& pick);
void append_range(Rows& elements, std::int64_t begin, std::int64_t end);
void limit_elements(std::int64_t count, std::string_view function);  // Of one batch.

// Each row's array of the values, or map of the alternating keys and values.
Column interleave(const DataType& type, std::int64_t rows, std::span<const Column> values);
// An array of structs. The shorter arrays are padded with NULL.
Column zip(const DataType& type, std::int64_t rows, std::span<const Column> arrays);
Column concatenate(const Arguments& args);  // Of arrays or of maps.
std::vector<Column> compacted(std::span<const Column> lists);

// One element of each row, or -1 for NULL.
Column pick_one(const Column& child, std::int64_t rows,
                const std::function<std::int64_t(RowIndex row)>& element);

Rows parents_of(const Column& compact);  // The row that each element belongs to.
Column positions_of(const Column& compact);
// The first element or key of the row that equals the row of `values`, or -1.
std::int64_t find(const Column& list, const Column& values, RowIndex row);

// A map from lists of keys and values. Refuses a NULL key, and a duplicate unless the last wins.
class MapMaker {
 public:
  MapMaker(const CallSite& site, const DataType& key);
  [[nodiscard]] Column operator()(const Column& entries) const;
  [[nodiscard]] ScalarFunction function(std::function<Column(const Arguments&)> entries,
                                        Nulls nulls = Nulls::Propagate) const;

 private:
  bool last_wins_;
};

// Casts an array and a value to one element type, and returns the array's type.
DataType unify_with_element(CallSite& site, std::size_t value_index);
// For a result that is NULL exactly where this argument is, whatever the others are.
inline Nulls null_with(const ExprPtr& argument) {
  return argument->nullable ? Nulls::WhenAnyIs : Nulls::Never;
}
void require_ordering(const CallSite& site, const DataType& type);

void add_array_builders(FunctionRegistry& registry);
void add_array_edits(FunctionRegistry& registry);
void add_array_sets(FunctionRegistry& registry);
void add_array_orders(FunctionRegistry& registry);
void add_lookups(FunctionRegistry& registry);
void add_sequence(FunctionRegistry& registry);
void add_maps(FunctionRegistry& registry);
void add_structs(FunctionRegistry& registry);
void add_higher_order(FunctionRegistry& registry);
void add_generators(FunctionRegistry& registry);

}  // namespace firedrill::lists
