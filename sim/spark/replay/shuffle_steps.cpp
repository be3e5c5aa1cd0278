#include <algorithm>

#include <fmt/format.h>

#include "sim/spark/replay/replay.hpp"

namespace firedrill::sim {

Replay::Going Replay::play(const work::FetchShuffle& step) {
  if (!co_await spend_cpu()) co_return false;
  if (!co_await await_network()) co_return false;
  const Shuffle& shuffle = *step.shuffle;
  const auto sources = environment_.map_outputs.sources(shuffle, step.slice);
  if (!sources) {
    co_return fail_fetch(
        shuffle, sources.error(), TaskFailure::kNoExecutor,
        fmt::format("org.apache.spark.shuffle.MetadataFetchFailedException: Missing an output "
                    "location for shuffle {} partition {}",
                    shuffle.id, step.slice.reduce_begin));
  }

  // A source may fail before the transfer or during it.
  const Instant began = loop_.now();
  for (const bool transferred : {false, true}) {
    for (const MapOutputs::Source& source : *sources) {
      if (serves_shuffles(*environment_.executors.find(source.executor))) continue;
      if (!co_await connect(shuffle, source)) co_return false;
    }
    if (transferred) break;
    if (!co_await download(*sources)) co_return false;
  }

  ShuffleRead read{shuffle.id, step.slice, std::ssize(shuffle.outputs) * shuffle.reducers};
  for (const MapOutputs::Source& source : *sources) {
    charge(Cost::ShuffleBlock, source.blocks);
    read.bytes += source.bytes;
    if (!step.reported) continue;
    const bool local = &environment_.executors.find(source.executor)->node == &node_;
    (local ? metrics_.shuffle_local_bytes : metrics_.shuffle_remote_bytes) += source.bytes;
    (local ? metrics_.shuffle_local_blocks : metrics_.shuffle_remote_blocks) += source.blocks;
  }
  task_.record.shuffle_reads.push_back(read);
  if (step.reported) metrics_.shuffle_read_records += step.records;
  if (metrics_.shuffle_remote_blocks > 0) metrics_.fetch_wait_time += loop_.now() - began;
  co_return true;
}

// One flow for each executor, not for each block: off its disk, out of its link and into ours.
Replay::Going Replay::download(const std::vector<MapOutputs::Source>& sources) {
  std::vector<Flow> flows;
  flows.reserve(2 * sources.size() + 1);
  Bytes remote;
  for (const MapOutputs::Source& source : sources) {
    Node& server = environment_.executors.find(source.executor)->node;
    flows.push_back(start(server.disk().bandwidth(), source.bytes));
    if (&server == &node_) continue;
    flows.push_back(start(server.outbound(), source.bytes));
    remote += source.bytes;
  }
  if (remote > Bytes{}) flows.push_back(start(node_.inbound(), remote));
  co_return co_await wait(task_.waiter);
}

bool Replay::serves_shuffles(const Executor& executor) const {
  const bool within_reach = &executor.node == &node_ || executor.node.reachable();
  return within_reach && (executor.registered || environment_.settings.shuffle_service);
}

// A silent host makes each try time out. The tries stop early once the driver says the executor is dead.
Replay::Going Replay::connect(const Shuffle& shuffle, const MapOutputs::Source& source) {
  const SparkSettings& settings = environment_.settings;
  const Executor& server = *environment_.executors.find(source.executor);
  for (int retries = 0;; ++retries) {
    if (!server.node.reachable()) {
      const Duration silence = server.node.silent_until() - loop_.now();
      if (!co_await sleep(std::min(silence, settings.network_timeout))) co_return false;
    }
    if (serves_shuffles(server)) co_return true;
    if (!server.registered || retries == settings.fetch_retries) break;
    if (!co_await sleep(settings.fetch_retry_wait)) co_return false;
  }
  co_return fail_fetch(shuffle, source.first_map, server.id,
                       fmt::format("org.apache.spark.shuffle.FetchFailedException: Failed to connect to {} "
                                   "(executor {})",
                                   server.node.host(), server.id));
}

bool Replay::fail_fetch(const Shuffle& shuffle, int map, int executor, std::string message) {
  task_.unfetched = shuffle.map_stage;
  task_.record.failure = {.kind = TaskFailure::Kind::FetchFailed,
                          .message = std::move(message),
                          .executor = executor,
                          .shuffle = shuffle.id,
                          .map_index = map,
                          .counts = false};
  return false;
}

Replay::Going Replay::play(const work::WriteShuffle& step) {
  // With few partitions Spark writes a file for each and joins them; with many it sorts into one.
  if (const auto& output = task_.result.map_output) {
    const bool bypass = output->reducers <= environment_.settings.bypass_threshold;
    charge(bypass ? Cost::ShuffleFile : Cost::ShuffleBlock, std::ssize(output->blocks));
  }
  if (!co_await spend_cpu()) co_return false;
  const Instant began = loop_.now();
  if (!co_await write_scratch_file(step.bytes, task_.shuffle_file)) co_return false;
  metrics_.shuffle_write_time += loop_.now() - began;
  metrics_.shuffle_write_bytes += step.bytes;
  metrics_.shuffle_write_records += step.records;
  co_return true;
}

}  // namespace firedrill::sim
