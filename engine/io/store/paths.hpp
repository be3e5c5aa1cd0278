#pragma once

#include <string>
#include <string_view>

// Hadoop's paths: "scheme://authority/a/b" or "scheme:/a/b".
namespace firedrill {

struct PathParts {
  std::string_view scheme;  // Empty if there is none.
  std::string_view authority;
  std::string_view path;
};
PathParts split_path(std::string_view path);
// Resolves "." and "..", and drops doubled and closing slashes.
std::string join_path(const PathParts& parts);

bool is_root(std::string_view qualified);
std::string parent_path(std::string_view qualified);  // Of a root, the root.
std::string child_path(std::string_view directory, std::string_view name);
std::string_view file_name(std::string_view path);
bool is_within(std::string_view path, std::string_view directory);  // Also if they are the same.

// As input_file_name() and errors show a file: "file:///a%20b/c".
std::string path_as_uri(std::string_view qualified);

}  // namespace firedrill
