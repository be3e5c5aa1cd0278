#include "engine/plan/logical.hpp"

#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/expr/build.hpp"
#include "engine/expr/display.hpp"
#include "engine/expr/python_function.hpp"
#include "engine/io/file_table.hpp"

namespace firedrill {
namespace {

Exprs followed_by(Exprs columns, const Exprs& others, bool as_nullable = false) {
  for (const ExprPtr& column : others)
    columns.push_back(as_nullable ? with_nullability(column, true) : column);
  return columns;
}

}  // namespace

std::string LocalRelation::identity() const {
  std::string text = std::to_string(rows.rows);
  for (const Column& column : rows.columns) {
    for (std::int64_t row = 0; row < rows.rows; ++row)
      text += meaning_text(literal(column.slice(row, 1)), {});
  }
  return text;
}

std::string ExistingRows::identity() const { return std::to_string(std::to_underlying(source)); }

std::string Range::identity() const {
  return fmt::format("{} {} {} {}", start, end, step, slices.value_or(0));
}

std::int64_t Range::rows() const {
  const Int128 span = Int128{end} - start;
  if ((span > 0) != (step > 0)) return 0;
  return static_cast<std::int64_t>(std::min<Int128>(span / step + (span % step != 0 ? 1 : 0), INT64_MAX));
}

// As in Spark, two reads of one folder are the same relation, whatever each of them listed.
std::string FileRelation::identity() const {
  return fmt::format("{} {} {} {}", table->format, table->roots, table->options,
                     DataType::struct_of(table->schema()).simple_name());
}

std::string Aggregate::identity() const { return std::to_string(keys.size()); }

std::string_view join_type_name(JoinType type) {
  static constexpr std::array kNames{"Inner",     "Cross",    "LeftOuter", "RightOuter",
                                     "FullOuter", "LeftSemi", "LeftAnti",  "ExistenceJoin"};
  return kNames[std::to_underlying(type)];
}

Exprs join_output(JoinType type, const Exprs& left, const Exprs& right, const ExprPtr& exists) {
  using enum JoinType;
  if (type == LeftSemi || type == LeftAnti) return left;
  if (type == Existence) return followed_by(left, {exists});
  return followed_by(followed_by({}, left, type == RightOuter || type == FullOuter), right,
                     type == LeftOuter || type == FullOuter);
}

std::string Join::identity() const { return std::string(join_type_name(type)); }

Exprs Union::output(const Plans& children) const {
  Exprs columns = children.front()->output();
  for (const PlanPtr& child : children) {
    for (std::size_t index = 0; index < columns.size(); ++index) {
      if (child->output()[index]->nullable) columns[index] = with_nullability(columns[index], true);
    }
  }
  return columns;
}

std::string Sort::identity() const { return global ? "global" : "local"; }

std::string Limit::identity() const { return fmt::format("{} {} {}", count.value_or(-1), offset, global); }

Exprs Window::output(const Plans& children) const {
  return followed_by(children[0]->output(), attributes_of(functions));
}

std::string Window::identity() const { return fmt::format("{} {}", functions.size(), partition_by.size()); }

Exprs Generate::output(const Plans& /*children*/) const { return followed_by(kept, columns); }

std::string Expand::identity() const { return std::to_string(columns.size()); }

std::string Sample::identity() const {
  return fmt::format("{} {} {} {}", lower, upper, with_replacement, seed);
}

std::string Repartition::identity() const {
  return fmt::format("{} {}", std::to_underlying(kind), partitions.value_or(0));
}

std::string MapInPython::identity() const {
  return fmt::format("{} {} {}", function->id, keys.size(), arguments.size());
}

}  // namespace firedrill
