#pragma once

#include <memory>

#include "engine/session/session.hpp"
#include "sim/platform/simulate.hpp"

namespace firedrill::lab {

// An administrator's session over all that a simulation has left: its data, its tables and the system
// tables. Queries take no virtual time. The record must outlive it.
class Afterwards {
 public:
  Afterwards(const sim::Simulation& simulation, const sim::Record& record);

  [[nodiscard]] Session& session() { return session_; }

 private:
  std::unique_ptr<JobRunner> runner_;
  Session session_;
};

}  // namespace firedrill::lab
