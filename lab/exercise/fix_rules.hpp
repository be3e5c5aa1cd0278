#pragma once

#include "lab/exercise/exercise.hpp"

namespace firedrill::lab {

// The exercise's overrides with a fix laid over them: keys of a scenario, and a `then` list of actions.
// The scenario then expects what the question requires.
// Throws InputError, at its place, for anything that the question does not allow.
sim::Overrides with_fix(const Exercise& exercise, const FixQuestion& question, const sim::yaml::NodePtr& fix);

// A variant as a student would hand it in: without what describes it, and with its events as `then`.
sim::yaml::NodePtr variant_as_fix(const Exercise& exercise, const std::string& variant);

}  // namespace firedrill::lab
