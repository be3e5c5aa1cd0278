#include "sim/scenario/data/shape.hpp"

#include "engine/column/builder.hpp"

namespace firedrill::sim {

Weights Shape::weights(std::int64_t first, std::int64_t count) const {
  const std::int64_t least = weight();
  const std::int64_t longer = longer_blocks() - first;
  if (longer <= 0) return {.each = least};
  if (longer >= count) return {.each = least + 1};
  const auto weight_at = [&](std::int64_t row) { return row < longer ? least + 1 : least; };
  return {.per_row = generate_column<std::int64_t>(TypeKind::Long, count, weight_at)};
}

}  // namespace firedrill::sim
