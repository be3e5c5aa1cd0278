#include "sim/spark/costs.hpp"

#include <algorithm>

namespace firedrill::sim {
namespace {

constexpr std::array<Price, kCostCount> kPrices{{
    {Cost::StartTask, "start_task", 710000},            // fitted; the estimate was 1000000
    {Cost::OpenFile, "open_file", 1300000},             // fitted; the estimate was 3000000
    {Cost::CreateFile, "create_file", 15000000},        // fitted; the estimate was 10000000
    {Cost::GenerateRow, "generate_row", 0.093},         // fitted; the estimate was 1
    {Cost::DecodeValue, "decode_value", 20},            // fitted; the estimate was 8
    {Cost::DecodeByte, "decode_byte", 1.1},             // fitted; the estimate was 3
    {Cost::ParseRow, "parse_row", 510},                 // fitted; the estimate was 400
    {Cost::ParseByte, "parse_byte", 3.8},               // fitted; the estimate was 10
    {Cost::EvaluateNode, "evaluate_node", 1.1},         // fitted; the estimate was 2
    {Cost::AggregateRow, "aggregate_row", 22},          // fitted; the estimate was 25
    {Cost::SortComparison, "sort_comparison", 9.1},     // fitted; the estimate was 8
    {Cost::HashBuildRow, "hash_build_row", 86},         // fitted; the estimate was 80
    {Cost::HashProbeRow, "hash_probe_row", 5.2},        // fitted; the estimate was 20
    {Cost::MergeJoinRow, "merge_join_row", 50},         // fitted; the estimate was 50
    {Cost::NestedLoopPair, "nested_loop_pair", 1.6},    // fitted; the estimate was 8
    {Cost::WindowRow, "window_row", 170},               // fitted; the estimate was 200
    {Cost::ExpandRow, "expand_row", 13},                // fitted; the estimate was 15
    {Cost::DeserializeRow, "deserialize_row", 62},      // fitted; the estimate was 80
    {Cost::DeserializeByte, "deserialize_byte", 0.73},  // fitted; the estimate was 1
    {Cost::SerializeRow, "serialize_row", 60},          // fitted; the estimate was 120
    {Cost::SerializeByte, "serialize_byte", 4.1},       // fitted; the estimate was 3
    {Cost::EncodeValue, "encode_value", 45},            // fitted; the estimate was 60
    {Cost::EncodeByte, "encode_byte", 5},               // fitted; the estimate was 10
    {Cost::FormatValue, "format_value", 13},            // fitted; the estimate was 80
    {Cost::FormatByte, "format_byte", 1.6},             // fitted; the estimate was 10
    {Cost::HashEntry, "hash_entry", 150},               // fitted; the estimate was 150
    {Cost::CacheMiss, "cache_miss", 260},               // fitted; the estimate was 150
    {Cost::BufferByte, "buffer_byte", 2.5},             // fitted; the estimate was 1
    {Cost::ShuffleFile, "shuffle_file", 90000},         // fitted; the estimate was 150000
    {Cost::ShuffleBlock, "shuffle_block", 24000},       // fitted; the estimate was 30000
    {Cost::SpillRow, "spill_row", 100},                 // estimated
    {Cost::SpillByte, "spill_byte", 3},                 // estimated
    {Cost::PickledRow, "pickled_row", 1500},            // estimated
    {Cost::ArrowRow, "arrow_row", 100},                 // estimated
    {Cost::PythonByte, "python_byte", 3},               // estimated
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
