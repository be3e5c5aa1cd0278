#pragma once

#include "sim/record/record.hpp"

namespace firedrill::lab {

// Infers how the program of an event log ended. `ended` is false for a log that was cut off.
sim::AttemptRecord logged_attempt(sim::ApplicationRecord application, int exit_code, bool ended);

}  // namespace firedrill::lab
