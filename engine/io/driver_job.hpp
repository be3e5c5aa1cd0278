#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/runtime/runtime.hpp"

namespace firedrill {

// Runs a job of one stage outside any query, for listing and schema inference. Gives each task's answer.
// `compute` must own what it uses: a task may still be running on the host when another has failed the job.
std::vector<Column> run_driver_job(Runtime& runtime, std::string name, int tasks,
                                   std::function<Column(int task, WorkProfile& profile)> compute,
                                   std::string description = {});

// An answer that carries only its type.
inline Column type_as_answer(const DataType& type) { return Column::nulls(type, 0); }

}  // namespace firedrill
