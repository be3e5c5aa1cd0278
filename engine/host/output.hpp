#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/host/cleanup.hpp"

// Files of the host are written whole or not at all, be the disk full or the process interrupted.
// Everything here throws std::filesystem::filesystem_error.
namespace firedrill::host {

// A new hidden file or folder. It goes with this object, or on a signal, unless it is kept.
class Temporary {
 public:
  enum class Kind { File, Folder, PrivateFolder };

  Temporary(Kind kind, const std::filesystem::path& inside);
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  void append(std::string_view bytes) const;
  void keep_as(const std::filesystem::path& target);  // On the same device.

 private:
  void remove() const;

  std::filesystem::path path_;
  std::optional<Cleanup> cleanup_;  // None once it is kept.
};

// Creates or replaces the file, through any link, and keeps its permissions. A device or a pipe gets the
// bytes.
void write_file(const std::filesystem::path& file, std::string_view bytes);

// As create_directories, which could bring back a temporary folder that a clean-up has just removed.
void make_folders(const std::filesystem::path& folder);

// Files that are to appear in a folder together. If they never do, the folders made for them go too.
class StagedFolder {
 public:
  explicit StagedFolder(std::filesystem::path target);
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;
  ~StagedFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return hidden_->path(); }  // Write them here.
  void publish();  // Replaces files of the same names.

 private:
  void remove_empty_folders() const;

  std::filesystem::path target_;
  std::vector<std::filesystem::path> made_;  // The innermost first.
  Cleanup cleanup_{[this] { remove_empty_folders(); }};
  std::optional<Temporary> hidden_;
};

// The path without the names of temporaries, which mean nothing to a user.
std::filesystem::path as_published(const std::filesystem::path& path);

// "out/report.html: No space left on device"
std::string describe(const std::filesystem::filesystem_error& error);

}  // namespace firedrill::host
