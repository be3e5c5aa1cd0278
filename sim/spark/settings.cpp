#include "sim/spark/settings.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include <fmt/format.h>

#include "engine/base/error.hpp"
#include "engine/base/limits.hpp"
#include "engine/base/text.hpp"
#include "sim/spark/costs.hpp"

namespace firedrill::sim {
namespace {

constexpr int kCoresOfLocalStar = 4;  // The host's own count must not reach a result.
constexpr int kMostLocalCores = 4096;
constexpr int kMostAttempts = 1000;
constexpr Bytes kUnlimited{INT64_MAX / 2};

void require(bool holds, std::string_view complaint) {
  if (!holds) fail(ErrorClass::IllegalArgument, "", std::string(complaint));
}

bool is_set(const Conf& conf, std::string_view key) { return conf.entries().contains(key); }

int small_integer(const Conf& conf, std::string_view key, std::int64_t limit = INT32_MAX) {
  const std::int64_t value = conf.integer(key);
  require(value >= 0 && value <= INT32_MAX, fmt::format("{} is out of range: {}.", key, value));
  require(value <= limit, fmt::format("{} is {}, which is over the limit of {}.", key, value, limit));
  return static_cast<int>(value);
}

double fraction(const Conf& conf, std::string_view key) {
  const double value = conf.number(key);
  require(value >= 0 && value <= 1, fmt::format("{} must be between 0 and 1, but is {}.", key, value));
  return value;
}

Duration positive_time(const Conf& conf, std::string_view key) {
  require(conf.duration(key) > Duration{}, fmt::format("{} must be positive.", key));
  return conf.duration(key);
}

Bytes share_of(Bytes size, double share) {
  const double bytes = static_cast<double>(size.count()) * share;
  return Bytes{static_cast<std::int64_t>(std::clamp(bytes, 0.0, static_cast<double>(kUnlimited.count())))};
}

Bytes checked_heap(Bytes heap, std::string_view key) {
  require(heap >= costs::kSmallestHeap,
          fmt::format("A heap of {} is below Spark's least, {}. Raise {}.", spark_size_text(heap),
                      spark_size_text(costs::kSmallestHeap), key));
  return heap;
}

Bytes heap_on(const NodeType& node, const Conf& conf, std::string_view key) {
  const Bytes heap = is_set(conf, key) ? conf.bytes(key) : node.heap;
  require(heap <= node.memory, fmt::format("{} is {}, but a {} node has only {}.", key, spark_size_text(heap),
                                           node.name, spark_size_text(node.memory)));
  return checked_heap(heap, key);
}

MemoryLayout memory_layout(const Conf& conf, Bytes heap, int cores, Bytes outside_heap) {
  const Bytes unified = share_of(heap - costs::kReservedHeap, fraction(conf, "spark.memory.fraction"));
  const Bytes storage = share_of(unified, fraction(conf, "spark.memory.storageFraction"));
  const auto ideal_page =
      std::bit_ceil(static_cast<std::uint64_t>(((unified - storage) / cores / 16).count()));
  const Bytes page = std::clamp(Bytes{static_cast<std::int64_t>(ideal_page)}, mebibytes(1), mebibytes(64));
  constexpr Bytes kArrayHeader{16};
  return {.heap = heap,
          .unified = unified,
          .protected_storage = storage,
          .page = page - kArrayHeader,
          .outside_heap = outside_heap};
}

// The container is the executor's part of the node, unless the settings give it a size.
Bytes room_outside_heap(const Conf& conf, Bytes heap, Bytes part_of_node) {
  const Bytes python =
      conf.has("spark.executor.pyspark.memory") ? conf.bytes("spark.executor.pyspark.memory") : Bytes{};
  if (conf.has("spark.executor.memoryOverhead")) return conf.bytes("spark.executor.memoryOverhead") + python;
  if (python == Bytes{} && !is_set(conf, "spark.executor.memoryOverheadFactor")) return part_of_node - heap;
  return std::max(share_of(heap, conf.number("spark.executor.memoryOverheadFactor")), mebibytes(384)) +
         python;
}

SparkSettings common_settings(const Conf& conf, int executor_cores) {
  SparkSettings settings{
      .executor_cores = executor_cores,
      .slots = executor_cores / small_integer(conf, "spark.task.cpus"),
      .max_task_failures = small_integer(conf, "spark.task.maxFailures", kMostAttempts),
      .max_stage_attempts = small_integer(conf, "spark.stage.maxConsecutiveAttempts", kMostAttempts),
      .heartbeat = positive_time(conf, "spark.executor.heartbeatInterval"),
      .network_timeout = positive_time(conf, "spark.network.timeout"),
      .timeout_check = positive_time(conf, "spark.network.timeoutInterval"),
      .fetch_retries = small_integer(conf, "spark.shuffle.io.maxRetries", kMostAttempts),
      .fetch_retry_wait = conf.duration("spark.shuffle.io.retryWait"),
      .shuffle_service = conf.flag("spark.shuffle.service.enabled"),
      .bypass_threshold = small_integer(conf, "spark.shuffle.sort.bypassMergeThreshold"),
  };
  require(settings.slots > 0,
          fmt::format("spark.task.cpus is more than an executor's {} cores.", executor_cores));
  require(settings.network_timeout > settings.heartbeat,
          "spark.network.timeout must be longer than spark.executor.heartbeatInterval.");
  if (conf.has("spark.default.parallelism")) {
    settings.default_parallelism = small_integer(conf, "spark.default.parallelism", limits::kPartitions);
  }
  if (const auto limit = conf.byte_limit("spark.driver.maxResultSize"); limit > Bytes{}) {
    settings.max_result_size = limit;
  }
  if (conf.flag("spark.speculation")) {
    settings.speculation = {.interval = positive_time(conf, "spark.speculation.interval"),
                            .least_runtime = conf.duration("spark.speculation.minTaskRuntime"),
                            .multiplier = conf.number("spark.speculation.multiplier"),
                            .quantile = fraction(conf, "spark.speculation.quantile")};
    require(settings.speculation->multiplier >= 0, "spark.speculation.multiplier must not be negative.");
  }
  return settings;
}

struct LocalMaster {
  int cores = 1;
  int max_failures = 1;
};

LocalMaster parse_master(std::string_view master) {
  if (master == "local") return {};
  const std::string complaint = fmt::format(
      "Could not parse Master URL: '{}'. Use local, local[N], local[*] or local[N,FAILURES], with N from 1 "
      "to {}.",
      master, kMostLocalCores);
  constexpr std::string_view kOpening = "local[";
  require(master.starts_with(kOpening) && master.ends_with(']'), complaint);
  const auto parts = split(master.substr(kOpening.size(), master.size() - kOpening.size() - 1), ',');
  require(parts.size() == 1 || parts.size() == 2, complaint);
  const auto count = [&](std::string_view text) {
    int value = 0;
    const auto parsed = std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), value);
    require(parsed.ptr == std::to_address(text.end()) && value >= 1 && value <= kMostLocalCores, complaint);
    return value;
  };
  return {.cores = trim(parts[0]) == "*" ? kCoresOfLocalStar : count(trim(parts[0])),
          .max_failures = parts.size() == 2 ? count(trim(parts[1])) : 1};
}

}  // namespace

SparkSettings cluster_settings(const Conf& conf, const NodeType& driver, const NodeType& worker) {
  const int cores =
      conf.has("spark.executor.cores") ? small_integer(conf, "spark.executor.cores") : worker.cores;
  require(cores <= worker.cores, fmt::format("spark.executor.cores is {}, but a {} node has only {}.", cores,
                                             worker.name, worker.cores));
  SparkSettings settings = common_settings(conf, cores);
  settings.driver_heap = heap_on(driver, conf, "spark.driver.memory");

  // As in a standalone cluster, a worker starts as many executors as it has both cores and memory for.
  const Bytes heap = heap_on(worker, conf, "spark.executor.memory");
  settings.executors_per_node =
      static_cast<int>(std::clamp<std::int64_t>(worker.heap.count() / heap.count(), 1, worker.cores / cores));
  settings.memory = memory_layout(conf, heap, cores,
                                  room_outside_heap(conf, heap, worker.memory / settings.executors_per_node));
  if (conf.has("spark.executor.instances") && small_integer(conf, "spark.executor.instances") > 0) {
    settings.most_executors = small_integer(conf, "spark.executor.instances");
  }
  return settings;
}

SparkSettings local_settings(const Conf& conf) {
  const LocalMaster master = parse_master(conf.find("spark.master").value_or("local[*]"));
  SparkSettings settings = common_settings(conf, master.cores);
  settings.local = true;
  settings.max_task_failures = master.max_failures;
  settings.speculation.reset();
  settings.driver_heap = checked_heap(conf.bytes("spark.driver.memory"), "spark.driver.memory");
  settings.memory = memory_layout(conf, settings.driver_heap, master.cores, kUnlimited);
  return settings;
}

}  // namespace firedrill::sim
