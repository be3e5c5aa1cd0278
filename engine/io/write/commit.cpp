#include "engine/io/write/commit.hpp"

#include <set>

#include <fmt/format.h>

#include "engine/host/cleanup.hpp"
#include "engine/io/store/paths.hpp"

namespace firedrill {
namespace {

std::string draw_job_uuid(RandomStream& random) {
  const std::uint64_t high = random.next();
  const std::uint64_t low = random.next();
  return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", high >> 32U, (high >> 16U) & 0xffffU,
                     high & 0xfffU, (low >> 50U) | 0x8000U, low & 0xffff'ffff'ffffU);
}

NamedFiles name_files(const WriteLayout& layout, std::span<const std::shared_ptr<const WrittenFiles>> tasks,
                      const std::string& uuid) {
  const char separator = layout.partition_columns.empty() ? '-' : '.';
  NamedFiles named;
  for (const auto& task : tasks) {
    for (const WrittenFiles::File& file : task->files) {
      const std::string name = fmt::format("part-{:05}-{}{}c{:03}{}", task->partition, uuid, separator,
                                           file.number, layout.output.extension);
      named.emplace_back(child_path(file.directory, name), file.content);
    }
  }
  return named;
}

// Names follow the seed, so an earlier run of the same program has used the first ones.
NamedFiles name_files_afresh(const WriteLayout& layout,
                             std::span<const std::shared_ptr<const WrittenFiles>> tasks, Runtime& runtime) {
  RandomStream random(runtime.seeds.next());
  while (true) {
    NamedFiles named = name_files(layout, tasks, draw_job_uuid(random));
    if (std::ranges::none_of(named,
                             [&](const auto& file) { return runtime.files->version(file.first) != 0; })) {
      return named;
    }
  }
}

// What is in `directory` now, but for the new files and the folders that they need.
void find_stale(const FileSystem& files, const std::string& directory, const std::set<std::string>& fresh,
                std::vector<std::string>& stale) {
  for (FileStatus& entry : files.list(directory)) {
    if (fresh.contains(entry.path)) continue;
    const auto next = fresh.lower_bound(child_path(entry.path, ""));
    if (next != fresh.end() && is_within(*next, entry.path)) {
      find_stale(files, entry.path, fresh, stale);
    } else {
      stale.push_back(std::move(entry.path));
    }
  }
}

}  // namespace

NamedFiles name_written_files(const WriteLayout& layout,
                              std::span<const std::shared_ptr<const WrittenFiles>> tasks, Runtime& runtime) {
  std::int64_t count = 0;
  for (const auto& task : tasks) count += std::ssize(task->files);
  runtime.jobs.spend(work::CommitFiles{count});
  return name_files_afresh(layout, tasks, runtime);
}

void commit_files(const WriteLayout& layout, Replace replace, NamedFiles named, FileSystem& files) {
  if (replace != Replace::WrittenPartitions) {
    named.emplace_back(child_path(layout.root, "_SUCCESS"), FileContent::of_bytes(""));
  }
  std::set<std::string> fresh;
  std::set<std::string> replaced;
  for (const auto& [path, content] : named) {
    fresh.insert(path);
    if (replace != Replace::Nothing)
      replaced.insert(replace == Replace::Everything ? layout.root : parent_path(path));
  }
  std::vector<std::string> stale;
  for (const std::string& directory : replaced) find_stale(files, directory, fresh, stale);

  const host::Uninterrupted whole;
  if (const std::optional<FileStatus> root = files.status(layout.root); root && !root->is_directory) {
    if (replace != Replace::Everything) {
      fail(ErrorClass::Spark, "",
           fmt::format("java.io.IOException: {} is a file, not a directory", layout.root));
    }
    files.remove(layout.root);
  }
  files.publish(named, stale);
}

}  // namespace firedrill
