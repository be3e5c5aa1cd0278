#include "engine/plan/physical.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace firedrill {
namespace {

Exprs with_appended(Exprs columns, const Exprs& others) {
  columns.append_range(others);
  return columns;
}

}  // namespace

std::string FileScan::identity() const {
  std::string text = FileRelation{.table = table}.identity();
  for (const ExprPtr& column : columns) text += fmt::format(" {:?}", name_of(column));
  return text + fmt::format(" {}", data_filters.size());
}

std::string LocalScan::identity() const {
  return fmt::format("{} {}", slices, LocalRelation{.rows = rows}.identity());
}

std::string CacheScan::identity() const { return fmt::format("{} {}", cache, fields); }

Exprs GroupRows::output(const Plans& /*children*/) const {
  return with_appended(attributes_of(keys), results);
}

std::string GroupRows::identity() const {
  std::string text = fmt::format("{} {} {}", std::to_underlying(strategy), keys.size(), after_shuffle);
  for (const Function& function : functions) text += fmt::format(" {}", std::to_underlying(function.mode));
  return text;
}

std::string JoinRows::identity() const {
  return fmt::format("{} {} {} {} {} {}", std::to_underlying(algorithm), join_type_name(type),
                     left_keys.size(), build_left, null_aware, skewed);
}

std::string TopK::identity() const { return std::to_string(count); }

std::string WindowGroupLimit::identity() const {
  return fmt::format("{} {} {}", partition_by.size(), limit, partial);
}

std::string UnionRows::identity() const { return aligned ? "aligned" : ""; }

std::string Coalesce::identity() const { return std::to_string(partitions); }

Exprs EvalPython::output(const Plans& children) const {
  return with_appended(children[0]->output(), attributes_of(calls));
}

std::string ShuffleWrite::identity() const {
  return fmt::format("{} {}", std::to_underlying(kind), partitions);
}

}  // namespace firedrill
