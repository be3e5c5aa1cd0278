#pragma once

#include "engine/session/session.hpp"
#include "sim/record/record.hpp"

namespace firedrill::sim {

// Gives a session the catalog `system`. Each use of a table shows the record as it is at the session's time.
// The record must outlive the session.
void add_system_tables(Session& session, const Record& record);

}  // namespace firedrill::sim
