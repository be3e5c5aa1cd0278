#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/io/file_system.hpp"

// Hadoop's patterns: `*`, `?`, `[a-c]`, `[^a]`, `{a,b}` and `\` to escape.
namespace firedrill {

bool is_glob(std::string_view path);
bool matches_glob(std::string_view name, const std::string& pattern);
std::vector<FileStatus> expand_glob(const std::string& qualified, const FileSystem& files);  // By path.

}  // namespace firedrill
