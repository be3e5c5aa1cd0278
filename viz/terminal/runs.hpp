#pragma once

#include <string>

#include "sim/record/record.hpp"

// The job service's pictures.
namespace firedrill::viz {

// A job's last runs, each with a bar for its duration, against the job's baseline.
std::string run_trend_text(const sim::Record& record, const std::string& job, std::size_t width);

// A row for each task and a column for each run. Empty for a job of one task.
std::string run_matrix_text(const sim::Record& record, const std::string& job, std::size_t width);

// Each task under the last that it waits for, with the blockers marked.
std::string task_graph_text(const sim::RunRecord& run, std::size_t width);

std::string repairs_text(const sim::RunRecord& run);
std::string attempts_text(const sim::JobTaskRecord& task, std::size_t most);

std::string error_headline(const sim::ProgramError& error);  // "ValueError at main.py:3"

}  // namespace firedrill::viz
