#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lab/diagnosis/history/history.hpp"

// Rules that read the task metrics of Spark's stages.
namespace firedrill::lab {

// A task that succeeded, or that was still running, with its time so far, when the stage or the log ended.
struct TaskView {
  const sim::TaskRecord* record = nullptr;
  bool finished = true;
  std::int64_t ms = 0;
  std::int64_t bytes = 0;  // Read, from files and from the shuffle.
  std::int64_t rows = 0;
  std::int64_t spilled = 0;  // To disk.
};

struct StageView {
  StageView(const sim::ApplicationRecord& of_application, const sim::StageRecord& of_stage,
            sim::FindingPlace at);

  const sim::ApplicationRecord* application;
  const sim::StageRecord* stage;
  sim::FindingPlace place;
  std::vector<TaskView> tasks;  // One for each partition.
  TaskView median;              // Of each metric by itself.
  TaskView total;
  std::int64_t shuffle_read_bytes = 0;
  std::int64_t shuffle_write_bytes = 0;

  [[nodiscard]] std::int64_t elapsed_ms() const { return whole_ms(stage->duration); }
  [[nodiscard]] bool runs(std::initializer_list<std::string_view> operators) const;  // Any of them.
  [[nodiscard]] std::string plan() const;  // Of its query, as it ended. Empty without one.
  [[nodiscard]] bool is_adaptive() const;
  [[nodiscard]] std::string setting(std::string_view key, std::string_view otherwise) const;
  [[nodiscard]] bool is_oversized(const TaskView& task) const;  // It has far more to read than the median.
};

std::int64_t median_of(std::vector<std::int64_t> values);  // As the Spark UI's. Zero for none.
std::string hot_key_text(const HotKey& key);               // A sentence.

// Each looks at the stages of one application, and reports the one where most time is lost.
using Stages = std::span<const StageView>;
std::optional<Suspect> find_data_skew(Stages stages);
std::optional<Suspect> find_slow_node(Stages stages);
std::optional<Suspect> find_spill(Stages stages);
std::optional<Suspect> find_heavy_shuffle(Stages stages);
std::optional<Suspect> find_tiny_tasks(Stages stages);

// The weightiest of what `rule` finds in each stage.
std::optional<Suspect> worst_stage(Stages stages, std::optional<Suspect> (*rule)(const StageView&));

// Runs all rules over the last attempt of each task of the job's latest run.
std::vector<Suspect> examine_stages(const JobHistory& history);

}  // namespace firedrill::lab
