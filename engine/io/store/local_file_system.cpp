#include <filesystem>

#include <arrow/buffer.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include "engine/base/random.hpp"
#include "engine/io/arrow_result.hpp"
#include "engine/io/file_system.hpp"
#include "engine/io/store/host_file.hpp"
#include "engine/io/store/paths.hpp"

namespace firedrill {
namespace {

std::string host_path(const std::string& qualified) { return std::string(split_path(qualified).path); }

std::optional<struct stat> host_status(const std::string& qualified) {
  struct stat status{};
  if (::stat(host_path(qualified).c_str(), &status) != 0) return std::nullopt;
  return status;
}

std::int64_t modified_nanos(const struct stat& status) {
  return status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec;
}

std::int64_t version_of(const struct stat& status) {
  return static_cast<std::int64_t>(mix_bits(mix_bits(status.st_ino) + modified_nanos(status)) +
                                   status.st_size) |
         1;
}

// A hidden file on the device of its destination, so that putting it is one rename.
class StagedOnDisk final : public StagedFile {
 public:
  explicit StagedOnDisk(const std::string& directory) : file_(std::make_shared<HostFile>(directory)) {}

  void append(std::string_view bytes) override {
    constexpr std::size_t kBufferSize = 1U << 20U;
    pending_ += bytes;
    if (pending_.size() >= kBufferSize) flush();
  }
  FileContent finish() override {
    flush();
    return {.bytes = file_};
  }

 private:
  void flush() {
    file_->append(pending_);
    pending_.clear();
  }

  std::shared_ptr<HostFile> file_;
  std::string pending_;
};

class LocalFileSystem final : public FileSystem {
 public:
  [[nodiscard]] std::string qualify(const std::string& path) const override {
    if (path.empty()) fail(ErrorClass::IllegalArgument, "", "Can not create a Path from an empty string");
    const PathParts parts = split_path(path);
    if (!parts.scheme.empty() && parts.scheme != "file") {
      fail(ErrorClass::Spark, "",
           fmt::format("org.apache.hadoop.fs.UnsupportedFileSystemException: No FileSystem for scheme \"{}\"",
                       parts.scheme));
    }
    if (!parts.authority.empty() && parts.authority != "localhost") {
      fail(ErrorClass::IllegalArgument, "", fmt::format("Wrong FS: {}, expected: file:///", path));
    }
    return join_path({.scheme = "file", .path = (working_directory_ / parts.path).native()});
  }

  [[nodiscard]] std::optional<FileStatus> status(const std::string& path) const override {
    const std::optional<struct stat> found = host_status(path);
    if (!found) return std::nullopt;
    return FileStatus{.path = path,
                      .length = Bytes{S_ISREG(found->st_mode) ? found->st_size : 0},
                      .is_directory = S_ISDIR(found->st_mode),
                      .modified_micros = modified_nanos(*found) / 1000};
  }

  [[nodiscard]] std::vector<FileStatus> list(const std::string& directory) const override {
    std::vector<FileStatus> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(host_path(directory), error), end; !error && entry != end;
         entry.increment(error)) {
      if (auto found = status(child_path(directory, entry->path().filename().native()))) {
        entries.push_back(*std::move(found));
      }
    }
    if (error && error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory) {
      fail_on_host("list", host_path(directory), error.value());
    }
    std::ranges::sort(entries, {}, &FileStatus::path);
    return entries;
  }

  [[nodiscard]] std::optional<FileContent> open(const std::string& path) const override {
    const std::optional<struct stat> found = host_status(path);
    if (!found || !S_ISREG(found->st_mode)) return std::nullopt;
    return FileContent{.bytes = std::make_shared<HostFile>(host_path(path), found->st_size),
                       .version = version_of(*found)};
  }

  [[nodiscard]] std::int64_t version(const std::string& path) const override {
    const std::optional<FileContent> content = open(path);
    return content ? content->version : 0;
  }

  [[nodiscard]] bool holds_virtual_files() const override { return false; }

  [[nodiscard]] std::unique_ptr<StagedFile> stage(const std::string& path) const override {
    std::string directory = parent_path(path);
    while (!is_root(directory) && !status(directory).value_or(FileStatus{}).is_directory) {
      directory = parent_path(directory);
    }
    return std::make_unique<StagedOnDisk>(host_path(directory));
  }

  void put(const std::string& path, FileContent content) override {
    FD_CHECK(content.bytes != nullptr);
    const auto staged = std::dynamic_pointer_cast<HostFile>(content.bytes);
    if (staged == nullptr || !staged->is_temporary()) {
      const std::unique_ptr<StagedFile> copy = stage(path);
      copy->append(std::string_view(*or_throw(content.bytes->ReadAt(0, or_throw(content.bytes->GetSize())))));
      return put(path, copy->finish());
    }
    staged->keep_as(host_path(path));
  }

  void remove(const std::string& path) override {
    const host::Uninterrupted whole;
    std::error_code error;
    std::filesystem::remove_all(host_path(path), error);
    if (error) fail_on_host("delete", host_path(path), error.value());
  }

 private:
  std::filesystem::path working_directory_ = std::filesystem::current_path();
};

}  // namespace

std::shared_ptr<FileSystem> local_file_system() { return std::make_shared<LocalFileSystem>(); }

}  // namespace firedrill
