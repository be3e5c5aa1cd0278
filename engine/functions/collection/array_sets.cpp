// Arrays as sets. Each keeps the first of equal elements, in their order, and NULL equals NULL.
#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/functions/collection/lists.hpp"
#include "engine/functions/map_rows.hpp"

namespace firedrill::lists {
namespace {

// Which values the current row's arrays hold. A mark is a row number, so no row has to clear them.
class Membership {
 public:
  explicit Membership(std::span<const Column> arrays)
      : arrays_(compacted(arrays)),
        pool_(Pool::of(arrays_)),
        ids_(pool_.value_ids()),
        marks_(ids_.size(), -1),
        kept_(marks_) {}

  [[nodiscard]] const Pool& pool() const { return pool_; }
  [[nodiscard]] auto elements(std::size_t array, RowIndex row) const {
    return std::views::iota(static_cast<RowIndex>(pool_.starts[array] + arrays_[array].begin(row)),
                            static_cast<RowIndex>(pool_.starts[array] + arrays_[array].end(row)));
  }
  void mark_second(RowIndex row) {
    for (const RowIndex element : elements(1, row)) marks_[ids_[element]] = row;
  }
  [[nodiscard]] bool in_second(RowIndex element, RowIndex row) const { return marks_[ids_[element]] == row; }
  bool is_new(RowIndex element, RowIndex row) { return std::exchange(kept_[ids_[element]], row) != row; }

 private:
  std::vector<Column> arrays_;
  Pool pool_;
  Rows ids_;
  Rows marks_;
  Rows kept_;
};

enum class SetKind { Union, Intersect, Except };

Column combine_sets(const Arguments& args, SetKind kind) {
  Membership sets(args.columns);
  return pick(args.result_type, args.rows, sets.pool().children, [&](RowIndex row, Rows& elements) {
    if (kind != SetKind::Union) sets.mark_second(row);
    for (std::size_t array = 0; array < (kind == SetKind::Union ? args.size() : 1); ++array) {
      for (const RowIndex element : sets.elements(array, row)) {
        if (sets.in_second(element, row) == (kind == SetKind::Intersect) && sets.is_new(element, row))
          elements.push_back(element);
      }
    }
    return args[0].is_valid(row) && args.columns.back().is_valid(row);
  });
}

DataType unify_two_arrays(CallSite& site) {
  site.expect_count(2);
  const auto is_text = [&](std::size_t index) { return site.type(index).element().is(TypeKind::String); };
  const auto is_void = [&](std::size_t index) { return site.type(index).element().is(TypeKind::Null); };
  if (!site.type(0).is(TypeKind::Array) || !site.type(1).is(TypeKind::Array) ||
      (is_text(0) != is_text(1) && !is_void(0) && !is_void(1)) ||
      !common_type(std::array{site.type(0), site.type(1)}, site.conf)) {
    site.mismatch(
        "BINARY_ARRAY_DIFF_TYPES",
        fmt::format(
            R"(Input to function {} should have been two "ARRAY" with same element type, but it's ["{}", "{}"].)",
            backquoted(site.name), site.type(0).sql_name(), site.type(1).sql_name()));
  }
  const DataType type = site.unify();
  require_ordering(site, type.element());
  return type;
}

auto set_binder(SetKind kind) {
  return [kind](CallSite& site) {
    const Exprs given = site.arguments;
    const DataType type = unify_two_arrays(site);
    const bool first = given[0]->type.contains_null();
    const bool second = given[1]->type.contains_null();
    const bool holds_null =
        kind == SetKind::Union ? first || second : first && (second || kind == SetKind::Except);
    return site.scalar(DataType::array(type.element(), holds_null),
                       [kind](const Arguments& args) { return combine_sets(args, kind); });
  };
}

ExprPtr bind_array_distinct(CallSite& site) {
  site.expect({TypeKind::Array});
  require_ordering(site, site.type(0).element());
  return site.scalar(site.type(0), [](const Arguments& args) { return combine_sets(args, SetKind::Union); });
}

Column sets_overlap(const Arguments& args) {
  Membership sets(args.columns);
  const Column& values = sets.pool().children[0];
  return build_rows(args, [&](ColumnBuilder& result, std::int64_t at) {
    const auto row = static_cast<RowIndex>(at);
    sets.mark_second(row);
    const auto shared = [&](RowIndex element) {
      return values.is_valid(element) && sets.in_second(element, row);
    };
    const auto holds_null = [&](std::size_t array) {
      return std::ranges::any_of(sets.elements(array, row),
                                 [&](RowIndex element) { return values.is_null(element); });
    };
    if (std::ranges::any_of(sets.elements(0, row), shared)) return result.append(true);
    const bool unknown =
        args[0].length(row) > 0 && args[1].length(row) > 0 && (holds_null(0) || holds_null(1));
    unknown ? result.append_null() : result.append(false);
  });
}

ExprPtr bind_arrays_overlap(CallSite& site) {
  const bool holds_null = unify_two_arrays(site).contains_null();
  return site.scalar(TypeKind::Boolean, {.kernel = sets_overlap,
                                         .nulls = holds_null ? Nulls::PropagateOrProduce : Nulls::Propagate});
}

}  // namespace

void add_array_sets(FunctionRegistry& registry) {
  registry.add({"array_distinct", "col", "An array without repeated elements.", bind_array_distinct});
  registry.add({"array_union", "col1, col2", "The distinct elements that are in either array.",
                set_binder(SetKind::Union)});
  registry.add({"array_intersect", "col1, col2", "The distinct elements that are in both arrays.",
                set_binder(SetKind::Intersect)});
  registry.add({"array_except", "col1, col2", "The distinct elements that are only in the first array.",
                set_binder(SetKind::Except)});
  registry.add({"arrays_overlap", "a1, a2", "Whether two arrays share an element that is not NULL.",
                bind_arrays_overlap});
}

}  // namespace firedrill::lists
