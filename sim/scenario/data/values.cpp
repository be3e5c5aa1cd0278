#include "sim/scenario/data/values.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/column/builder.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/functions/cast/rules.hpp"
#include "engine/sql/parser.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {

DataType read_type(const yaml::Node& node) {
  try {
    return sql::parse_data_type(node.text());
  } catch (const SparkError&) {
    const yaml::Keys common{"string",        "int",     "bigint", "double",
                            "decimal(10,2)", "boolean", "date",   "timestamp"};
    const bool cut_at_comma = std::ranges::count(node.text(), '(') > std::ranges::count(node.text(), ')');
    reject(node.place, fmt::format("{} is not a Spark type{}", in_quotes(node.text()),
                                   cut_at_comma ? "; put a type that holds a comma in quotes"
                                                : yaml::suggestion(node.text(), common)));
  }
}

DataType infer_type(std::span<const yaml::NodePtr> scalars) {
  const auto is_null = [](const yaml::NodePtr& node) { return node->is(yaml::Node::Kind::Null); };
  const auto all_pass = [&](const auto& test) {
    return std::ranges::all_of(scalars, [&](const yaml::NodePtr& node) {
      const std::string& text = node->scalar;
      const bool zero_padded = text.size() > 1 && text[0] == '0' && text[1] != '.';  // A code, such as 01234.
      return is_null(node) || (!node->quoted && !zero_padded && test(text));
    });
  };
  if (std::ranges::all_of(scalars, is_null)) return TypeKind::String;
  const auto is_whole = [](const std::string& text) {
    return yaml::parse_integer(text) && (!text.contains('.') || text.contains('e'));
  };
  if (all_pass(is_whole)) return TypeKind::Long;
  if (all_pass(yaml::parse_number)) return TypeKind::Double;
  if (all_pass([](const std::string& text) { return text == "true" || text == "false"; }))
    return TypeKind::Boolean;
  return TypeKind::String;
}

Column read_value(const yaml::Node& node, const DataType& type) {
  if (node.is(yaml::Node::Kind::Null)) return Column::nulls(type, 1);
  std::string text = node.text();
  if (type.is_numeric()) std::erase(text, '_');
  if (const auto whole = yaml::parse_integer(text); whole && type.is_integral())
    text = std::to_string(*whole);
  try {
    return converted(scalar(TypeKind::String, text), type);
  } catch (const SparkError&) {
    reject(node.place, fmt::format("{} is not a value of type {}; change the value or the column's type",
                                   in_quotes(node.text()), type.simple_name()));
  }
}

Column converted(const Column& values, const DataType& type) {
  if (values.type() == type) return values;
  if (!can_cast(values.type(), type, CastMode::Ansi)) {
    fail_analysis("DATATYPE_MISMATCH",
                  fmt::format("there is no cast from {}; use 'sql'", values.type().simple_name()));
  }
  return cast_column(values, type, CastMode::Ansi, {});
}

Column from_integers(const DataType& type, std::span<const std::int64_t> integers) {
  return with_value_type(type, [&]<class T>(T) -> Column {
    if constexpr (std::is_integral_v<T> || std::is_same_v<T, Int128>) {
      return generate_column<T>(type, std::ssize(integers),
                                [&](std::int64_t row) { return static_cast<T>(integers[row]); });
    }
    invariant_broken("a type that holds whole numbers");
  });
}

}  // namespace firedrill::sim
