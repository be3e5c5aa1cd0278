#include "engine/functions/collection/lists.hpp"

#include <numeric>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/column/builder.hpp"
#include "engine/column/compare.hpp"
#include "engine/column/validity.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/rows/key_table.hpp"

namespace firedrill {

void add_collection_functions(FunctionRegistry& registry) {
  registry.begin_family("Arrays");
  lists::add_array_builders(registry);
  lists::add_sequence(registry);
  lists::add_lookups(registry);
  lists::add_array_edits(registry);
  lists::add_array_sets(registry);
  lists::add_array_orders(registry);
  registry.begin_family("Maps and structs");
  lists::add_maps(registry);
  lists::add_structs(registry);
  registry.begin_family("Higher-order functions");
  lists::add_higher_order(registry);
  registry.begin_family("Generators");
  lists::add_generators(registry);
}

namespace lists {

Pool Pool::of(std::span<const Column> lists, std::span<const Column> singles) {
  Pool pool;
  std::vector<std::vector<Column>> parts(lists.empty() ? 1 : lists[0].layout().children.size());
  RowIndex size = 0;
  const auto add = [&](std::span<const Column> children) {
    pool.starts.push_back(size);
    size += static_cast<RowIndex>(children[0].size());
    for (std::size_t index = 0; index < parts.size(); ++index) parts[index].push_back(children[index]);
  };
  for (const Column& list : lists) add(list.layout().children);
  for (const Column& single : singles) add({&single, 1});
  for (const std::vector<Column>& part : parts) pool.children.push_back(concat(part));
  return pool;
}

Rows Pool::value_ids() const { return KeyTable().insert({children.data(), 1}, children[0].size()); }

Column pick(const DataType& type, std::int64_t rows, std::span<const Column> children, const Pick& pick) {
  Rows elements;
  BufferBuilder offsets;
  offsets.push(std::int64_t{0});
  Column::Layout layout{.type = type, .size = rows};
  layout.validity = make_validity(rows, [&](std::int64_t row) {
    const std::size_t before = elements.size();
    const bool valid = pick(static_cast<RowIndex>(row), elements);
    if (!valid) elements.resize(before);
    offsets.push(static_cast<std::int64_t>(elements.size()));
    return valid;
  });
  layout.offsets = offsets.finish();
  for (const Column& child : children) layout.children.push_back(take(child, elements));
  return Column(std::move(layout));
}

void append_range(Rows& elements, std::int64_t begin, std::int64_t end) {
  for (; begin < end; ++begin) elements.push_back(static_cast<RowIndex>(begin));
}

void limit_elements(std::int64_t count, std::string_view function) {
  constexpr std::int64_t kMostElements = 200'000'000;
  if (count > kMostElements)
    not_supported(fmt::format("{} of more than 200 million elements in one batch of rows", function));
}

Column pick_one(const Column& child, std::int64_t rows,
                const std::function<std::int64_t(RowIndex row)>& element) {
  Rows elements(rows);
  for (RowIndex row = 0; row < rows; ++row) elements[row] = static_cast<RowIndex>(element(row));
  return take(child, elements);
}

std::vector<Column> compacted(std::span<const Column> lists) {
  std::vector<Column> compact;
  for (const Column& list : lists) compact.push_back(list.compacted());
  return compact;
}

Rows parents_of(const Column& compact) {
  Rows parents(compact.child().size());
  for (RowIndex row = 0; row < compact.size(); ++row)
    std::fill_n(parents.begin() + compact.begin(row), compact.length(row), row);
  return parents;
}

Column positions_of(const Column& compact) {
  const Rows parents = parents_of(compact);
  return generate_column<std::int32_t>(TypeKind::Integer, std::ssize(parents), [&](std::int64_t element) {
    return element - compact.begin(parents[element]);
  });
}

std::int64_t find(const Column& list, const Column& values, RowIndex row) {
  if (list.is_null(row) || values.is_null(row)) return -1;
  for (std::int64_t element = list.begin(row); element < list.end(row); ++element) {
    if (compare_rows(list.child(), element, values, row) == 0) return element;
  }
  return -1;
}

MapMaker::MapMaker(const CallSite& site, const DataType& key)
    : last_wins_(equals_ignoring_case(site.conf.text("spark.sql.mapKeyDedupPolicy"), "LAST_WIN")) {
  if (key.contains(TypeKind::Map)) {
    site.mismatch("INVALID_MAP_KEY_TYPE",
                  fmt::format("The key of map cannot be/contain \"{}\".", key.sql_name()));
  }
}

Column MapMaker::operator()(const Column& entries) const {
  const Column map = entries.compacted();
  const Column& keys = map.child(0);
  const Rows ids = KeyTable().insert({&keys, 1}, keys.size());
  Rows first_with_id(ids.size(), -1);
  Rows value_of_key(ids.size());
  bool repeats = false;
  const Rows parents = parents_of(map);
  for (RowIndex entry = 0; entry < keys.size(); ++entry) {
    if (keys.is_null(entry)) fail(ErrorClass::Runtime, "NULL_MAP_KEY", "Cannot use null as map key.");
    RowIndex& first = first_with_id[ids[entry]];
    if (first < map.begin(parents[entry])) first = entry;
    if (first != entry && !last_wins_) {
      fail(ErrorClass::Runtime, "DUPLICATED_MAP_KEY",
           fmt::format("Duplicate map key {} was found, please check the input data.\nIf you want to remove "
                       "the duplicated keys, "
                       "you can set \"spark.sql.mapKeyDedupPolicy\" to \"LAST_WIN\" so that the key inserted "
                       "at last takes precedence.",
                       display_column(keys.slice(entry, 1), {}).text(0)));
    }
    repeats = repeats || first != entry;
    value_of_key[entry] = -1;
    value_of_key[first] = entry;
  }
  if (!repeats) return map;
  return pick(map.type(), map.size(), std::array{keys, take(map.child(1), value_of_key)},
              [&](RowIndex row, Rows& elements) {
                for (auto entry = static_cast<RowIndex>(map.begin(row)); entry < map.end(row); ++entry) {
                  if (value_of_key[entry] >= 0) elements.push_back(entry);
                }
                return map.is_valid(row);
              });
}

ScalarFunction MapMaker::function(std::function<Column(const Arguments&)> entries, Nulls nulls) const {
  return {.kernel = [make = *this,
                     entries = std::move(entries)](const Arguments& args) { return make(entries(args)); },
          .nulls = nulls,
          .can_fail = true,
          .variant = last_wins_ ? "last" : ""};
}

DataType unify_with_element(CallSite& site, std::size_t value_index) {
  if (site.type(0).is(TypeKind::Null))
    site.mismatch("NULL_TYPE",
                  fmt::format("Null typed values cannot be used as arguments of {}.", backquoted(site.name)));
  site.coerce(0, TypeKind::Array);
  const DataType element = site.type(0).element();
  const DataType value = site.type(value_index);
  const bool promotes_text = element.is(TypeKind::String) != value.is(TypeKind::String) &&
                             !element.is(TypeKind::Null) && !value.is(TypeKind::Null);
  const std::optional<DataType> common =
      promotes_text ? std::nullopt : common_type(std::array{element, value}, site.conf);
  if (!common) {
    site.mismatch(
        "ARRAY_FUNCTION_DIFF_TYPES",
        fmt::format(
            R"(Input to {} should have been "ARRAY" followed by a value with same element type, but it's ["{}", "{}"].)",
            backquoted(site.name), site.type(0).sql_name(), value.sql_name()));
  }
  site.arguments[0] =
      implicit_cast(site[0], DataType::array(*common, site.type(0).contains_null()), site.conf);
  site.arguments[value_index] = implicit_cast(site[value_index], *common, site.conf);
  return site.type(0);
}

void require_ordering(const CallSite& site, const DataType& type) {
  if (type.is_orderable()) return;
  site.mismatch("INVALID_ORDERING_TYPE", fmt::format("The {} does not support ordering on type \"{}\".",
                                                     backquoted(site.name), type.sql_name()));
}

}  // namespace lists
}  // namespace firedrill
