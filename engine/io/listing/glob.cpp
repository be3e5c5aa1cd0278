#include "engine/io/listing/glob.hpp"

#include <set>

#include <fmt/format.h>
#include <fnmatch.h>

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/io/store/paths.hpp"

namespace firedrill {
namespace {

constexpr std::size_t kMaxGlobAlternatives = 100'000;

// The pattern once for each alternative of its first group. Empty if it has no group.
std::vector<std::string> expand_first_group(const std::string& pattern) {
  std::vector<std::size_t> marks;  // The group's opening brace, commas and closing brace.
  int depth = 0;
  for (std::size_t at = 0; at < pattern.size() && (depth > 0 || marks.empty()); ++at) {
    const char letter = pattern[at];
    if (letter == '\\') ++at;
    if ((letter == '{' && ++depth == 1) || (letter == ',' && depth == 1) ||
        (letter == '}' && depth > 0 && --depth == 0)) {
      marks.push_back(at);
    }
  }
  if (depth > 0)
    fail(ErrorClass::Spark, "", fmt::format("Illegal file pattern: Unclosed group in {}", pattern));
  std::vector<std::string> expanded;
  for (std::size_t next = 1; next < marks.size(); ++next) {
    const std::size_t begin = marks[next - 1] + 1;
    expanded.push_back(pattern.substr(0, marks.front()) + pattern.substr(begin, marks[next] - begin) +
                       pattern.substr(marks.back() + 1));
  }
  return expanded;
}

std::vector<std::string> expand_groups(const std::string& pattern) {
  std::vector<std::string> plain;
  for (std::vector<std::string> pending{pattern}; !pending.empty();) {
    std::string next = std::move(pending.back());
    pending.pop_back();
    const std::vector<std::string> expanded = expand_first_group(next);
    if (expanded.empty()) plain.push_back(std::move(next));
    pending.append_range(expanded);
    if (plain.size() + pending.size() > kMaxGlobAlternatives) {
      not_supported(fmt::format("a path pattern with more than {} alternatives", kMaxGlobAlternatives));
    }
  }
  return plain;
}

bool matches_wildcards(std::string_view name, const std::string& pattern) {
  return ::fnmatch(pattern.c_str(), std::string(name).c_str(), 0) == 0;
}

std::vector<std::string> expand_wildcards(const std::string& pattern, const FileSystem& files) {
  const PathParts parts = split_path(pattern);
  std::vector<std::string> paths{join_path({parts.scheme, parts.authority, ""})};
  for (const std::string& name : split(parts.path, '/')) {
    if (name.empty()) continue;
    std::vector<std::string> deeper;
    for (const std::string& directory : paths) {
      if (!is_glob(name)) {
        deeper.push_back(child_path(directory, name));
        continue;
      }
      for (FileStatus& entry : files.list(directory)) {
        if (matches_wildcards(file_name(entry.path), name)) deeper.push_back(std::move(entry.path));
      }
    }
    paths = std::move(deeper);
  }
  return paths;
}

}  // namespace

bool is_glob(std::string_view path) { return path.find_first_of("{}[]*?\\") != std::string_view::npos; }

bool matches_glob(std::string_view name, const std::string& pattern) {
  return std::ranges::any_of(expand_groups(pattern),
                             [&](const std::string& plain) { return matches_wildcards(name, plain); });
}

std::vector<FileStatus> expand_glob(const std::string& qualified, const FileSystem& files) {
  std::set<std::string> paths;
  for (const std::string& plain : expand_groups(qualified))
    paths.insert_range(expand_wildcards(plain, files));
  std::vector<FileStatus> found;
  for (const std::string& path : paths) {
    if (std::optional<FileStatus> status = files.status(path)) found.push_back(*std::move(status));
  }
  return found;
}

}  // namespace firedrill
