// What an array or a map holds: its size, an element, the place of a value.
#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/expr/build.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/functions/collection/lists.hpp"
#include "engine/functions/index_errors.hpp"
#include "engine/functions/map_rows.hpp"

namespace firedrill::lists {
namespace {

ExprPtr bind_size(CallSite& site) {
  site.expect_count(1);
  const bool arrays_only = site.name == "array_size";
  arrays_only ? site.coerce(0, TypeKind::Array) : site.coerce(0, {TypeKind::Array, TypeKind::Map});
  const bool minus_one = !arrays_only && !site.conf.ansi();
  const auto kernel = [minus_one](const Arguments& args) {
    const Column sizes = generate_column<std::int32_t>(TypeKind::Integer, args.rows, [&](std::int64_t row) {
      return args[0].is_valid(row) ? args[0].length(row) : -1;
    });
    return minus_one ? sizes : sizes.with_nulls_of(args[0]);
  };
  return site.scalar(TypeKind::Integer, {.kernel = kernel,
                                         .nulls = minus_one ? Nulls::Never : Nulls::Propagate,
                                         .variant = minus_one ? "-1" : ""});
}

void unify_with_key(CallSite& site, std::string_view sub_condition) {
  const DataType map = site.type(0);
  const std::optional<DataType> common = common_type(std::array{map.key(), site.type(1)}, site.conf);
  if (!common || (map.key().is(TypeKind::String) != site.type(1).is(TypeKind::String) &&
                  !site.type(1).is(TypeKind::Null) && !map.key().is(TypeKind::Null))) {
    site.mismatch(
        sub_condition,
        fmt::format(
            R"(Input to {} should have been "MAP" followed by a value with same key type, but it's ["{}", "{}"].)",
            backquoted(site.name), map.sql_name(), site.type(1).sql_name()));
  }
  site.arguments = {
      implicit_cast(site[0], DataType::map(*common, map.value(), map.contains_null()), site.conf),
      implicit_cast(site[1], *common, site.conf)};
  require_ordering(site, *common);
}

ExprPtr map_value(const CallSite& site) {
  const auto kernel = [](const Arguments& args) {
    return pick_one(args[0].child(1), args.rows, [&](RowIndex row) { return find(args[0], args[1], row); });
  };
  return site.scalar(site.type(0).value(), {.kernel = kernel, .nulls = Nulls::PropagateOrProduce});
}

[[noreturn]] void bad_array_index(std::int64_t index, std::int64_t size, bool from_one) {
  fail(
      ErrorClass::ArrayIndexOutOfBounds,
      from_one ? "INVALID_ARRAY_INDEX_IN_ELEMENT_AT" : "INVALID_ARRAY_INDEX",
      fmt::format(
          "The index {} is out of bounds. The array has {} elements. Use {} to tolerate accessing element at "
          "invalid index and return NULL instead.",
          index, size, from_one ? "`try_element_at`" : "the SQL function `get()`"));
}

// Counted from one, a negative index counts from the end.
std::int64_t element_place(std::int64_t index, std::int64_t size, bool from_one) {
  return !from_one ? index : index > 0 ? index - 1 : size + index;
}

// Spark looks into array(...) for a constant index.
Nulls element_nulls(const CallSite& site, bool from_one, bool strict) {
  const std::optional<Column> index = site.try_constant(1);
  bool nullable = !strict || site.type(0).contains_null();
  if (index && index->is_valid(0)) {
    const Exprs& elements = site[0]->children;
    const std::int64_t place = element_place(index->integer(0), std::ssize(elements), from_one);
    nullable = !site[0]->is_call("array") ||
               (place >= 0 && place < std::ssize(elements) ? elements[place]->nullable : !strict);
  }
  return nullable ? Nulls::PropagateOrProduce : Nulls::Propagate;
}

ExprPtr array_element(const CallSite& site, bool from_one, bool strict) {
  const auto kernel = [=](const Arguments& args) {
    return pick_one(args[0].child(), args.rows, [&](RowIndex row) -> std::int64_t {
      if (args[0].is_null(row) || args[1].is_null(row)) return -1;
      const std::int64_t index = args[1].integer(row);
      const std::int64_t size = args[0].length(row);
      if (from_one) refuse_index_zero(index);
      const std::int64_t place = element_place(index, size, from_one);
      if (place >= 0 && place < size) return args[0].begin(row) + place;
      if (strict) bad_array_index(index, size, from_one);
      return -1;
    });
  };
  return site.scalar(site.type(0).element(), {.kernel = kernel,
                                              .nulls = element_nulls(site, from_one, strict),
                                              .can_fail = strict || from_one,
                                              .variant = strict ? "strict" : ""});
}

ExprPtr bind_get_item(CallSite& site) {
  site.expect_count(2);
  site.display = [](std::span<const std::string> text) { return fmt::format("{}[{}]", text[0], text[1]); };
  site.coerce(0, {TypeKind::Array, TypeKind::Map});
  if (site.type(0).is(TypeKind::Map)) {
    site.coerce(1, site.type(0).key());
    return map_value(site);
  }
  if (site.type(1).is(TypeKind::Null)) site.coerce(1, TypeKind::Integer);
  if (!site.type(1).is_integral()) site.wrong_type(1, "INTEGRAL");
  return array_element(site, false, site.conf.ansi());
}

ExprPtr bind_get(CallSite& site) {
  site.expect({TypeKind::Array, TypeKind::Integer});
  return array_element(site, false, false);
}

ExprPtr bind_element_at(CallSite& site) {
  site.expect_count(2);
  site.coerce(0, {TypeKind::Array, TypeKind::Map});
  if (site.type(0).is(TypeKind::Map)) {
    unify_with_key(site, "MAP_FUNCTION_DIFF_TYPES");
    return map_value(site);
  }
  if (site.type(1).is(TypeKind::Long) || !(site.type(1).is_integral() || site.type(1).is(TypeKind::Null)))
    site.wrong_type(1, "INT");
  return array_element(site, true, site.conf.ansi() && site.name == "element_at");
}

void refuse_null_value(const CallSite& site) {
  site.expect_count(2);
  if (!site.type(1).is(TypeKind::Null)) return;
  site.mismatch("NULL_TYPE",
                fmt::format("Null typed values cannot be used as arguments of {}.", backquoted(site.name)));
}

// NULL if the value is absent but a NULL element might be it.
Column contains_value(const Arguments& args) {
  return build_rows(args, [&](ColumnBuilder& result, std::int64_t row) {
    const bool found = find(args[0], args[1], static_cast<RowIndex>(row)) >= 0;
    for (std::int64_t at = args[0].begin(row); !found && at < args[0].end(row); ++at) {
      if (args[0].child().is_null(at)) return result.append_null();
    }
    result.append(found);
  });
}

ExprPtr bind_array_contains(CallSite& site) {
  refuse_null_value(site);
  const DataType array = unify_with_element(site, 1);
  require_ordering(site, array.element());
  return site.scalar(TypeKind::Boolean,
                     {.kernel = contains_value,
                      .nulls = array.contains_null() ? Nulls::PropagateOrProduce : Nulls::Propagate});
}

ExprPtr bind_map_contains_key(CallSite& site) {
  refuse_null_value(site);
  site.coerce(0, TypeKind::Map);
  unify_with_key(site, "MAP_FUNCTION_DIFF_TYPES");
  return site.scalar(TypeKind::Boolean, {.kernel = contains_value, .nulls = Nulls::PropagateOrProduce});
}

ExprPtr bind_array_position(CallSite& site) {
  refuse_null_value(site);
  require_ordering(site, unify_with_element(site, 1).element());
  return site.scalar(TypeKind::Long, [](const Arguments& args) {
    return build_rows(args, [&](ColumnBuilder& result, std::int64_t row) {
      const std::int64_t element = find(args[0], args[1], static_cast<RowIndex>(row));
      result.append(element < 0 ? std::int64_t{0} : element - args[0].begin(row) + 1);
    });
  });
}

}  // namespace

void add_lookups(FunctionRegistry& registry) {
  registry.add({"size", "col", "How many elements an array or a map has.", bind_size, {"cardinality"}});
  registry.add({"array_size", "col", "How many elements an array has.", bind_size});
  registry.add({"get_item", kSqlOnly, "`array[index]`, counted from 0, and `map[key]`.", bind_get_item});
  registry.add({"get", "col, index", "An array's element, counted from 0; NULL if there is none.", bind_get});
  registry.add({"element_at", "col, extraction:lit",
                "An array's element, counted from 1 or back from -1, or a map's value.", bind_element_at});
  registry.add({"try_element_at", "col, extraction", "As `element_at`, but NULL for an index out of bounds.",
                bind_element_at});
  registry.add(
      {"array_contains", "col, value:lit", "Whether an array holds the value.", bind_array_contains});
  registry.add({"array_position", "col, value:lit",
                "The first place of a value, counted from 1; 0 if it is absent.", bind_array_position});
  registry.add({"map_contains_key", "col, value:lit", "Whether a map has the key.", bind_map_contains_key});
}

}  // namespace firedrill::lists
