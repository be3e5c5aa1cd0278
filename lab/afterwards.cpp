#include "lab/afterwards.hpp"

#include "sim/record/cost.hpp"

namespace firedrill::lab {

Afterwards::Afterwards(const sim::Simulation& simulation, const sim::Record& record)
    : runner_(make_inline_runner(1, sim::micros_since_1970(record.start_micros, sim::last_moment(record)))),
      session_({.files = simulation.files, .jobs = *runner_}, simulation.metastore) {
  session_.conf().set("spark.sql.shuffle.partitions", "1");
  if (simulation.prepare_session) simulation.prepare_session(session_, {.record = record});
}

}  // namespace firedrill::lab
