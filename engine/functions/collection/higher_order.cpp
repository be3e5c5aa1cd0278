// Functions that take a lambda. It runs once for a batch, over the elements of all its rows.
#include <algorithm>

#include <fmt/format.h>

#include "engine/column/builder.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/functions/collection/lists.hpp"
#include "engine/rows/sort_rows.hpp"

namespace firedrill::lists {
namespace {

// Binds the lambda to an array's element and its index, or to a map's key and value.
const ExprPtr& bind_element_lambda(CallSite& site, TypeKind kind, bool with_index = true) {
  site.expect_count(2);
  site.coerce(0, kind);
  Schema parameters = site.type(0).fields();
  if (kind == TypeKind::Array && with_index) parameters.push_back({"index", TypeKind::Integer, false});
  return site.lambda(1, parameters);
}

Column apply_to_elements(const Arguments& args, const Column& compact) {
  std::vector<Column> parameters = compact.layout().children;
  if (parameters.size() == 1) parameters.push_back(positions_of(compact));
  return args.apply(1, parameters, parents_of(compact));
}

void require_condition(const CallSite& site, const ExprPtr& lambda) {
  if (!lambda->type.is(TypeKind::Boolean) && !lambda->type.is(TypeKind::Null)) site.wrong_type(1, "BOOLEAN");
}

Column replace_child(const Arguments& args, std::size_t index) {
  const Column list = args[0].compacted();
  std::vector<Column> children = list.layout().children;
  children[index] = apply_to_elements(args, list);
  return list.with_children(args.result_type, std::move(children));
}

ExprPtr bind_transform(CallSite& site) {
  const ExprPtr& body = bind_element_lambda(site, TypeKind::Array);
  return site.scalar(
      DataType::array(body->type, body->nullable),
      {.kernel = [](const Arguments& args) { return replace_child(args, 0); }, .nulls = Nulls::WhenAnyIs});
}

ExprPtr bind_transform_values(CallSite& site) {
  const ExprPtr& body = bind_element_lambda(site, TypeKind::Map);
  return site.scalar(
      DataType::map(site.type(0).key(), body->type, body->nullable),
      {.kernel = [](const Arguments& args) { return replace_child(args, 1); }, .nulls = Nulls::WhenAnyIs});
}

ExprPtr bind_transform_keys(CallSite& site) {
  const DataType key = bind_element_lambda(site, TypeKind::Map)->type;
  return site.scalar(DataType::map(key, site.type(0).value(), site.type(0).contains_null()),
                     MapMaker(site, key).function(
                         [](const Arguments& args) { return replace_child(args, 0); }, Nulls::WhenAnyIs));
}

Column filter_elements(const Arguments& args) {
  const Column list = args[0].compacted();
  const Column keep = apply_to_elements(args, list);
  return pick(args.result_type, args.rows, list.layout().children, [&](RowIndex row, Rows& elements) {
    for (auto at = static_cast<RowIndex>(list.begin(row)); at < list.end(row); ++at) {
      if (keep.is_valid(at) && keep.at<bool>(at)) elements.push_back(at);
    }
    return list.is_valid(row);
  });
}

auto filter_binder(TypeKind kind) {
  return [kind](CallSite& site) {
    require_condition(site, bind_element_lambda(site, kind));
    return site.scalar(site.type(0), {.kernel = filter_elements, .nulls = Nulls::WhenAnyIs});
  };
}

// Calls `step` with the elements at each place in turn, for the rows that are still open and that long.
// It removes from `rows` those that it has settled.
void walk_places(const Column& array, const std::function<void(Rows& rows, const Column& elements)>& step) {
  Rows rows = all_rows(array.size());
  for (std::int64_t place = 0;; ++place) {
    std::erase_if(rows, [&](RowIndex row) { return array.is_null(row) || array.length(row) <= place; });
    if (rows.empty()) return;
    step(rows, pick_one(array.child(), std::ssize(rows),
                        [&](RowIndex at) { return array.begin(rows[at]) + place; }));
  }
}

// `decisive` is the verdict that ends the search, after which no element can fail.
Column search_elements(const Arguments& args, bool decisive) {
  std::vector<std::optional<bool>> results(args.rows, !decisive);
  walk_places(args[0], [&](Rows& rows, const Column& elements) {
    const Column verdicts = args.apply(1, {&elements, 1}, rows);
    for (std::size_t at = 0; at < rows.size(); ++at) {
      if (verdicts.is_null(at)) results[rows[at]].reset();
      if (verdicts.is_valid(at) && verdicts.at<bool>(at) == decisive) results[rows[at]] = decisive;
    }
    std::erase_if(rows, [&](RowIndex row) { return results[row] == decisive; });
  });
  ColumnBuilder result(TypeKind::Boolean, args.rows);
  for (const std::optional<bool>& value : results) result.append(value);
  return result.finish().with_nulls_of(args[0]);
}

auto search_binder(bool decisive) {
  return [decisive](CallSite& site) {
    require_condition(site, bind_element_lambda(site, TypeKind::Array, false));
    return site.scalar(
        TypeKind::Boolean,
        {.kernel = [decisive](const Arguments& args) { return search_elements(args, decisive); },
         .nulls = site[1]->nullable ? Nulls::Possible : Nulls::WhenAnyIs});
  };
}

Column fold_elements(const Arguments& args) {
  // Only the last two steps' totals are held, and those of the rows that have ended.
  Column totals = args[1];
  Rows place_of = all_rows(args.rows);
  std::vector<Column> ended{args[1]};
  Rows final_place = all_rows(args.rows);
  auto ended_count = static_cast<RowIndex>(args.rows);
  std::int64_t steps = 0;
  walk_places(args[0], [&](Rows& rows, const Column& elements) {
    const Column before = pick_one(totals, std::ssize(rows), [&](RowIndex at) { return place_of[rows[at]]; });
    totals = args.apply(2, std::array{before, elements}, rows).with_type(args[1].type());
    ++steps;
    Rows ending;
    for (RowIndex at = 0; at < std::ssize(rows); ++at) {
      place_of[rows[at]] = at;
      if (args[0].length(rows[at]) > steps) continue;
      ending.push_back(at);
      final_place[rows[at]] = ended_count++;
    }
    if (!ending.empty()) ended.push_back(take(totals, ending));
  });
  Rows valid;
  Rows results(args.rows, -1);
  for (RowIndex row = 0; row < args.rows; ++row) {
    if (args[0].is_null(row)) continue;
    results[row] = static_cast<RowIndex>(valid.size());
    valid.push_back(row);
  }
  const Column folded = take(take(concat(ended), final_place), valid);
  return take(args.size() == 4 ? args.apply(3, {&folded, 1}, valid) : folded, results);
}

ExprPtr bind_fold(CallSite& site) {
  site.expect_count(3, 4);
  site.coerce(0, TypeKind::Array);
  const Field total{"total", site.type(1).as_nullable()};
  if (!same_type(site.lambda(2, {total, site.type(0).fields()[0]})->type, total.type))
    site.wrong_type(2, total.type.sql_name());
  if (site.size() == 3) {
    site.display = [name = site.name](std::span<const std::string> text) {
      return fmt::format("{}({}, {}, {}, lambdafunction(namedlambdavariable(), namedlambdavariable()))", name,
                         text[0], text[1], text[2]);
    };
  }
  return site.scalar(site.size() == 4 ? site.lambda(3, {total})->type : total.type,
                     {.kernel = fold_elements, .nulls = Nulls::Possible});
}

ExprPtr bind_zip_with(CallSite& site) {
  site.expect_count(3);
  site.coerce(0, TypeKind::Array);
  site.coerce(1, TypeKind::Array);
  const Schema pair{{"left", site.type(0).element()}, {"right", site.type(1).element()}};
  const ExprPtr& body = site.lambda(2, pair);
  const auto kernel = [zipped = DataType::array(DataType::struct_of(pair))](const Arguments& args) {
    const Column pairs = zip(zipped, args.rows, args.columns.first(2));
    return pairs.with_children(args.result_type,
                               {args.apply(2, pairs.child().layout().children, parents_of(pairs))});
  };
  return site.scalar(DataType::array(body->type, body->nullable),
                     {.kernel = kernel, .nulls = Nulls::WhenAnyIs});
}

Column zip_maps(const Arguments& args) {
  const std::vector<Column> maps = compacted(args.columns.first(2));
  const Pool keys = Pool::of({}, std::array{maps[0].child(), maps[1].child()});
  const Rows ids = keys.value_ids();
  Rows slot_of_id(ids.size(), -1);
  std::array<Rows, 2> values;
  const Column merged = pick(DataType::array(args.result_type.key()), args.rows, keys.children,
                             [&](RowIndex row, Rows& elements) {
                               if (maps[0].is_null(row) || maps[1].is_null(row)) return false;
                               const auto first_slot = std::ssize(elements);
                               for (const std::size_t side : {0, 1}) {
                                 for (auto entry = static_cast<RowIndex>(maps[side].begin(row));
                                      entry < maps[side].end(row); ++entry) {
                                   RowIndex& slot = slot_of_id[ids[keys.starts[side] + entry]];
                                   if (slot < first_slot) {
                                     slot = static_cast<RowIndex>(elements.size());
                                     elements.push_back(keys.starts[side] + entry);
                                     for (Rows& each : values) each.push_back(-1);
                                   }
                                   values[side][slot] = entry;
                                 }
                               }
                               return true;
                             });
  const std::array parameters{merged.child(), take(maps[0].child(1), values[0]),
                              take(maps[1].child(1), values[1])};
  return merged.with_children(args.result_type,
                              {merged.child(), args.apply(2, parameters, parents_of(merged))});
}

ExprPtr bind_map_zip_with(CallSite& site) {
  site.expect_count(3);
  site.coerce(0, TypeKind::Map);
  site.coerce(1, TypeKind::Map);
  const std::optional<DataType> key =
      common_type(std::array{site.type(0).key(), site.type(1).key()}, site.conf);
  if (!key)
    site.mismatch("MAP_ZIP_WITH_DIFF_TYPES",
                  "Input to the `map_zip_with` should have been two maps with compatible key types.");
  for (const std::size_t side : {0, 1}) {
    site.arguments[side] = implicit_cast(
        site[side], DataType::map(*key, site.type(side).value(), site.type(side).contains_null()), site.conf);
  }
  const ExprPtr& body =
      site.lambda(2, {{"key", *key, false}, {"left", site.type(0).value()}, {"right", site.type(1).value()}});
  return site.scalar(DataType::map(*key, body->type, body->nullable),
                     {.kernel = zip_maps, .nulls = Nulls::WhenAnyIs});
}

}  // namespace

void add_higher_order(FunctionRegistry& registry) {
  registry.add({"transform", "col, f:fn",
                "An array of a function's result for each element, and perhaps its index.", bind_transform});
  registry.add(
      {"filter", "col, f:fn", "The elements for which a function is true.", filter_binder(TypeKind::Array)});
  registry.add({"exists", "col, f:fn", "Whether a function is true for any element.", search_binder(true)});
  registry.add(
      {"forall", "col, f:fn", "Whether a function is true for every element.", search_binder(false)});
  registry.add({"aggregate",
                "col, initialValue, merge:fn, finish:fn=None",
                "Folds an array into one value.",
                bind_fold,
                {"reduce"}});
  registry.add({"zip_with", "left, right, f:fn", "An array of a function's result for each pair of elements.",
                bind_zip_with});
  registry.add(
      {"map_filter", "col, f:fn", "The entries for which a function is true.", filter_binder(TypeKind::Map)});
  registry.add(
      {"transform_keys", "col, f:fn", "A map with a function's result for each key.", bind_transform_keys});
  registry.add({"transform_values", "col, f:fn", "A map with a function's result for each value.",
                bind_transform_values});
  registry.add({"map_zip_with", "col1, col2, f:fn",
                "A map of a function's result for each key of either map.", bind_map_zip_with});
}

}  // namespace firedrill::lists
