// The operators that have a layout of their own in explain().
#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "engine/execution/explain/operator_text.hpp"
#include "engine/expr/display.hpp"

namespace firedrill {
namespace {

struct SourceFilter {
  std::string_view call;
  std::string_view name;
  std::string_view mirrored;  // With the column on the right.
};
constexpr std::array<SourceFilter, 15> kSourceFilters{{
    {"and", "And"},
    {"or", "Or"},
    {"not", "Not"},
    {"in", "In"},
    {"isnull", "IsNull"},
    {"isnotnull", "IsNotNull"},
    {"=", "EqualTo", "EqualTo"},
    {"<=>", "EqualNullSafe", "EqualNullSafe"},
    {"<", "LessThan", "GreaterThan"},
    {"<=", "LessThanOrEqual", "GreaterThanOrEqual"},
    {">", "GreaterThan", "LessThan"},
    {">=", "GreaterThanOrEqual", "LessThanOrEqual"},
    {"startswith", "StringStartsWith"},
    {"endswith", "StringEndsWith"},
    {"contains", "StringContains"},
}};

std::string source_filter_text(const ExprPtr& expr) {
  if (expr->is<Attribute>()) return name_of(expr);
  const auto* call = expr->as<Call>();
  const auto* known =
      std::ranges::find(kSourceFilters, call != nullptr ? call->name : "", &SourceFilter::call);
  if (known == kSourceFilters.end()) return expr->is<Literal>() ? plan_text(expr) : pretty_name(expr);
  std::vector<std::string> parts;
  for (const ExprPtr& child : expr->children) parts.push_back(source_filter_text(child));
  if (expr->is_call("in"))
    return fmt::format("In({}, [{}])", parts[0], fmt::join(std::span(parts).subspan(1), ","));
  if (!known->mirrored.empty() && expr->children[0]->is<Literal>())
    return fmt::format("{}({},{})", known->mirrored, parts[1], parts[0]);
  return fmt::format("{}({})", known->name, fmt::join(parts, ","));
}

std::string pushed_filters(const FileScan& scan) {
  std::vector<std::string> texts;
  for (const ExprPtr& filter : scan.data_filters) {
    if (!is_pushable_filter(filter)) continue;
    texts.push_back(filter->is<Attribute>() ? fmt::format("EqualTo({},true)", name_of(filter))
                                            : source_filter_text(filter));
  }
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

std::string function_text(const ExprPtr& call, GroupRows::Mode mode) {
  static constexpr std::array kPrefixes{"partial_", "merge_", "", ""};
  std::string text = kPrefixes[std::to_underlying(mode)] + plan_text(call);
  if (const std::size_t at = text.find("(DISTINCT "); at != std::string::npos)
    text.replace(at, 9, "(distinct");
  return text;
}

}  // namespace

ShownNode show_file_scan(const FileScan& scan) {
  const FileTable& table = *scan.table;
  const bool batched = table.format == "parquet";
  const std::string format = table.format == "csv" || table.format == "json"
                                 ? to_upper(table.format)
                                 : to_upper(table.format.substr(0, 1)) + table.format.substr(1);
  const std::string roots = fmt::format("[{}]", fmt::join(table.roots, ", "));
  Schema read = schema_of(scan.columns);
  read.resize(read.size() - table.partition_schema.size());
  const std::string read_schema = "ReadSchema: " + DataType::struct_of(read).simple_name();
  const std::string pushed = pushed_filters(scan);

  ShownNode shown{.name = fmt::format("Scan {} {}", table.format, table.name)};
  shown.line = fmt::format(
      "FileScan {} {}{} Batched: {}, DataFilters: {}, Format: {}, Location: InMemoryFileIndex({} paths){}, "
      "PartitionFilters: {}, PushedFilters: {}, {}",
      table.format, table.name, listed(scan.columns, ","), batched, listed(scan.data_filters), format,
      table.roots.size(), roots, listed(scan.partition_filters), pushed, read_schema);
  shown.details = {counted("Output", scan.columns), fmt::format("Batched: {}", batched),
                   "Location: InMemoryFileIndex " + roots};
  if (!scan.partition_filters.empty())
    shown.details.push_back("PartitionFilters: " + listed(scan.partition_filters));
  if (pushed != "[]") shown.details.push_back("PushedFilters: " + pushed);
  shown.details.push_back(read_schema);
  return shown;
}

ShownNode show_join(const PlanPtr& node) {
  using enum JoinRows::Algorithm;
  const JoinRows& join = *node->as<JoinRows>();
  const std::string type(join_type_name(join.type));
  const std::string side = join.build_left ? "BuildLeft" : "BuildRight";
  std::vector<std::string> arguments;
  if (join.algorithm == BroadcastNestedLoop) arguments = {side, type};
  if (!join.left_keys.empty()) arguments = {listed(join.left_keys), listed(join.right_keys), type};
  const bool hashes = join.algorithm == BroadcastHash || join.algorithm == ShuffledHash;
  if (hashes) arguments.push_back(side);
  if (join.condition) arguments.push_back(plan_text(join.condition));
  if (join.algorithm == BroadcastHash) arguments.emplace_back(join.null_aware ? "true" : "false");

  ShownNode shown{.name = operator_name(node),
                  .in_codegen = join.algorithm != Cartesian,
                  .starts_codegen_below = join.algorithm == SortMerge || join.algorithm == ShuffledHash};
  shown.line = arguments.empty() ? shown.name : fmt::format("{} {}", shown.name, fmt::join(arguments, ", "));
  shown.name += ' ' + type + (hashes || join.algorithm == BroadcastNestedLoop ? ' ' + side : "");
  if (!join.left_keys.empty())
    shown.details = {counted("Left keys", join.left_keys), counted("Right keys", join.right_keys)};
  shown.details.push_back("Join type: " + type);
  shown.details.push_back("Join condition: " + (join.condition ? plan_text(join.condition) : "None"));
  return shown;
}

ShownNode show_grouping(const PlanPtr& node, const Exprs& results) {
  const GroupRows& group = *node->as<GroupRows>();
  std::vector<std::string> functions;
  for (std::size_t index = 0; index < group.calls.size(); ++index)
    functions.push_back(function_text(group.calls[index], group.functions[index].mode));
  const std::string function_list = fmt::format("[{}]", fmt::join(functions, ", "));
  ShownNode shown{.name = operator_name(node), .in_codegen = group.strategy == GroupRows::Strategy::Hash};
  shown.line = fmt::format("{}({}={}, functions={})", shown.name,
                           group.strategy == GroupRows::Strategy::Sort ? "key" : "keys", listed(group.keys),
                           function_list);
  shown.details = {counted("Input", node->child()->output()), counted("Keys", group.keys),
                   functions.empty() ? "Functions: []"
                                     : fmt::format("Functions [{}]: {}", functions.size(), function_list),
                   counted("Aggregate Attributes", group.results), counted("Results", results)};
  return shown;
}

}  // namespace firedrill
