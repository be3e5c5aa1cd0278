#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "lab/stored_data.hpp"
#include "sim/record/record.hpp"

// A snapshot is a short text of what each variant of a scenario did, meant to be read in a diff. A line is
// "KEY: FIELD VALUE, ...", or text after "> " or "| ", and belongs to the last line that is indented less.
namespace firedrill::lab {

std::filesystem::path snapshot_file_of(const std::filesystem::path& scenario);

// One simulation's section, with its heading. The variant is empty for the scenario itself.
std::string snapshot_section(std::string_view variant, const sim::Record& record,
                             const std::map<std::string, Fingerprint>& written);

// A snapshot file's sections, by variant.
std::map<std::string, std::string> snapshot_sections(std::string_view text);

// Names the first stage and metric that differ, then shows the first changed lines. Empty if none differs.
std::string snapshot_changes(std::string_view stored, std::string_view actual);

}  // namespace firedrill::lab
