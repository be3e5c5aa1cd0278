#pragma once

#include <filesystem>
#include <string_view>

#include "sim/record/record.hpp"

namespace firedrill::cli {

// Both write the bytes as they are, at once.
void print(std::string_view text);
void print_error(std::string_view text);

// Replaces the file. Throws InputError if it cannot be written.
void write_file(const std::filesystem::path& file, std::string_view text);

void refuse_replacing_source(const std::filesystem::path& file);  // Throws InputError.

// Does nothing if `file` is empty.
void write_event_log(const std::filesystem::path& file, const sim::Record& record);

}  // namespace firedrill::cli
