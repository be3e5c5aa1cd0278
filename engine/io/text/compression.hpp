#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "engine/io/file_system.hpp"

// Text files, which their names say to be compressed or not.
namespace firedrill {

bool is_compressed(std::string_view path);

// Fills the front of a buffer and tells how much; 0 at the end.
using ByteSource = std::function<std::size_t(std::span<char> buffer)>;
// A compressed file is read from its start.
ByteSource open_bytes(const FileContent& content, std::string_view path, std::int64_t start = 0);

// ".gz" for "gzip", and nothing for "none". Throws for a codec that is unknown.
std::string_view codec_extension(std::string_view codec);
std::unique_ptr<StagedFile> compressing(std::unique_ptr<StagedFile> file, std::string_view extension);

}  // namespace firedrill
