#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lab/compare/run_diff.hpp"
#include "sim/record/cost.hpp"

// What `diff` prints.
namespace firedrill::cli {

struct DiffSide {
  std::string label;
  std::shared_ptr<const sim::Record> record;
  std::size_t index = 0;

  [[nodiscard]] const sim::RunRecord& run() const { return record->runs[index]; }
  [[nodiscard]] std::optional<double> dollars() const {  // An event log says nothing of prices.
    return record->clusters.empty() ? std::nullopt : std::optional(sim::run_costs(*record)[index].dollars);
  }
};

std::string diff_text(const DiffSide& before, const DiffSide& after, const std::vector<lab::TaskDiff>& tasks);
std::string diff_json(const DiffSide& before, const DiffSide& after, const std::vector<lab::TaskDiff>& tasks);

}  // namespace firedrill::cli
