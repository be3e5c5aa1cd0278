#pragma once

#include <filesystem>

#include "lab/host.hpp"
#include "lab/stored_data.hpp"
#include "sim/platform/progress.hpp"
#include "sim/record/record.hpp"
#include "sim/scenario/scenario.hpp"

namespace firedrill::lab {

struct Played {
  sim::Scenario scenario;
  WriteWatch writes{scenario.simulation.files};
  sim::Record record;  // With its findings and expectations.

  [[nodiscard]] bool meets_expectations() const;
};

// The result of the first run that did not succeed, or else "SUCCESS".
std::string overall_result(const sim::Record& record);

// Loads, simulates and judges a scenario. Throws InputError.
Played play(const std::filesystem::path& file, const sim::Overrides& overrides, const Host& host,
            const sim::ProgressListener& listener = {});

}  // namespace firedrill::lab
