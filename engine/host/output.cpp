#include "engine/host/output.hpp"

#include <cerrno>
#include <csignal>
#include <random>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

namespace firedrill::host {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTemporaryPrefix = ".firedrill-";

[[noreturn]] void fail_to_write(const fs::path& path, int error_number) {
  throw fs::filesystem_error("cannot write", path, std::error_code(error_number, std::generic_category()));
}

void open_and_write(const fs::path& path, int flags, std::string_view bytes) {
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
  if (file < 0) fail_to_write(path, errno);
  int error_number = 0;
  while (!bytes.empty() && error_number == 0) {
    const ssize_t count = write(file, bytes.data(), bytes.size());
    if (count >= 0) bytes.remove_prefix(count);
    if (count < 0 && errno != EINTR) error_number = errno;
  }
  if (close(file) != 0 && error_number == 0) error_number = errno;
  if (error_number == EPIPE) end_by_signal(SIGPIPE);
  if (error_number != 0) fail_to_write(path, error_number);
}

fs::path fresh_name() {
  std::random_device random;  // Processes may share the folder. The name reaches no result.
  return fmt::format("{}{:08x}{:08x}.tmp", kTemporaryPrefix, random(), random());
}

// Where the links lead, whether or not a file is there. None if they lead to a descriptor, as /dev/stdout
// does.
std::optional<fs::path> behind_links(fs::path file) {
  while (fs::is_symlink(file)) {
    const fs::path folder = fs::canonical(fs::absolute(file).parent_path());
    if (folder.native().starts_with("/proc/")) return std::nullopt;
    file = folder / fs::read_symlink(file);
  }
  return file;
}

void replace_file(const fs::path& file, std::string_view bytes) {
  const fs::file_status before = fs::status(file);  // Throws for a loop of links.
  const std::optional<fs::path> target = behind_links(file);
  if (!target || (fs::exists(before) && !fs::is_regular_file(before)))
    return open_and_write(file, O_APPEND, bytes);
  if (fs::exists(before) && access(file.c_str(), W_OK) != 0) fail_to_write(file, errno);
  Temporary fresh(Temporary::Kind::File, target->parent_path());
  if (fs::exists(before)) fs::permissions(fresh.path(), before.permissions());
  fresh.append(bytes);
  fresh.keep_as(*target);
}

}  // namespace

Temporary::Temporary(Kind kind, const fs::path& inside) : path_(inside / fresh_name()) {
  const Uninterrupted whole;
  if (kind == Kind::File) {
    open_and_write(path_, O_CREAT | O_EXCL, "");
  } else if (mkdir(path_.c_str(), kind == Kind::PrivateFolder ? 0700 : 0777) != 0) {
    fail_to_write(path_, errno);
  }
  cleanup_.emplace([this] { remove(); });
}

Temporary::~Temporary() {
  if (cleanup_) remove();
}

void Temporary::remove() const {
  constexpr int kTries = 100;  // Another thread may still be adding files.
  std::error_code error;
  for (int tries = 0; tries < kTries; ++tries) {
    fs::remove_all(path_, error);
    if (!error) return;
  }
}

void Temporary::append(std::string_view bytes) const { open_and_write(path_, O_APPEND, bytes); }

void Temporary::keep_as(const fs::path& target) {
  const Uninterrupted whole;
  if (rename(path_.c_str(), target.c_str()) != 0) fail_to_write(target, errno);
  cleanup_.reset();
}

void write_file(const fs::path& file, std::string_view bytes) {
  try {
    replace_file(file, bytes);
  } catch (const fs::filesystem_error& error) {
    fail_to_write(file, error.code().value());
  }
}

void make_folders(const fs::path& folder) {
  const Uninterrupted whole;
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail_to_write(folder, error.value());
}

StagedFolder::StagedFolder(fs::path target) : target_(std::move(target)) {
  const Uninterrupted whole;
  for (fs::path at = target_; !at.empty() && !fs::exists(at); at = at.parent_path()) made_.push_back(at);
  try {
    make_folders(target_);
    hidden_.emplace(Temporary::Kind::Folder, target_);
  } catch (const fs::filesystem_error&) {
    remove_empty_folders();
    throw;
  }
}

StagedFolder::~StagedFolder() {
  hidden_.reset();
  remove_empty_folders();
}

void StagedFolder::remove_empty_folders() const {
  for (const fs::path& folder : made_) rmdir(folder.c_str());
}

void StagedFolder::publish() {
  const Uninterrupted whole;
  for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(path()), {}))
    fs::rename(entry, target_ / entry.filename());
  made_.clear();
}

fs::path as_published(const fs::path& path) {
  fs::path shown;
  for (const fs::path& name : path) {
    if (!name.native().starts_with(kTemporaryPrefix)) shown /= name;
  }
  return shown;
}

std::string describe(const fs::filesystem_error& error) {
  const fs::path path = as_published(error.path2().empty() ? error.path1() : error.path2());
  if (path.empty()) return error.what();
  const bool is_write = std::string_view(error.what()).contains("cannot write");
  return fmt::format("{}: {}{}", path.string(), is_write ? "cannot write: " : "", error.code().message());
}

}  // namespace firedrill::host
