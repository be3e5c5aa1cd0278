#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sim/record/record.hpp"

// A snapshot is a short text of what each variant of a scenario did, meant to be read in a diff.
namespace firedrill::lab {

std::filesystem::path snapshot_file_of(const std::filesystem::path& scenario);

// One run's section, with its heading. The variant is empty for the scenario itself.
std::string snapshot_section(std::string_view variant, const sim::Record& record);

// A snapshot file's sections, by variant.
std::map<std::string, std::string> snapshot_sections(std::string_view text);

// The lines that only `stored` has, after "- ", and those that only `actual` has, after "+ ".
std::vector<std::string> snapshot_changes(std::string_view stored, std::string_view actual);

}  // namespace firedrill::lab
