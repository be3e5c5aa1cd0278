#pragma once

#include <filesystem>
#include <string_view>

#include "engine/host/output.hpp"
#include "sim/record/record.hpp"

namespace firedrill::cli {

// Both write the bytes as they are, at once.
void print(std::string_view text);
void print_error(std::string_view text);

using host::write_file;

void refuse_replacing_source(const std::filesystem::path& file);  // Throws InputError.

// Does nothing if `file` is empty.
void write_event_log(const std::filesystem::path& file, const sim::Record& record);

}  // namespace firedrill::cli
