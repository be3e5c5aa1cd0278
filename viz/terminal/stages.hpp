#pragma once

#include <string>

#include "sim/record/record.hpp"

namespace firedrill::viz {

// A row for each stage that ran. Of more than `most`, the slowest and those that failed.
std::string stage_list_text(const sim::ApplicationRecord& application, const sim::StageRecord& marked,
                            std::size_t most);

std::string stage_heading(const sim::StageRecord& stage);
std::string stage_story_text(const sim::StageRecord& stage);  // Its operators, and why tasks failed.
std::string stage_summary_text(const sim::StageRecord& stage, std::size_t width);  // As the Spark UI has it.
std::string slowest_tasks_text(const sim::StageRecord& stage);
std::string spark_task_text(const sim::StageRecord& stage, int index);  // Its attempts beside the median.

}  // namespace firedrill::viz
