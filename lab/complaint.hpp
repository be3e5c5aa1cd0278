#pragma once

#include <exception>
#include <string>

namespace firedrill::lab {

// What to tell the user of an exception that ended a command or a simulation.
struct Complaint {
  std::string text;
  bool is_rejection = false;  // A file or an option is at fault, and not the run.
};
Complaint complaint_about(const std::exception& error);

}  // namespace firedrill::lab
