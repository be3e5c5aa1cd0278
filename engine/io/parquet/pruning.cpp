#include "engine/io/parquet/pruning.hpp"

#include "engine/column/compare.hpp"

namespace firedrill {
namespace {

// The orders between a stored value and a literal that a comparison accepts.
struct AcceptedOrders {
  bool less = false;
  bool equal = false;
  bool greater = false;
};

std::optional<AcceptedOrders> accepted_by(std::string_view name) {
  if (name == "=" || name == "<=>" || name == "in") return AcceptedOrders{.equal = true};
  if (name == "<" || name == "<=") return AcceptedOrders{.less = true, .equal = name == "<="};
  if (name == ">" || name == ">=") return AcceptedOrders{.equal = name == ">=", .greater = true};
  return std::nullopt;
}

bool is_nan_at(const Column& column, std::int64_t row) {
  if (column.type().is(TypeKind::Float)) return std::isnan(column.at<float>(row));
  return column.type().is(TypeKind::Double) && std::isnan(column.at<double>(row));
}

class RowGroupJudge {
 public:
  RowGroupJudge(const ColumnarFile& file, std::size_t row_group,
                const std::map<ColumnId, std::size_t>& fields)
      : file_(file), index_(row_group), group_(file.footer().row_groups[row_group]), fields_(fields) {}

  // Whether some row may give `filter` the value `wanted`.
  [[nodiscard]] bool may_give(const ExprPtr& filter, bool wanted) const {
    const Call* call = filter->as<Call>();
    if (call == nullptr) return true;
    const Exprs& children = filter->children;
    if (call->name == "not") return may_give(children[0], !wanted);
    if (call->name == "and" || call->name == "or") {
      const auto may = [&](const ExprPtr& child) { return may_give(child, wanted); };
      return (call->name == "and") == wanted ? std::ranges::all_of(children, may)
                                             : std::ranges::any_of(children, may);
    }
    const bool mirrored = children[0]->is<Literal>();
    const ExprPtr& column = children[mirrored ? 1 : 0];
    const auto field = column->is<Attribute>() ? fields_.find(id_of(column)) : fields_.end();
    if (field == fields_.end()) return true;
    const Footer::Chunk& chunk = group_.chunks[field->second];
    if (call->name == "isnull" || call->name == "isnotnull") {
      return chunk.nulls != ((call->name == "isnull") == wanted ? 0 : group_.rows);
    }
    std::vector<Column> values;
    for (const ExprPtr& child : children) {
      if (child == column) continue;
      values.push_back(child->as<Literal>()->value);
      if (values.back().is_null(0) || values.back().type() != column->type) return true;
    }
    if (call->name == "startswith") return !wanted || may_start_with(chunk, values[0].text(0));
    std::optional<AcceptedOrders> orders = accepted_by(call->name);
    if (!orders || (!wanted && call->name == "<=>")) return true;
    if (mirrored) std::swap(orders->less, orders->greater);
    if (!wanted) orders = {!orders->less, !orders->equal, !orders->greater};
    return may_compare(field->second, *orders, values);
  }

 private:
  static bool may_start_with(const Footer::Chunk& chunk, std::string_view prefix) {
    return !chunk.min_max ||
           (chunk.min_max->text(0).substr(0, prefix.size()) <= prefix && chunk.min_max->text(1) >= prefix);
  }

  [[nodiscard]] bool may_compare(std::size_t field, AcceptedOrders orders, std::vector<Column> values) const {
    const Footer::Chunk& chunk = group_.chunks[field];
    if (chunk.nulls == group_.rows) return false;
    if (chunk.min_max && !is_nan_at(*chunk.min_max, 0) && !is_nan_at(*chunk.min_max, 1)) {
      std::erase_if(values, [&](const Column& value) {
        const int least = compare_rows(*chunk.min_max, 0, value, 0);
        const int greatest = compare_rows(*chunk.min_max, 1, value, 0);
        return !is_nan_at(value, 0) && !(orders.less && least < 0) && !(orders.greater && greatest > 0) &&
               !(orders.equal && least <= 0 && greatest >= 0);
      });
    }
    if (values.empty() || orders.less || orders.greater) return !values.empty();
    const std::optional<Column> dictionary = file_.dictionary(index_, field);
    if (!dictionary) return true;
    const Column wanted = concat(values);
    Rows sorted(std::from_range, std::views::iota(RowIndex{0}, static_cast<RowIndex>(wanted.size())));
    std::ranges::sort(sorted, [&](RowIndex a, RowIndex b) { return compare_rows(wanted, a, wanted, b) < 0; });
    for (std::int64_t entry = 0; entry < dictionary->size(); ++entry) {
      const auto order = [&](RowIndex row) { return compare_rows(wanted, row, *dictionary, entry); };
      if (std::ranges::binary_search(sorted, 0, {}, order)) return true;
    }
    return false;
  }

  const ColumnarFile& file_;
  std::size_t index_;
  const Footer::RowGroup& group_;
  const std::map<ColumnId, std::size_t>& fields_;
};

}  // namespace

bool may_match(const ExprPtr& filter, const ColumnarFile& file, std::size_t row_group,
               const std::map<ColumnId, std::size_t>& fields) {
  return RowGroupJudge(file, row_group, fields).may_give(filter, true);
}

}  // namespace firedrill
