#include <bit>
#include <numeric>

#include "sim/spark/replay/replay.hpp"

namespace firedrill::sim {
namespace {

// n log2 n, with the logarithm interpolated between powers of two: the C library's differs between hosts.
std::int64_t sort_comparisons(std::int64_t rows) {
  if (rows < 2) return 0;
  const int whole = std::bit_width(static_cast<std::uint64_t>(rows)) - 1;
  const std::int64_t power = std::int64_t{1} << whole;
  const Int128 comparisons = Int128{rows} * whole + mul_div(rows, rows - power, power);
  return static_cast<std::int64_t>(std::min<Int128>(comparisons, INT64_MAX));
}

}  // namespace

void Replay::charge(Cost cost, std::int64_t units) {
  task_.work.at(static_cast<std::size_t>(std::to_underlying(cost))) += units;
  unspent_nanoseconds_ += price_of(cost).nanoseconds * static_cast<double>(units);
}

void Replay::charge(const work::Compute& step) {
  const auto per_item_and_byte = [&](Cost item, Cost byte) {
    charge(item, step.rows);
    charge(byte, step.bytes.count());
  };
  switch (step.operation) {
    using enum work::Operation;
    case Generate:
      charge(Cost::GenerateRow, step.rows);
      break;
    case DecodeColumnar:
      per_item_and_byte(Cost::DecodeValue, Cost::DecodeByte);
      break;
    case ParseText:
      per_item_and_byte(Cost::ParseRow, Cost::ParseByte);
      break;
    case Evaluate:
      charge(Cost::EvaluateNode, step.rows);
      break;
    case Aggregate:
      charge(Cost::AggregateRow, step.rows);
      rows_aggregated_ += step.rows;
      break;
    case Sort:
      charge(Cost::SortComparison, sort_comparisons(step.rows));
      break;
    case HashBuild:
      charge(Cost::HashBuildRow, step.rows);
      break;
    case HashProbe:
      charge(Cost::HashProbeRow, step.rows);
      charge_lookups(step.rows, join_table_);
      break;
    case MergeJoin:
      charge(Cost::MergeJoinRow, step.rows);
      break;
    case NestedLoop:
      charge(Cost::NestedLoopPair, step.rows);
      break;
    case Window:
      charge(Cost::WindowRow, step.rows);
      break;
    case Expand:
      charge(Cost::ExpandRow, step.rows);
      break;
    case Deserialize:
      per_item_and_byte(Cost::DeserializeRow, Cost::DeserializeByte);
      break;
    case Serialize:
      per_item_and_byte(Cost::SerializeRow, Cost::SerializeByte);
      break;
    case EncodeColumnar:
      per_item_and_byte(Cost::EncodeValue, Cost::EncodeByte);
      break;
    case FormatText:
      per_item_and_byte(Cost::FormatValue, Cost::FormatByte);
      break;
  }
}

void Replay::charge_lookups(std::int64_t rows, Bytes table) {
  if (table <= costs::kProcessorCache) return;
  charge(Cost::CacheMiss, mul_div(rows, (table - costs::kProcessorCache).count(), table.count()));
}

Replay::Going Replay::play(const work::Compute& step) {
  charge(step);
  return Going::ended(true);
}

Replay::Going Replay::spend_cpu() {
  const Duration useful = from_nanoseconds(std::exchange(unspent_nanoseconds_, 0) * pace_);
  const double overhead = gc_overhead(executor_.memory.live_heap(), executor_.memory.layout().heap);
  const Instant began = loop_.now();
  const bool going = co_await use(node_.cores(), stretched(useful, 1 + overhead).count());
  // From the time that passed, so that a slow node shows in both.
  const Duration passed = loop_.now() - began;
  const Duration collecting = stretched(passed, overhead / (1 + overhead));
  metrics_.gc_time += collecting;
  metrics_.cpu_time += passed - collecting;
  co_return going;
}

}  // namespace firedrill::sim
