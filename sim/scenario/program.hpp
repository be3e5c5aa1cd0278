#pragma once

#include <filesystem>

#include "sim/driver/driver.hpp"

namespace firedrill::sim {

// SQL if the name ends in .sql, else Python. Tracebacks name it as `file` does.
Program read_program(const std::filesystem::path& file);

}  // namespace firedrill::sim
