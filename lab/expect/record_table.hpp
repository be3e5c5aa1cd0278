#pragma once

#include "engine/column/batch.hpp"
#include "sim/record/record.hpp"

namespace firedrill::lab {

// The record as the one row that `expect` lines are evaluated over. It has the fields of the record's JSON,
// each `*_ms` also as an interval without the suffix, and shortcuts into the last run.
Table record_table(const sim::Record& record);

}  // namespace firedrill::lab
