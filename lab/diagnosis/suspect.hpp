#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "sim/record/figures.hpp"
#include "sim/record/record.hpp"

// What every rule is written with. Rules work in whole milliseconds, which is all that a saved record keeps.
namespace firedrill::lab {

using sim::count_text, sim::counted, sim::duration_text, sim::Finding, sim::size_text, sim::whole_ms;

enum class Urgency {
  StillFailing,  // The job's latest run failed for it.
  HasFailed,     // It failed something that was retried, repaired or run again.
  CostsTime,
  Context,  // A pattern in failures that other findings explain.
};

// A finding, with what ranks it.
struct Suspect {
  Finding finding;
  Urgency urgency = Urgency::CostsTime;
  std::int64_t weight = 0;  // Among equals in urgency: the time lost, or how many attempts failed.
};

bool mentions(std::string_view text, std::initializer_list<std::string_view> phrases);  // Any, in any case.
std::string gist(std::string_view message);                       // Its first line, cut short if it is long.
std::string percent_text(std::int64_t part, std::int64_t whole);  // "15%", "0.4%"
std::string times_text(std::int64_t large, std::int64_t small);   // "105 times", "2.4 times"
std::string run_text(int index);  // "run 3": its position in the record, as reports count it

}  // namespace firedrill::lab
