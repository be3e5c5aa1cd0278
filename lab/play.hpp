#pragma once

#include <filesystem>

#include "lab/host.hpp"
#include "sim/record/record.hpp"
#include "sim/scenario/scenario.hpp"

namespace firedrill::lab {

struct Played {
  sim::Scenario scenario;
  sim::Record record;  // With its findings and expectations.

  [[nodiscard]] bool meets_expectations() const;
};

// Loads, simulates and judges a scenario. Throws InputError.
Played play(const std::filesystem::path& file, const sim::Overrides& overrides, const Host& host);

}  // namespace firedrill::lab
