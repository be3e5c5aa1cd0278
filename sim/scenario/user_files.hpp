#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sim/scenario/input_error.hpp"

// The only ways in which a scenario reaches the host's files. All of them only read.
namespace firedrill::sim {

// A scenario or a program: UTF-8 of at most 1 MiB, returned without BOM and with LF line ends.
std::string read_user_text(const std::filesystem::path& file);

// Keeps the paths that a scenario names inside its own folder and those that the user allowed.
class Confinement {
 public:
  explicit Confinement(const std::vector<std::filesystem::path>& allowed = {});

  void allow_folder_of(const Place& place);

  // The existing file or folder that `path`, written at `place`, names.
  [[nodiscard]] std::filesystem::path resolve(const std::string& path, const Place& place) const;
  // The same, but none if there is no such file inside.
  [[nodiscard]] std::optional<std::filesystem::path> find_file(const std::string& path,
                                                               const Place& place) const;
  // The files at or below a resolved path, by name. A link among them must stay inside too.
  [[nodiscard]] std::vector<std::filesystem::path> files_below(const std::filesystem::path& root,
                                                               const Place& place) const;

 private:
  void check(const std::filesystem::path& path, const Place& place) const;

  std::vector<std::filesystem::path> allowed_;
};

}  // namespace firedrill::sim
