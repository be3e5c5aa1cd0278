#pragma once

#include <string>

#include "sim/record/record.hpp"

namespace firedrill::viz {

// A row for each executor, which shows how busy it was during the stage.
std::string stage_timeline_text(const sim::ApplicationRecord& application, const sim::StageRecord& stage,
                                std::size_t width);

// Which of `cells` equal parts of a span an instant falls in.
std::int64_t cell_of(sim::Instant at, sim::Instant start, Duration span, std::int64_t cells);

}  // namespace firedrill::viz
