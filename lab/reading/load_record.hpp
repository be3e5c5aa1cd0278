#pragma once

#include <filesystem>

#include "sim/record/record.hpp"

namespace firedrill::lab {

// Reads the JSON of `run --json`, a Spark event log (plain, gzip, zstd or lz4; whole or cut off), a rolling
// log's folder, or a folder of logs. Each application becomes a run with one task, `main`. The findings are
// left to diagnose(). Throws InputError.
sim::Record load_record(const std::filesystem::path& path);

}  // namespace firedrill::lab
