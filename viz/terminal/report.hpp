#pragma once

#include <span>
#include <string>

#include "sim/record/record.hpp"
#include "sim/scenario/scenario.hpp"

// All of these are safe to print, whatever the user's text holds.
namespace firedrill::viz {

// How the run was asked for, so that the report can say what to type next.
struct Invocation {
  std::string scenario;
  std::string variant;
};

// The verdict, and then the evidence.
std::string report_text(const sim::Scenario& scenario, const sim::Record& record,
                        const Invocation& invocation);

// One line for each, and below a failed one the values that it compared.
std::string expectations_text(std::span<const sim::Expectation> expectations);

}  // namespace firedrill::viz
