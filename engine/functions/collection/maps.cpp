#include <algorithm>

#include <fmt/format.h>

#include "engine/expr/build.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/functions/collection/lists.hpp"
#include "engine/functions/map_rows.hpp"

namespace firedrill::lists {
namespace {

// Casts every second argument to their common type.
DataType unify_alternate(CallSite& site, std::size_t first, std::string_view sub_condition) {
  std::vector<DataType> types;
  for (std::size_t at = first; at < site.size(); at += 2) types.push_back(site.type(at));
  const std::optional<DataType> common = types.empty() ? DataType() : common_type(types, site.conf);
  if (!common) {
    site.mismatch(sub_condition, fmt::format("The given {} of function `map` should all be the same type.",
                                             first == 0 ? "keys" : "values"));
  }
  for (std::size_t at = first; at < site.size(); at += 2)
    site.arguments[at] = implicit_cast(site[at], *common, site.conf);
  return *common;
}

ExprPtr bind_map(CallSite& site) {
  if (site.size() % 2 != 0) {
    fail_analysis(
        "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
        fmt::format("The `map` requires 2n (n > 0) parameters but the actual number is {}.", site.size()));
  }
  const DataType key = unify_alternate(site, 0, "CREATE_MAP_KEY_DIFF_TYPES");
  const DataType value = unify_alternate(site, 1, "CREATE_MAP_VALUE_DIFF_TYPES");
  bool holds_null = false;
  for (std::size_t at = 1; at < site.size(); at += 2) holds_null = holds_null || site[at]->nullable;
  const auto entries = [](const Arguments& args) {
    return interleave(args.result_type, args.rows, args.columns);
  };
  return site.scalar(DataType::map(key, value, holds_null),
                     MapMaker(site, key).function(entries, Nulls::Never));
}

ExprPtr bind_map_from_arrays(CallSite& site) {
  site.expect({TypeKind::Array, TypeKind::Array});
  const auto entries = [](const Arguments& args) {
    const Column keys = args[0].with_nulls_of(args[1]).compacted();
    const Column values = args[1].with_nulls_of(args[0]).compacted();
    for (std::int64_t row = 0; row < args.rows; ++row) {
      if (keys.length(row) == values.length(row)) continue;
      fail(ErrorClass::Runtime, "", "The key array and value array of MapData must have the same length.");
    }
    return keys.with_children(args.result_type, {keys.child(), values.child()});
  };
  const DataType type =
      DataType::map(site.type(0).element(), site.type(1).element(), site.type(1).contains_null());
  return site.scalar(type, MapMaker(site, type.key()).function(entries));
}

ExprPtr bind_map_from_entries(CallSite& site) {
  site.expect({TypeKind::Array});
  const DataType pair = site.type(0).element();
  if (!pair.is(TypeKind::Struct) || pair.fields().size() != 2)
    site.wrong_type(0, R"("ARRAY" of pair "STRUCT")");
  const auto entries = [](const Arguments& args) {
    const Column& pairs = args[0].child();
    return pick(args.result_type, args.rows, pairs.layout().children, [&](RowIndex row, Rows& elements) {
      append_range(elements, args[0].begin(row), args[0].end(row));
      return args[0].is_valid(row) && std::ranges::all_of(std::span(elements).last(args[0].length(row)),
                                                          [&](RowIndex at) { return pairs.is_valid(at); });
    });
  };
  const DataType type =
      DataType::map(pair.fields()[0].type, pair.fields()[1].type, pair.fields()[1].nullable);
  return site.scalar(type, MapMaker(site, type.key())
                               .function(entries, site.type(0).contains_null() ? Nulls::PropagateOrProduce
                                                                               : Nulls::Propagate));
}

ExprPtr bind_map_concat(CallSite& site) {
  if (site.size() == 0)
    return site.defined_as(literal(interleave(DataType::map(TypeKind::String, TypeKind::String), 1, {})));
  for (const ExprPtr& map : site.arguments) {
    if (!map->type.is(TypeKind::Map) && (!map->type.is(TypeKind::Null) || site.size() == 1)) {
      site.mismatch("MAP_CONCAT_DIFF_TYPES", "The `map_concat` should all be of type map.");
    }
  }
  site.unify();
  site.coerce(0, TypeKind::Map);
  const DataType type = site.unify();
  return site.scalar(type, MapMaker(site, type.key()).function(concatenate));
}

auto map_part_binder(std::size_t part) {
  return [part](CallSite& site) {
    site.expect({TypeKind::Map});
    return site.scalar(DataType::array(site.type(0).fields()[part].type), [part](const Arguments& args) {
      return args[0].with_children(args.result_type, {args[0].child(part)});
    });
  };
}

ExprPtr bind_map_entries(CallSite& site) {
  site.expect({TypeKind::Map});
  const DataType& map = site.type(0);
  const DataType entry =
      DataType::struct_of({{"key", map.key(), false}, {"value", map.value(), map.contains_null()}});
  return site.scalar(DataType::array(entry, false), [entry](const Arguments& args) {
    return args[0].with_children(
        args.result_type, {Column::of_fields(entry, args[0].layout().children, args[0].child().size())});
  });
}

// Splits the text into entries, and each entry once more.
ExprPtr bind_str_to_map(CallSite& site) {
  if (site.size() == 1) site.arguments.push_back(string_literal(","));
  if (site.size() == 2) site.arguments.push_back(string_literal(":"));
  site.expect({TypeKind::String, TypeKind::String, TypeKind::String});
  const ExprPtr entry = new_attribute({"entry", TypeKind::String, false});
  const ExprPtr halves = call("split", {entry, site[2], integer_literal(2)}, site.conf);
  CallSite inner{.name = "str_to_map", .conf = site.conf, .origin = site.origin};
  inner.arguments = {call("split", {site[0], site[1]}, site.conf),
                     make_expr({.node = Lambda{{entry}},
                                .children = {halves},
                                .type = halves->type,
                                .nullable = halves->nullable}),
                     site[2]};
  const auto entries = [](const Arguments& args) {
    const Column texts = args[0].with_nulls_of(args[2]).compacted();
    const Column pairs = args.apply(1, {&texts.child(), 1}, parents_of(texts));
    const auto half = [&](std::int64_t index) {
      return pick_one(pairs.child(), pairs.size(),
                      [&](RowIndex at) { return pairs.length(at) > index ? pairs.begin(at) + index : -1; });
    };
    return texts.with_children(args.result_type, {half(0), half(1)});
  };
  return site.defined_as(inner.scalar(DataType::map(TypeKind::String, TypeKind::String),
                                      MapMaker(site, TypeKind::String).function(entries, Nulls::WhenAnyIs)));
}

}  // namespace

void add_maps(FunctionRegistry& registry) {
  registry.add({"map", "*cols", "A map of alternating keys and values.", bind_map, {}, {"create_map"}});
  registry.add({"map_from_arrays", "col1, col2", "A map of an array of keys and an array of values.",
                bind_map_from_arrays});
  registry.add(
      {"map_from_entries", "col", "A map of an array of key and value structs.", bind_map_from_entries});
  registry.add({"map_concat", "*cols", "The entries of all the maps, in one.", bind_map_concat});
  registry.add({"map_keys", "col", "A map's keys.", map_part_binder(0)});
  registry.add({"map_values", "col", "A map's values.", map_part_binder(1)});
  registry.add({"map_entries", "col", "A map's entries, as structs of key and value.", bind_map_entries});
  registry.add(
      {"str_to_map", "text, pairDelim=None, keyValueDelim=None",
       "A map from text, split by one regular expression into entries and by another into key and value.",
       bind_str_to_map});
}

}  // namespace firedrill::lists
