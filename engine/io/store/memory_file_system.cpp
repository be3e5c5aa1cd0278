#include "engine/io/store/memory_file_system.hpp"

#include <map>
#include <mutex>
#include <shared_mutex>

#include "engine/base/error.hpp"
#include "engine/io/store/paths.hpp"

namespace firedrill {
namespace {

class MemoryFileSystem final : public FileSystem {
 public:
  explicit MemoryFileSystem(std::function<std::int64_t()> now_micros) : now_micros_(std::move(now_micros)) {}

  [[nodiscard]] std::string qualify(const std::string& path) const override {
    PathParts parts = split_path(path);
    if (parts.scheme.empty()) parts.scheme = "dbfs";
    return join_path(parts);
  }

  [[nodiscard]] std::optional<FileStatus> status(const std::string& path) const override {
    const std::shared_lock lock(mutex_);
    if (const auto file = files_.find(path); file != files_.end()) return status_of(*file);
    const auto [first, end] = below(path);
    if (first == end) return std::nullopt;
    return FileStatus{.path = path, .is_directory = true};
  }

  [[nodiscard]] std::vector<FileStatus> list(const std::string& directory) const override {
    const std::shared_lock lock(mutex_);
    const std::size_t name_begin = child_path(directory, "").size();
    std::vector<FileStatus> entries;
    for (auto [file, end] = below(directory); file != end;) {
      const std::size_t slash = file->first.find('/', name_begin);
      if (slash == std::string::npos) {
        entries.push_back(status_of(*file++));
      } else {
        entries.push_back({.path = file->first.substr(0, slash), .is_directory = true});
        file = below(entries.back().path).second;
      }
    }
    std::ranges::sort(entries, {}, &FileStatus::path);
    return entries;
  }

  [[nodiscard]] std::optional<FileContent> open(const std::string& path) const override {
    const std::shared_lock lock(mutex_);
    const auto file = files_.find(path);
    return file == files_.end() ? std::nullopt : std::optional(file->second.content);
  }

  [[nodiscard]] std::int64_t version(const std::string& path) const override {
    const std::optional<FileContent> content = open(path);
    return content ? content->version : 0;
  }

  [[nodiscard]] bool holds_virtual_files() const override { return true; }

  void put(const std::string& path, FileContent content) override {
    const std::int64_t now = now_micros_ ? now_micros_() : 0;
    const Bytes length = content.length();
    const std::unique_lock lock(mutex_);
    content.version = ++last_version_;
    files_.insert_or_assign(path, StoredFile{std::move(content), length, now});
  }

  void remove(const std::string& path) override {
    const std::unique_lock lock(mutex_);
    files_.erase(path);
    const auto [first, end] = below(path);
    files_.erase(first, end);
  }

  [[nodiscard]] std::vector<FileStatus> all_files() const {
    const std::shared_lock lock(mutex_);
    std::vector<FileStatus> files;
    std::ranges::transform(files_, std::back_inserter(files), status_of);
    return files;
  }

 private:
  struct StoredFile {
    FileContent content;
    Bytes length;
    std::int64_t modified_micros;
  };
  using Files = std::map<std::string, StoredFile>;

  static FileStatus status_of(const Files::value_type& file) {
    return {.path = file.first, .length = file.second.length, .modified_micros = file.second.modified_micros};
  }

  [[nodiscard]] std::pair<Files::const_iterator, Files::const_iterator> below(
      const std::string& directory) const {
    std::string bound = child_path(directory, "");
    const auto first = files_.lower_bound(bound);
    ++bound.back();
    return {first, files_.lower_bound(bound)};
  }

  std::function<std::int64_t()> now_micros_;
  mutable std::shared_mutex mutex_;
  Files files_;
  std::int64_t last_version_ = 0;
};

}  // namespace

std::shared_ptr<FileSystem> memory_file_system(std::function<std::int64_t()> now_micros) {
  return std::make_shared<MemoryFileSystem>(std::move(now_micros));
}

std::vector<FileStatus> stored_files(const FileSystem& store) {
  return dynamic_cast<const MemoryFileSystem&>(store).all_files();
}

}  // namespace firedrill
