// A text for what an expression computes, by which equal expressions and plans are found.
#include <fmt/format.h>

#include "engine/expr/aggregate_function.hpp"
#include "engine/expr/display.hpp"
#include "engine/expr/python_function.hpp"
#include "engine/expr/scalar_function.hpp"
#include "engine/plan/plan.hpp"

namespace firedrill {
namespace {

class MeaningWriter {
 public:
  explicit MeaningWriter(const std::function<std::string(ColumnId)>& column_text)
      : column_text_(column_text) {}

  std::string text;

  void write(const ExprPtr& named_or_not) {
    const ExprPtr& expr = without_alias(named_or_not);
    std::visit([&](const auto& node) { write_node(node); }, expr->node);
    if (expr->is<Attribute>()) return;
    text += ':' + expr->type.simple_name() + '(';
    for (const ExprPtr& child : expr->children) {
      write(child);
      text += ',';
    }
    text += ')';
  }

 private:
  void write_value(const Column& column, std::int64_t row) {
    const DataType& type = column.type();
    text += column.is_null(row) ? 'N' : 'V';
    if (column.is_null(row)) return;
    if (type.is_bytes()) {
      text += fmt::format("{}'{}", column.length(row), column.text(row));
    } else if (type.is_nested()) {
      const std::int64_t begin = type.is_list() ? column.begin(row) : row;
      const std::int64_t count = type.is_list() ? column.length(row) : 1;
      text += std::to_string(count);
      for (const Column& child : column.layout().children) {
        for (std::int64_t at = begin; at < begin + count; ++at) write_value(child, at);
      }
    } else {
      text.append(column.data<char>() + row * type.fixed_width(), type.fixed_width());
    }
  }

  void write_column(ColumnId id) {
    const auto parameter = parameters_.find(id);
    text += parameter == parameters_.end() ? '#' + column_text_(id) : fmt::format("${}", parameter->second);
  }

  void write_node(const Literal& node) { write_value(node.value, 0); }
  void write_node(const Attribute& node) { write_column(node.id); }
  void write_node(const Alias& /*node*/) {}
  void write_node(const Call& node) { text += fmt::format("{}[{}]", node.name, node.function->variant); }
  void write_node(const Lambda& node) {
    text += "lambda";
    for (const ExprPtr& parameter : node.parameters)
      parameters_.emplace(id_of(parameter), parameters_.size());
  }
  void write_node(const AggregateCall& node) {
    text += fmt::format("{}[{},{},{}]", node.name, node.function->variant, node.distinct, node.has_filter);
  }
  void write_node(const WindowCall& node) {
    text += fmt::format("{}[{},{}]", node.name, node.function->offset, node.function->ignore_nulls);
  }
  void write_node(const Windowed& node) {
    text += fmt::format("over[{},{},{}]", node.rows, std::to_underlying(node.lower),
                        std::to_underlying(node.upper));
  }
  void write_node(const GeneratorCall& node) { text += fmt::format("{}[{}]", node.name, node.outer); }
  void write_node(const SortKey& node) {
    text += fmt::format("order[{},{}]", node.ascending, node.nulls_first);
  }
  void write_node(const OuterReference& node) { text += "outer " + node.name; }
  void write_node(const PythonCall& node) { text += fmt::format("python[{}]", node.function->id); }
  void write_node(const Subquery& node) {
    text += fmt::format("subquery[{},{}]", std::to_underlying(node.kind), fingerprint(node.plan));
    // The fingerprint knows the columns of the query around it only by name.
    for_each_node(node.plan, [&](const PlanPtr& plan) {
      for (const ExprPtr& root : plan->expressions()) {
        for_each_node(root, [&](const ExprPtr& expr) {
          if (const auto* outer = expr->as<OuterReference>()) write_column(outer->id);
        });
      }
    });
  }

  const std::function<std::string(ColumnId)>& column_text_;
  std::map<ColumnId, std::size_t> parameters_;
};

}  // namespace

std::string meaning_text(const ExprPtr& expr, const std::function<std::string(ColumnId)>& column_text) {
  MeaningWriter writer(column_text);
  writer.write(expr);
  return std::move(writer.text);
}

}  // namespace firedrill
