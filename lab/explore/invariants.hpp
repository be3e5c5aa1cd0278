#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "lab/play.hpp"

namespace firedrill::lab {

struct Violation {
  std::string invariant;  // "same_answer"
  std::string detail;
};

// Whether the files or system tables that its runs read depend on how fast they are.
bool depends_on_timing(const Played& played);

// What a simulation computed, in a form that no partitioning may change: each task's output, and each
// folder that was written. It lacks what a failure left unfinished.
using Answer = std::map<std::string, std::string>;
Answer answer_of(const Played& played);

// After another history of failures, a task may rightly find other data.
bool can_compare(const Answer& calm, const Answer& actual);

// same_answer, and rows_written_once.
std::optional<Violation> check_answer(const Answer& calm, const Answer& actual);

// shuffle_balance, memory_within_limit, slots_within_limit and run_ends.
std::optional<Violation> check_record(const sim::Record& record);

// The class and condition of each error that ended an attempt.
using ErrorKinds = std::set<std::string>;
ErrorKinds error_kinds_in(const sim::Record& record);

// failure_has_cause.
std::optional<Violation> check_failures(const Played& played, const ErrorKinds& calm);

}  // namespace firedrill::lab
