#include "sim/scenario/user_files.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/format.h>
#include <simdjson.h>

namespace firedrill::sim {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxOwnFiles = 10'000;

// Programs may be generated, notebooks hold their output, and a snapshot has a section for each variant.
std::size_t most_mebibytes(const fs::path& file) {
  constexpr std::array kLarger{".py", ".sql", ".ipynb", ".snap"};
  return std::ranges::contains(kLarger, file.extension().string()) ? 16 : 1;
}

void check_encoding(std::string_view text, const fs::path& file) {
  for (Place place = Place::start_of(file); !text.empty(); ++place.line) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (line.contains('\0') || !simdjson::validate_utf8(line)) {
      reject(place, "this line is not UTF-8 text; save the file as UTF-8");
    }
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
}

bool lies_inside(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

}  // namespace

std::string read_user_text(const fs::path& file) {
  std::error_code ignored;
  std::ifstream stream(file, std::ios::binary);
  if (!stream || fs::is_directory(file, ignored)) {
    throw InputError(fmt::format("{}: {}", file.string(),
                                 fs::exists(file, ignored) ? "cannot be read as a file" : "no such file"));
  }
  const std::size_t limit = most_mebibytes(file);
  std::string text;
  for (std::array<char, 16384> block{}; stream.read(block.data(), block.size()).gcount() > 0;) {
    text.append(block.data(), stream.gcount());
    if (text.size() > limit << 20U)
      reject(Place::start_of(file), fmt::format("the file is over the limit of {} MiB", limit));
  }

  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string plain;
  for (std::size_t at = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0; at < text.size();
       ++at) {
    if (text[at] != '\r' || text[at + 1] != '\n') plain += text[at] == '\r' ? '\n' : text[at];
  }
  check_encoding(plain, file);
  return plain;
}

Confinement::Confinement(const std::vector<fs::path>& allowed) {
  for (const fs::path& folder : allowed) {
    std::error_code error;
    allowed_.push_back(fs::canonical(folder, error));
    if (error) throw InputError(fmt::format("--allow-path {}: no such folder", folder.string()));
  }
}

void Confinement::check(const fs::path& path, const Place& place) const {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  if (error) reject(place, fmt::format("cannot follow {}: {}", in_quotes(path.string()), error.message()));
  const auto holds = [&](const fs::path& folder) { return lies_inside(real, folder); };
  if (holds(fs::canonical(fs::absolute(*place.file).parent_path())) || std::ranges::any_of(allowed_, holds)) {
    return;
  }
  reject(place,
         fmt::format("{} leads outside the scenario's folder; move it inside, or pass --allow-path DIR",
                     in_quotes(path.string())));
}

fs::path Confinement::resolve(const std::string& path, const Place& place) const {
  const fs::path joined = place.file->parent_path() / path;
  check(joined, place);
  std::error_code ignored;
  if (!fs::is_regular_file(joined, ignored) && !fs::is_directory(joined, ignored)) {
    reject(place, fmt::format("there is no file or folder {}; {}", in_quotes(path),
                              path.contains('\\') ? "write / between folders"
                                                  : "paths start at the scenario's own folder"));
  }
  return joined;
}

std::optional<fs::path> Confinement::find_file(const std::string& path, const Place& place) const {
  try {
    fs::path file = resolve(path, place);
    if (fs::is_regular_file(file)) return file;
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void Confinement::allow_folder_of(const Place& place) {
  allowed_.push_back(fs::canonical(fs::absolute(*place.file).parent_path()));
}

std::vector<fs::path> Confinement::files_below(const fs::path& root, const Place& place) const {
  if (!fs::is_directory(root)) return {root};
  std::vector<fs::path> files;
  std::size_t seen = 0;  // Also ends a walk round a loop of links.
  try {
    for (const auto& entry :
         fs::recursive_directory_iterator(root, fs::directory_options::follow_directory_symlink)) {
      if (entry.is_symlink()) check(entry.path(), place);
      if (entry.is_regular_file()) files.push_back(entry.path());
      if (++seen > kMaxOwnFiles) {
        reject(place, fmt::format("the folder is over the limit of {} files; use a sample", kMaxOwnFiles));
      }
    }
  } catch (const fs::filesystem_error& error) {
    reject(place, fmt::format("cannot list {}: {}", in_quotes(root.string()), error.code().message()));
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace firedrill::sim
