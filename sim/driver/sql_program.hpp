#pragma once

#include "sim/driver/driver.hpp"

namespace firedrill::sim {

// Runs a script's statements in order, without Python, and prints the whole result of each that has one.
ProgramEnd run_sql_program(const Program& program, DriverHost& host);

}  // namespace firedrill::sim
