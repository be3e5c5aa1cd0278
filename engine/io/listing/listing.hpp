#pragma once

#include <string>
#include <vector>

#include "engine/io/file_table.hpp"

namespace firedrill {

struct Listing {
  std::vector<std::string> roots;  // The paths that were asked for, with patterns expanded.
  // The data files at any depth below each root, or the root itself if it is a file.
  std::vector<std::vector<FileStatus>> files_by_root;
};

// Throws PATH_NOT_FOUND. Where there are many folders to list it runs a job, as Spark does.
Listing list_files(const ReadRequest& request, Runtime& runtime);

}  // namespace firedrill
