#include "lab/explore/draw.hpp"

#include <fmt/format.h>

#include "engine/base/random.hpp"
#include "engine/base/text.hpp"
#include "sim/scenario/yaml/build.hpp"

namespace firedrill::lab {
namespace {

namespace yaml = sim::yaml;
using YamlEntries = std::vector<std::pair<std::string, yaml::NodePtr>>;

constexpr int kMostWorkers = 6;
constexpr int kMostFaults = 4;

// A setting that may change a plan, a schedule or a failure, but never an answer.
struct Knob {
  std::string_view key;
  int percent;  // Of seeds that turn it.
  std::string_view values;
};
constexpr auto kKnobs = std::to_array<Knob>({
    {"spark.sql.adaptive.enabled", 60, "true false"},
    {"spark.sql.shuffle.partitions", 90, "1 2 3 7 16 31 64"},
    {"spark.sql.autoBroadcastJoinThreshold", 50, "-1 -1 1MB 200MB"},
    {"spark.sql.adaptive.autoBroadcastJoinThreshold", 25, "-1 300MB"},
    {"spark.sql.join.preferSortMergeJoin", 30, "false"},
    {"spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold", 20, "1GB"},
    {"spark.sql.adaptive.coalescePartitions.enabled", 20, "false"},
    {"spark.sql.adaptive.advisoryPartitionSizeInBytes", 40, "8MB 32MB 512MB"},
    {"spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", 50, "1MB 16MB"},
    {"spark.sql.adaptive.skewJoin.skewedPartitionFactor", 40, "1 2"},
    {"spark.sql.adaptive.forceOptimizeSkewedJoin", 30, "true"},
    {"spark.sql.adaptive.localShuffleReader.enabled", 15, "false"},
    {"spark.sql.files.maxPartitionBytes", 25, "48MB 1GB"},
    {"spark.sql.exchange.reuse", 15, "false"},
    {"spark.sql.parquet.filterPushdown", 15, "false"},
    {"spark.sql.optimizer.dynamicPartitionPruning.enabled", 10, "false"},
    {"spark.sql.optimizer.excludedRules", 30,
     "PushDownPredicates PushDownPredicates EliminateOuterJoin InferFiltersFromConstraints CollapseProject "
     "BooleanSimplification NullPropagation InferWindowGroupLimit EliminateSorts"},
    {"spark.shuffle.compress", 10, "false"},
    {"spark.shuffle.service.enabled", 30, "true false"},
    {"spark.shuffle.io.maxRetries", 15, "0 1"},
    {"spark.executor.cores", 20, "1 2"},
    {"spark.executor.memory", 35, "512m 1g 2g"},
    {"spark.memory.fraction", 20, "0.1 0.3 0.8"},
    {"spark.speculation", 40, "true"},
    {"spark.speculation.quantile", 40, "0.1 0.5"},
    {"spark.speculation.multiplier", 40, "1 1.5"},
    {"spark.task.maxFailures", 15, "1 2 8"},
    {"spark.network.timeout", 20, "30s"},
});

std::string one_of(RandomStream& random, std::string_view words) {
  const std::vector<std::string> options = split(words, ' ');
  return options[random.below(options.size())];
}

std::string draw_trigger(RandomStream& random, const Targets& targets) {
  if (targets.stages.empty() || random.below(5) == 0)
    return fmt::format("at: {}ms", targets.first_ms + random.below(targets.last_ms - targets.first_ms + 1));
  const int stage = targets.stages[random.below(targets.stages.size())];
  return fmt::format("at_stage: {{id: {}, progress: {}}}", stage, one_of(random, "0 0.1 0.3 0.5 0.8 1"));
}

std::string draw_fault(RandomStream& random, std::uint64_t workers) {
  const std::string kind =
      one_of(random, "kill_executor kill_executor lose_node slow_node fill_disk partition_network");
  // Now and then a replacement, which has the next id.
  const std::uint64_t target = random.below(workers + (random.below(4) == 0 ? 1 : 0));
  if (kind == "slow_node")
    return fmt::format("{}: {{executor: {}, factor: {}}}", kind, target, one_of(random, "3 10 50"));
  if (kind == "fill_disk")
    return fmt::format("{}: {{executor: {}, leave: {}}}", kind, target, one_of(random, "0MB 200MB 5GB"));
  if (kind == "partition_network")
    return fmt::format("{}: {{executor: {}, for: {}}}", kind, target, one_of(random, "2s 20s 100s 5m"));
  return fmt::format("{}: {}", kind, target);
}

const sim::Place& drawn_place() {
  static const sim::Place place = sim::Place::start_of("explore");
  return place;
}

yaml::NodePtr cluster_changes(std::span<const Choice> choices, const yaml::NodePtr& cluster) {
  yaml::NodePtr changes = choices_yaml(choices, Choice::Kind::Cluster);
  // Each of these rules the other out.
  for (const auto& [drawn, written] :
       {std::pair{"num_workers", "autoscale"}, std::pair{"autoscale", "num_workers"}}) {
    if (changes->at(drawn) && yaml::find_path(cluster, {written}))
      changes = yaml::with_value(changes, written, yaml::parse_text("", *drawn_place().file));
  }
  const yaml::NodePtr settings = choices_yaml(choices, Choice::Kind::Setting);
  return settings->map.empty() ? changes : yaml::with_value(changes, "spark_conf", settings);
}

YamlEntries job_changes(std::span<const Choice> choices, const yaml::Node& job) {
  const auto changed = [&](const yaml::NodePtr& owner) {
    return std::pair{"new_cluster", cluster_changes(choices, owner->at("new_cluster"))};
  };
  YamlEntries changes;
  if (const yaml::NodePtr clusters = job.at("job_clusters"); clusters && !clusters->list.empty()) {
    std::vector<yaml::NodePtr> whole;  // This list replaces.
    whole.reserve(clusters->list.size());
    for (const yaml::NodePtr& cluster : clusters->list)
      whole.push_back(yaml::merge(cluster, yaml::map_node({changed(cluster)}, drawn_place())));
    changes.emplace_back("job_clusters", yaml::list_node(whole, drawn_place()));
  }
  std::vector<yaml::NodePtr> tasks;
  for (const yaml::NodePtr& task : job.at("tasks") ? job.at("tasks")->list : std::vector<yaml::NodePtr>{}) {
    if (task->at("new_cluster"))
      tasks.push_back(yaml::map_node({{"task_key", task->at("task_key")}, changed(task)}, drawn_place()));
  }
  if (!tasks.empty()) changes.emplace_back("tasks", yaml::list_node(tasks, drawn_place()));
  return changes;
}

}  // namespace

Choices draw_choices(std::uint64_t seed, const Targets& targets) {
  using enum Choice::Kind;
  const RandomStream root = RandomStream(seed).derive("explore");
  RandomStream random = root.derive("cluster");
  const std::uint64_t workers = 1 + random.below(kMostWorkers);
  Choices choices{
      {Cluster, "node_type_id", one_of(random, "m5d.large m5d.xlarge c5d.xlarge i3.xlarge m5d.2xlarge")}};
  choices.push_back(random.below(6) == 0 ? Choice{Cluster, "autoscale",
                                                  fmt::format("{{min_workers: 1, max_workers: {}}}", workers)}
                                         : Choice{Cluster, "num_workers", std::to_string(workers)});

  for (const Knob& knob : kKnobs) {
    random = root.derive(knob.key);
    if (std::cmp_greater_equal(random.below(100), knob.percent)) continue;
    const std::string_view prefix =
        knob.key.ends_with("excludedRules") ? "org.apache.spark.sql.catalyst.optimizer." : "";
    choices.push_back({Setting, std::string(knob.key), std::string(prefix) + one_of(random, knob.values)});
  }

  random = root.derive("faults");
  for (std::uint64_t left = random.below(8) == 0 ? 0 : 1 + random.below(kMostFaults); left > 0; --left) {
    const std::string trigger = draw_trigger(random, targets);
    choices.push_back({Fault, "", fmt::format("{{{}, {}}}", trigger, draw_fault(random, workers))});
  }
  return choices;
}

yaml::NodePtr choices_yaml(std::span<const Choice> choices, Choice::Kind kind) {
  YamlEntries entries;
  for (const Choice& choice : choices) {
    if (choice.kind == kind)
      entries.emplace_back(choice.key, yaml::parse_text(choice.value, *drawn_place().file));
  }
  return kind == Choice::Kind::Fault
             ? yaml::list_node({std::from_range, entries | std::views::values}, drawn_place())
             : yaml::map_node(entries, drawn_place());
}

yaml::NodePtr choices_overlay(std::span<const Choice> choices, const yaml::NodePtr& scenario) {
  YamlEntries overlay;
  if (const yaml::NodePtr cluster = cluster_changes(choices, scenario->at("cluster"));
      !cluster->map.empty()) {
    overlay.emplace_back("cluster", cluster);
    YamlEntries jobs;
    for (const auto& [key, job] :
         scenario->at("jobs") ? scenario->at("jobs")->map : std::vector<yaml::Entry>{}) {
      const YamlEntries changes = job_changes(choices, *job);
      if (!changes.empty()) jobs.emplace_back(key->scalar, yaml::map_node(changes, drawn_place()));
    }
    if (!jobs.empty()) overlay.emplace_back("jobs", yaml::map_node(jobs, drawn_place()));
  }
  if (const yaml::NodePtr faults = choices_yaml(choices, Choice::Kind::Fault); !faults->list.empty())
    overlay.emplace_back("events", faults);
  return yaml::map_node(overlay, drawn_place());
}

}  // namespace firedrill::lab
