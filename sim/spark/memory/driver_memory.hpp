#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/runtime/work_profile.hpp"

namespace firedrill::sim {

// The driver's heap, and the time that its own work takes.
// Models: collected rows, broadcast tables and file listings, which slow it with garbage collection as they
// fill the heap and fail the action when they do not fit.
// Omits: the Python process's memory, and the listener's record of past tasks.
class DriverMemory {
 public:
  struct Effort {
    Duration time{};
    bool unresponsive = false;
    std::optional<SparkError> error;  // Raised once the time has passed.
  };

  DriverMemory(Bytes heap, Duration store_request) : heap_(heap), store_request_(store_request) {}

  [[nodiscard]] Effort perform(const work::DriverStep& step);
  // Frees the broadcasts, and says which they were.
  [[nodiscard]] std::vector<std::int64_t> end_query();

 private:
  [[nodiscard]] Effort hold(Bytes size, Duration time, std::string_view failure) const;
  Effort list(const work::ListFiles& step);
  Effort broadcast(const work::BuildBroadcast& step);

  Bytes heap_;
  Duration store_request_;
  Bytes listing_;  // The largest so far: a DataFrame keeps its list of files.
  Bytes broadcast_size_;
  std::vector<std::int64_t> broadcasts_;
};

// How long a JVM with this heap collects garbage before it admits that it is out of memory.
Duration time_to_run_out(Bytes heap);

}  // namespace firedrill::sim
