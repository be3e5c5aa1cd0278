#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Numbers as people read them, in findings and in reports.
namespace firedrill::sim {

std::string duration_text(std::int64_t ms);                      // "12 ms", "8.1 s", "14m 05s", "1h 40m"
std::string size_text(std::int64_t bytes);                       // "300.2 MiB"
std::string count_text(std::int64_t count);                      // "2,000,000"
std::string counted(std::int64_t count, std::string_view noun);  // "1 task", "1,200 tasks"

}  // namespace firedrill::sim
