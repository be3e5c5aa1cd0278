#include "lab/complaint.hpp"

#include "engine/base/error.hpp"
#include "engine/host/output.hpp"
#include "sim/scenario/input_error.hpp"

namespace firedrill::lab {

Complaint complaint_about(const std::exception& error) {
  if (const auto* on_host = dynamic_cast<const std::filesystem::filesystem_error*>(&error))
    return {host::describe(*on_host), true};
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
    return {"firedrill has run out of memory on this computer; use less data, or a larger --scale"};
  // A SparkError that gets this far is a setting with which Spark would not start.
  return {error.what(), dynamic_cast<const sim::InputError*>(&error) != nullptr ||
                            dynamic_cast<const SparkError*>(&error) != nullptr};
}

}  // namespace firedrill::lab
