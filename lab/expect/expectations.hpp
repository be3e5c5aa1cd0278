#pragma once

#include <span>
#include <string>
#include <vector>

#include "lab/play.hpp"
#include "sim/record/record.hpp"
#include "sim/scenario/scenario.hpp"

namespace firedrill::lab {

// Evaluates each line as Spark SQL over the record. NULL and a run-time error both fail it.
// Throws InputError for a line that is not a boolean expression over the record.
std::vector<sim::Expectation> check_expectations(std::span<const sim::ExpectLine> lines,
                                                 const sim::Record& record,
                                                 const sim::Simulation& simulation);

// For a scenario that cannot run, since it has other mistakes: those that its lines show without a run.
void note_mistakes_in_expectations(const sim::Scenario& scenario);

// The value of any expression that `expect` could hold, as one row. Throws InputError.
Column evaluate_over_record(const sim::ExpectLine& line, const Played& played);

}  // namespace firedrill::lab
