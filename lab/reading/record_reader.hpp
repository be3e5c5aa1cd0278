#pragma once

#include "lab/reading/json_value.hpp"
#include "lab/reading/line_reader.hpp"
#include "sim/record/record.hpp"

// The inverse of sim/record/json.cpp.
namespace firedrill::lab {

// From the line that was just read to the end of the file. Throws InputError.
sim::Record read_record(LineReader& lines, std::string_view first_line);

// These throw JsonProblem.
sim::ApplicationRecord read_application(const JsonValue& attempt);
std::map<std::string, std::string> read_pairs(const JsonValue& pairs);

}  // namespace firedrill::lab
