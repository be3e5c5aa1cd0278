#include "sim/spark/costs.hpp"

#include <algorithm>

namespace firedrill::sim {
namespace {

constexpr std::array<Price, kCostCount> kPrices{{
    {Cost::StartTask, "start_task", 2000000},       // estimated
    {Cost::OpenFile, "open_file", 3000000},         // estimated
    {Cost::CreateFile, "create_file", 10000000},    // estimated
    {Cost::GenerateRow, "generate_row", 2},         // estimated
    {Cost::DecodeRow, "decode_row", 10},            // estimated
    {Cost::DecodeByte, "decode_byte", 3},           // estimated
    {Cost::ParseRow, "parse_row", 400},             // estimated
    {Cost::ParseByte, "parse_byte", 10},            // estimated
    {Cost::EvaluateNode, "evaluate_node", 3},       // estimated
    {Cost::AggregateRow, "aggregate_row", 25},      // estimated
    {Cost::SortComparison, "sort_comparison", 8},   // estimated
    {Cost::HashBuildRow, "hash_build_row", 80},     // estimated
    {Cost::HashProbeRow, "hash_probe_row", 20},     // estimated
    {Cost::MergeJoinRow, "merge_join_row", 50},     // estimated
    {Cost::NestedLoopPair, "nested_loop_pair", 8},  // estimated
    {Cost::WindowRow, "window_row", 200},           // estimated
    {Cost::ExpandRow, "expand_row", 15},            // estimated
    {Cost::DeserializeRow, "deserialize_row", 80},  // estimated
    {Cost::DeserializeByte, "deserialize_byte", 1},  // estimated
    {Cost::SerializeRow, "serialize_row", 120},     // estimated
    {Cost::SerializeByte, "serialize_byte", 3},     // estimated
    {Cost::EncodeRow, "encode_row", 200},           // estimated
    {Cost::EncodeByte, "encode_byte", 10},          // estimated
    {Cost::FormatRow, "format_row", 400},           // estimated
    {Cost::FormatByte, "format_byte", 10},          // estimated
    {Cost::HashEntry, "hash_entry", 150},           // estimated
    {Cost::BufferByte, "buffer_byte", 1},           // estimated
    {Cost::ShuffleFile, "shuffle_file", 150000},    // estimated
    {Cost::ShuffleBlock, "shuffle_block", 30000},   // estimated
    {Cost::SpillRow, "spill_row", 100},             // estimated
    {Cost::SpillByte, "spill_byte", 3},             // estimated
    {Cost::PickledRow, "pickled_row", 1500},        // estimated
    {Cost::ArrowRow, "arrow_row", 100},             // estimated
    {Cost::PythonByte, "python_byte", 3},           // estimated
}};
static_assert(std::ranges::is_sorted(kPrices, {}, &Price::cost));

}  // namespace

const Price& price_of(Cost cost) { return kPrices.at(static_cast<std::size_t>(std::to_underlying(cost))); }

// A collector runs each time the free part of the heap fills, so its cost goes as one over that part.
double gc_overhead(Bytes live, Bytes heap) {
  if (live >= heap) return costs::kWorstGc;
  const double free_share = static_cast<double>((heap - live).count()) / static_cast<double>(heap.count());
  return std::min(costs::kGcAtEmptyHeap / free_share, costs::kWorstGc);
}

}  // namespace firedrill::sim
