#pragma once

#include <expected>
#include <string>

#include "lab/play.hpp"

namespace firedrill::lab {

// The document with what its events did to clusters, jobs and access written as how things are. Events on
// data are dropped, as the caller writes the data out. A history with changes in it becomes its last run. It
// fails, with the reason, if a fault is no state of anything.
std::expected<sim::yaml::NodePtr, std::string> fold_events(const sim::yaml::NodePtr& document,
                                                           const Played& played);

}  // namespace firedrill::lab
