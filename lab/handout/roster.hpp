#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace firedrill::lab {

struct Student {
  std::string id;
  std::string folder;  // One harmless name, which no other student has in any case of its letters.
};

// One id a line, or a spreadsheet's export. Each student once, in the file's order. Throws InputError.
std::vector<Student> read_roster(const std::filesystem::path& file);

}  // namespace firedrill::lab
