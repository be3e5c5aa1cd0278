#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/record/record.hpp"

namespace firedrill::sim {

// The record as `--json` prints it, with its digest. Ends in a newline.
std::string record_json(const Record& record);

// As `diagnose --json` prints them.
std::string findings_json(const Record& record);

// 16 hex digits that change with anything that the simulation put in the JSON.
std::string record_digest(const Record& record);

// For readers that should not hold the text of a million tasks at once. Each stage has 0 for its `tasks`.
std::string record_json_without_tasks(const Record& record);
std::vector<const StageRecord*> stages_as_listed(const Record& record);
using TextSink = std::function<void(std::string_view)>;
void write_tasks_json(const StageRecord& stage, const TextSink& sink);  // Each call of `sink` has an array.

}  // namespace firedrill::sim
