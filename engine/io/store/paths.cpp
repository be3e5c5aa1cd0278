#include "engine/io/store/paths.hpp"

#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"

namespace firedrill {

PathParts split_path(std::string_view path) {
  PathParts parts;
  const std::size_t colon = path.find(":/");
  if (colon != std::string_view::npos && colon > 0 && colon < path.find('/')) {
    parts.scheme = path.substr(0, colon);
    path.remove_prefix(colon + 1);
    if (path.starts_with("//")) {
      const std::size_t end = std::min(path.find('/', 2), path.size());
      parts.authority = path.substr(2, end - 2);
      path.remove_prefix(end);
    }
  }
  parts.path = path;
  return parts;
}

std::string join_path(const PathParts& parts) {
  std::vector<std::string> names;
  for (std::string& name : split(parts.path, '/')) {
    if (name == "..") {
      if (!names.empty()) names.pop_back();
    } else if (!name.empty() && name != ".") {
      names.push_back(std::move(name));
    }
  }
  const std::string scheme = to_lower(parts.scheme);
  if (parts.authority.empty()) return fmt::format("{}:/{}", scheme, fmt::join(names, "/"));
  return fmt::format("{}://{}{}{}", scheme, parts.authority, names.empty() ? "" : "/", fmt::join(names, "/"));
}

bool is_root(std::string_view qualified) { return split_path(qualified).path.size() <= 1; }

std::string parent_path(std::string_view qualified) {
  if (is_root(qualified)) return std::string(qualified);
  const std::size_t slash = qualified.rfind('/');
  const bool keeps_slash = slash == qualified.find(':') + 1;
  return std::string(qualified.substr(0, keeps_slash ? slash + 1 : slash));
}

std::string child_path(std::string_view directory, std::string_view name) {
  return fmt::format("{}{}{}", directory, directory.ends_with('/') ? "" : "/", name);
}

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool is_within(std::string_view path, std::string_view directory) {
  return path.starts_with(directory) &&
         (path.size() == directory.size() || directory.ends_with('/') || path[directory.size()] == '/');
}

std::string path_as_uri(std::string_view qualified) {
  const PathParts parts = split_path(qualified);
  const bool slashes = parts.scheme == "file" || !parts.authority.empty();
  std::string uri = fmt::format("{}:{}{}", parts.scheme, slashes ? "//" : "", parts.authority);
  constexpr std::string_view kEscaped = " \"#%<>?[\\]^`{|}\x7f";
  for (const char letter : parts.path) {
    if (static_cast<unsigned char>(letter) < ' ' || kEscaped.contains(letter)) {
      uri += fmt::format("%{:02X}", static_cast<int>(letter));
    } else {
      uri += letter;
    }
  }
  return uri;
}

}  // namespace firedrill
