#include "engine/planner/nodes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace firedrill {
namespace {

std::string slices_text(const std::vector<ShuffleSlice>& slices) {
  std::string text;
  for (const ShuffleSlice& slice : slices)
    text += fmt::format(" {}-{}:{}-{}", slice.map_begin, slice.map_end, slice.reduce_begin, slice.reduce_end);
  return text;
}

}  // namespace

std::string Exchange::identity() const {
  return fmt::format("{} {} {}", std::to_underlying(kind), partitions, std::to_underlying(cause));
}

std::string CachedRelation::identity() const { return fmt::format("{} {}", data->id(), fields); }

std::string AdaptiveRead::identity() const { return slices_text(slices); }

std::string QueryStage::identity() const {
  return source->is<CachedRelation>() ? source->node->identity() : std::to_string(result->id);
}

bool is_broadcast(const PhysicalPtr& plan) {
  const auto* stage = plan->as<QueryStage>();
  return (stage != nullptr ? stage->source : plan)->is<BroadcastExchange>();
}

}  // namespace firedrill
