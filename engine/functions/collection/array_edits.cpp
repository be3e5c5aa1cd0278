// Arrays with elements cut out or put in.
#include <algorithm>

#include <fmt/format.h>

#include "engine/column/compare.hpp"
#include "engine/functions/collection/lists.hpp"
#include "engine/functions/index_errors.hpp"

namespace firedrill::lists {
namespace {

ExprPtr bind_slice(CallSite& site) {
  site.expect({TypeKind::Array, TypeKind::Integer, TypeKind::Integer});
  const auto kernel = [](const Arguments& args) {
    return pick(args.result_type, args.rows, args[0].layout().children, [&](RowIndex row, Rows& elements) {
      if (args[0].is_null(row) || args[1].is_null(row) || args[2].is_null(row)) return false;
      const std::int64_t start = args[1].integer(row);
      const std::int64_t length = args[2].integer(row);
      if (start == 0) {
        fail(ErrorClass::Runtime, "INVALID_PARAMETER_VALUE.START",
             "The value of parameter(s) `start` in `slice` is invalid: Expects a positive or a negative "
             "value for `start`, but got 0.");
      }
      if (length < 0) {
        fail(ErrorClass::Runtime, "INVALID_PARAMETER_VALUE.LENGTH",
             fmt::format("The value of parameter(s) `length` in `slice` is invalid: Expects `length` greater "
                         "than or equal to 0, but got {}.",
                         length));
      }
      const std::int64_t first = start > 0 ? args[0].begin(row) + start - 1 : args[0].end(row) + start;
      if (first >= args[0].begin(row))
        append_range(elements, first, std::min(first + length, args[0].end(row)));
      return true;
    });
  };
  return site.scalar(site.type(0), {.kernel = kernel, .can_fail = true});
}

// Without a second argument, it removes NULLs.
Column remove_elements(const Arguments& args) {
  const Column& values = args[0].child();
  return pick(args.result_type, args.rows, {&values, 1}, [&](RowIndex row, Rows& elements) {
    for (auto at = static_cast<RowIndex>(args[0].begin(row)); at < args[0].end(row); ++at) {
      if (args.size() == 1 ? values.is_valid(at) : compare_rows(values, at, args[1], row) != 0)
        elements.push_back(at);
    }
    return args[0].is_valid(row) && args.columns.back().is_valid(row);
  });
}

ExprPtr bind_array_remove(CallSite& site) {
  site.expect_count(2);
  const DataType type = unify_with_element(site, 1);
  require_ordering(site, type.element());
  return site.scalar(type, remove_elements);
}

ExprPtr bind_array_compact(CallSite& site) {
  site.expect({TypeKind::Array});
  return site.scalar(DataType::array(site.type(0).element(), false), remove_elements);
}

// A position counts from 1, or back from -1, which is after the last element. NULLs fill any gap.
void insert_element(const Column& array, RowIndex row, std::int64_t position, RowIndex inserted,
                    Rows& elements) {
  refuse_index_zero(position);
  limit_elements(std::ssize(elements) + std::abs(position), "array_insert");
  const std::int64_t size = array.length(row);
  const std::int64_t place = position > 0 ? position - 1 : size + position + 1;
  const std::int64_t split = array.begin(row) + std::clamp<std::int64_t>(place, 0, size);
  append_range(elements, array.begin(row), split);
  elements.insert(elements.end(), std::max<std::int64_t>(place - size, 0), -1);
  elements.push_back(inserted);
  elements.insert(elements.end(), std::max<std::int64_t>(-place, 0), -1);
  append_range(elements, split, array.end(row));
}

// With two arguments, the position is the fixed one.
ExprPtr bind_insertion(CallSite& site, std::optional<int> fixed_position) {
  site.expect_count(fixed_position ? 2 : 3);
  if (!fixed_position) site.coerce(1, TypeKind::Integer);
  const DataType type = unify_with_element(site, site.size() - 1);
  const auto kernel = [fixed_position](const Arguments& args) {
    const Column array = args[0].compacted();
    const Pool pool = Pool::of({&array, 1}, args.columns.last(1));
    return pick(args.result_type, args.rows, pool.children, [&](RowIndex row, Rows& elements) {
      if (array.is_null(row) || (!fixed_position && args[1].is_null(row))) return false;
      insert_element(array, row, fixed_position ? *fixed_position : args[1].integer(row),
                     pool.starts[1] + row, elements);
      return true;
    });
  };
  return site.scalar(DataType::array(type.element()),
                     {.kernel = kernel,
                      .nulls = null_with(!fixed_position && site[1]->nullable ? site[1] : site[0]),
                      .can_fail = !fixed_position});
}

}  // namespace

void add_array_edits(FunctionRegistry& registry) {
  registry.add({"slice", "x, start, length", "Part of an array, from a place counted from 1 or back from -1.",
                bind_slice});
  registry.add({"array_remove", "col, element:lit", "An array without the elements that equal a value.",
                bind_array_remove});
  registry.add({"array_compact", "col", "An array without its NULLs.", bind_array_compact});
  registry.add({"array_insert", "arr, pos, value:lit", "An array with a value put in at a place.",
                [](CallSite& site) { return bind_insertion(site, std::nullopt); }});
  registry.add({"array_append", "col, value:lit", "An array with a value added at the end.",
                [](CallSite& site) { return bind_insertion(site, -1); }});
  registry.add({"array_prepend", "col, value:lit", "An array with a value added at the start.",
                [](CallSite& site) { return bind_insertion(site, 1); }});
}

}  // namespace firedrill::lists
