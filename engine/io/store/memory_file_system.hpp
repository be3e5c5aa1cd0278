#pragma once

#include "engine/io/file_system.hpp"

namespace firedrill {

// Every file of a store that memory_file_system() made, under any scheme, by path.
std::vector<FileStatus> stored_files(const FileSystem& store);

}  // namespace firedrill
