#include "sim/scenario/data/column_reader.hpp"

#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "engine/column/compare.hpp"
#include "sim/scenario/data/sql_column.hpp"
#include "sim/scenario/data/values.hpp"
#include "sim/scenario/format/format.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr std::int64_t kMaxColumnSteps = 200;
constexpr std::int64_t kMaxTextLength = 10'000;
constexpr std::int64_t kMaxMagnitude = std::int64_t{1} << 61;  // Sums and differences cannot overflow.

// One way of making values, as written.
struct ColumnRecipe {
  const yaml::Node& node;
  std::optional<DataType> type;
  ColumnSite site;
  const ColumnScope& scope;
};

const std::vector<yaml::NodePtr>& two_items(const yaml::Node& node, std::string_view form) {
  if (node.list.size() != 2) reject(node.place, fmt::format("expected two values: {}", form));
  return node.list;
}

std::int64_t underlying_integer(const Column& value, const yaml::Node& node) {
  if (value.is_null(0)) node.reject_as_not("a value");
  const Int128 integer = value.type().is(TypeKind::Decimal) ? value.at<Int128>(0) : value.integer(0);
  if (integer > kMaxMagnitude || integer < -kMaxMagnitude) node.reject_as_not("a value of at most 18 digits");
  return static_cast<std::int64_t>(integer);
}

// The type in which a range counts, which for a string column is that of its ends.
DataType range_type(const ColumnRecipe& recipe, const std::vector<yaml::NodePtr>& ends) {
  if (recipe.type && !recipe.type->is_bytes()) return *recipe.type;
  const std::string& first = ends[0]->scalar;
  if (yaml::parse_timestamp(first))
    return (first + ends[1]->scalar).contains(':') ? TypeKind::Timestamp : TypeKind::Date;
  return infer_type(ends);
}

Generator read_between(const ColumnRecipe& recipe) {
  const auto& ends = two_items(recipe.node, "[least, most]");
  const DataType type = range_type(recipe, ends);
  if (!type.is_numeric() && !type.is_datetime()) {
    reject(recipe.node.place, "a range holds numbers, dates or timestamps; use 'choice' for other values");
  }
  const Column least = read_value(*ends[0], type);
  const Column most = read_value(*ends[1], type);
  if (compare_rows(least, 0, most, 0) > 0)
    reject(recipe.node.place, "the range is empty; put the lesser value first");
  if (type.is_floating()) {
    if (recipe.site.zipf)
      reject(recipe.node.place, "'zipf' needs whole values; use an integer or decimal type");
    return uniform_double_column(recipe.site, yaml::read_number(*ends[0], -1e300, 1e300),
                                 yaml::read_number(*ends[1], -1e300, 1e300));
  }
  const std::int64_t step = type.is_datetime() && !type.is(TypeKind::Date) ? 1'000'000 : 1;  // Whole seconds.
  const std::int64_t first = underlying_integer(least, *ends[0]);
  return stepped_column(recipe.site, type, first, step,
                        (underlying_integer(most, *ends[1]) - first) / step + 1);
}

Generator read_dates(const ColumnRecipe& recipe) {
  for (const yaml::NodePtr& end : two_items(recipe.node, "[first, last]")) {
    if (!yaml::parse_timestamp(end->scalar)) end->reject_as_not("a date, such as 2024-03-11");
  }
  return read_between(recipe);
}

Generator read_sequence(const ColumnRecipe& recipe) {
  const std::int64_t start = yaml::read_integer(recipe.node, -kMaxMagnitude, kMaxMagnitude);
  return sequence_column(recipe.site, start + recipe.scope.rows_before, recipe.scope.pinned);
}

Generator choice_of(const ColumnRecipe& recipe, const std::vector<yaml::NodePtr>& options,
                    std::vector<double> weights) {
  if (std::ranges::none_of(weights, [](double weight) { return weight > 0; })) {
    reject(recipe.node.place, "there is nothing to choose from; give a value whose weight is above 0");
  }
  const DataType type = recipe.type ? *recipe.type : infer_type(options);
  std::vector<Column> values;
  values.reserve(options.size());
  for (const yaml::NodePtr& option : options) values.push_back(read_value(*option, type));
  return choice_column(recipe.site, concat(values), std::move(weights));
}

Generator read_choice(const ColumnRecipe& recipe) {
  if (!recipe.node.is(yaml::Node::Kind::Map)) {
    return choice_of(recipe, recipe.node.items(), std::vector(recipe.node.list.size(), 1.0));
  }
  std::vector<yaml::NodePtr> options;
  std::vector<double> weights;
  for (const auto& [option, weight] : recipe.node.entries()) {
    options.push_back(option);
    weights.push_back(yaml::read_number(*weight, 0, 1e15));
  }
  return choice_of(recipe, options, std::move(weights));
}

Generator read_constant(const ColumnRecipe& recipe) {
  return choice_of(recipe, {std::make_shared<const yaml::Node>(recipe.node)}, {1});
}

Generator read_normal(const ColumnRecipe& recipe) {
  const yaml::Fields fields(recipe.node, "'normal'");
  return normal_column(recipe.site, yaml::read_number(fields.need("mean"), -1e15, 1e15),
                       yaml::read_number(fields.need("stddev"), 0, 1e15),
                       recipe.type && recipe.type->is_integral());
}

Generator read_length(const ColumnRecipe& recipe) {
  if (!recipe.node.is(yaml::Node::Kind::List)) {
    const std::int64_t length = yaml::read_integer(recipe.node, 0, kMaxTextLength);
    return text_column(recipe.site, length, length);
  }
  const auto& ends = two_items(recipe.node, "[shortest, longest]");
  const std::int64_t shortest = yaml::read_integer(*ends[0], 0, kMaxTextLength);
  return text_column(recipe.site, shortest, yaml::read_integer(*ends[1], shortest, kMaxTextLength));
}

Generator read_reference(const ColumnRecipe& recipe) {
  const yaml::Fields fields(recipe.node, "'references'");
  const GeneratedRows& parent = recipe.scope.find_table(fields.need("data"));
  if (parent.shape.rows == 0)
    reject(recipe.node.place, "the table that this refers to has no rows; give it some");
  return reference_column(recipe.site, parent.columns[parent.field_named(fields.need("column"))],
                          parent.shape);
}

Generator read_sql(const ColumnRecipe& recipe) { return sql_column(recipe.node, recipe.scope.earlier); }

struct RecipeKind {
  std::string_view key;
  Generator (*read)(const ColumnRecipe&);
  bool takes_zipf = false;
};
constexpr std::array<RecipeKind, 9> kRecipeKinds{{
    {"sequence", read_sequence},
    {"choice", read_choice, true},
    {"between", read_between, true},
    {"dates", read_dates, true},
    {"references", read_reference, true},
    {"normal", read_normal},
    {"length", read_length},
    {"sql", read_sql},
    {"value", read_constant},
}};

// Finds here, and not in the middle of a run, most values that do not fit the column's type.
void try_out(const Generator& column, const Shape& shape, const Place& place) {
  if (shape.rows == 0) return;
  try {
    if (column.min_max) column.min_max(0, shape.rows);
    column.values(std::array{std::int64_t{0}, shape.rows / 2, shape.rows - 1});
  } catch (const SparkError& error) {
    reject(place,
           fmt::format("cannot make this column as {}: {}", column.type.simple_name(), error.message()));
  }
}

}  // namespace

Generator read_column(const yaml::Node& description, const ColumnScope& scope) {
  const yaml::Keys kinds = forms::kColumn.kinds();
  const yaml::Fields fields(description, "a column");

  const yaml::Entry* chosen = fields.one_of(kinds);
  const yaml::NodePtr node = chosen != nullptr ? chosen->value : description.at("value");  // It may be null.
  if (!node)
    reject(description.place, fmt::format("a column needs one of {}, which says how its values are made",
                                          fmt::join(kinds, ", ")));
  const RecipeKind& kind = chosen != nullptr
                               ? *std::ranges::find(kRecipeKinds, chosen->key->scalar, &RecipeKind::key)
                               : kRecipeKinds.back();

  ColumnRecipe recipe{*node, scope.default_type, {scope.earlier.shape, scope.random.derive("values")}, scope};
  fields.with("type", [&](const yaml::Node& type) { recipe.type = read_type(type); });
  if (const auto* zipf = fields.find("zipf")) {
    if (!kind.takes_zipf) reject(zipf->place, "'zipf' goes with choice, between, dates or references");
    recipe.site.zipf = yaml::read_number(*zipf, 0, 10);
  }

  Generator column = kind.read(recipe);
  if (column.steps > kMaxColumnSteps) {
    reject(node->place,
           fmt::format("this draws on more than the limit of {} other columns, counting each use",
                       kMaxColumnSteps));
  }
  if (recipe.type) column = with_type(std::move(column), *recipe.type);
  if (const auto* nulls = fields.find("nulls")) {
    column = with_nulls(std::move(column), scope.random.derive("nulls"), yaml::read_fraction(*nulls));
  }
  try_out(column, scope.earlier.shape, description.place);
  return column;
}

Generator unread_column(const ColumnScope& scope) {
  const ColumnSite site{scope.earlier.shape, scope.random};
  return choice_column(site, Column::nulls(scope.default_type.value_or(TypeKind::String), 1), {1});
}

Batch GeneratedRows::read(std::int64_t first, std::int64_t count, std::span<const std::size_t> fields) const {
  Integers rows(fields.empty() ? 0 : count);
  std::ranges::iota(rows, first);
  Batch batch{.rows = count, .weights = shape.weights(first, count)};
  for (const std::size_t field : fields) batch.columns.push_back(columns[field].values(rows));
  return batch;
}

Batch GeneratedRows::read(std::int64_t first, std::int64_t count) const {
  std::vector<std::size_t> fields(schema.size());
  std::ranges::iota(fields, 0);
  return read(first, count, fields);
}

std::size_t GeneratedRows::field_named(const yaml::Node& name) const {
  yaml::Keys names;
  for (const Field& field : schema) {
    if (equals_ignoring_case(field.name, name.text())) return names.size();
    names.push_back(field.name);
  }
  yaml::reject_unknown(name, "column", names);
}

}  // namespace firedrill::sim
