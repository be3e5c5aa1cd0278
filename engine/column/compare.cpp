#include "engine/column/compare.hpp"

#include <algorithm>

namespace firedrill {

int compare_rows(const Column& a, std::int64_t a_row, const Column& b, std::int64_t b_row) {
  if (a.is_null(a_row) || b.is_null(b_row)) return compare_values(a.is_valid(a_row), b.is_valid(b_row));
  const DataType& type = a.type();
  if (!type.is_nested()) {
    return with_value_type(type, [&]<class T>(T) { return compare_values(a.at<T>(a_row), b.at<T>(b_row)); });
  }
  const auto compare_children = [&](std::int64_t a_at, std::int64_t b_at) {
    int order = 0;
    for (std::size_t index = 0; order == 0 && index < type.fields().size(); ++index) {
      order = compare_rows(a.child(index), a_at, b.child(index), b_at);
    }
    return order;
  };
  if (type.is(TypeKind::Struct)) return compare_children(a_row, b_row);
  for (std::int64_t at = 0; at < std::min(a.length(a_row), b.length(b_row)); ++at) {
    if (const int order = compare_children(a.begin(a_row) + at, b.begin(b_row) + at)) return order;
  }
  return compare_values(a.length(a_row), b.length(b_row));
}

}  // namespace firedrill
