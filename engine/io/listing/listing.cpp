#include "engine/io/listing/listing.hpp"

#include <fmt/format.h>

#include "engine/io/driver_job.hpp"
#include "engine/io/listing/glob.hpp"
#include "engine/io/store/paths.hpp"
#include "engine/values/datetime_text.hpp"

namespace firedrill {
namespace {

bool is_hidden(const FileStatus& entry) {
  const std::string_view name = file_name(entry.path);
  return name.starts_with('.') || (name.starts_with('_') && !name.contains('=')) ||
         name.ends_with("._COPYING_");
}

std::vector<FileStatus> find_roots(const ReadRequest& request, const FileSystem& files) {
  std::vector<std::string> paths = request.paths;
  if (const auto path = OptionReader(request.options).find("path"); path && paths.empty())
    paths.push_back(*path);
  std::vector<FileStatus> roots;
  for (const std::string& path : paths) {
    const std::string qualified = files.qualify(path);
    if (!request.table.empty()) {
      roots.push_back(files.status(qualified).value_or(FileStatus{.path = qualified, .is_directory = true}));
      continue;
    }
    const std::vector<FileStatus> found = expand_glob(qualified, files);
    if (found.empty()) fail_analysis("PATH_NOT_FOUND", fmt::format("Path does not exist: {}.", qualified));
    roots.append_range(found);
  }
  return roots;
}

// Walks the tree, and charges each request to the driver or to the task of a listing job that would make it.
class Lister {
 public:
  explicit Lister(Runtime& runtime) : runtime_(runtime) {}

  std::vector<std::vector<FileStatus>> list_on_driver(const std::vector<FileStatus>& paths) {
    if (std::ssize(paths) > runtime_.conf.integer("spark.sql.sources.parallelPartitionDiscovery.threshold")) {
      return list_in_job(paths);
    }
    std::vector<std::vector<FileStatus>> found;
    for (const FileStatus& path : paths) {
      auto [files, directories] = list_one(path);
      ++on_driver.directories;
      on_driver.files += std::ssize(files) + std::ssize(directories);
      for (const std::vector<FileStatus>& deeper : list_on_driver(directories)) files.append_range(deeper);
      found.push_back(std::move(files));
    }
    return found;
  }

  work::ListFiles on_driver;

 private:
  struct Entries {
    std::vector<FileStatus> files;
    std::vector<FileStatus> directories;
  };

  [[nodiscard]] Entries list_one(const FileStatus& path) const {
    Entries entries;
    for (FileStatus& entry : path.is_directory ? runtime_.files->list(path.path) : std::vector{path}) {
      if (!is_hidden(entry))
        (entry.is_directory ? entries.directories : entries.files).push_back(std::move(entry));
    }
    return entries;
  }

  void list_in_task(const FileStatus& path, std::vector<FileStatus>& found, WorkProfile& profile) const {
    profile.steps.emplace_back(work::OpenFile{path.path});
    const auto [files, directories] = list_one(path);
    found.append_range(files);
    for (const FileStatus& directory : directories) list_in_task(directory, found, profile);
  }

  std::vector<std::vector<FileStatus>> list_in_job(const std::vector<FileStatus>& paths) {
    const std::size_t tasks = std::min<std::size_t>(
        paths.size(), runtime_.conf.integer("spark.sql.sources.parallelPartitionDiscovery.parallelism"));
    std::vector<std::vector<FileStatus>> found(paths.size());
    std::vector<WorkProfile> profiles(tasks);
    for (std::size_t at = 0; at < paths.size(); ++at) {
      list_in_task(paths[at], found[at], profiles[at * tasks / paths.size()]);
    }
    const auto replay = [profiles, files = runtime_.files](int task, WorkProfile& profile) {
      profile = profiles[task];
      for (work::Step& step : profile.steps) {
        auto& request = std::get<work::OpenFile>(step);
        request.version = files->version(request.path);
      }
      return Column();
    };
    run_driver_job(runtime_, "List files", static_cast<int>(tasks), replay,
                   fmt::format("Listing leaf files and directories for {} paths:<br/>{}, ...", paths.size(),
                               paths[0].path));
    return found;
  }

  Runtime& runtime_;
};

std::optional<std::int64_t> time_option(const OptionReader& options, std::string_view name,
                                        const Conf& conf) {
  const std::optional<std::string> text = options.find(name);
  if (!text) return std::nullopt;
  if (const auto micros = parse_timestamp(*text, TimeZone::of(options.text("timeZone", conf.time_zone())))) {
    return micros;
  }
  fail_analysis("_LEGACY_ERROR_TEMP_1001",
                fmt::format("The timestamp provided for the '{}' option is invalid. The expected format is "
                            "'YYYY-MM-DDTHH:mm:ss', but the provided timestamp: {}.",
                            name, *text));
}

void apply_file_filters(Listing& listing, const OptionReader& options, const Conf& conf) {
  const std::optional<std::string> pattern = options.find("pathGlobFilter");
  const std::optional<std::int64_t> before = time_option(options, "modifiedBefore", conf);
  const std::optional<std::int64_t> after = time_option(options, "modifiedAfter", conf);
  for (std::vector<FileStatus>& files : listing.files_by_root) {
    std::erase_if(files, [&](const FileStatus& file) {
      return (pattern && !matches_glob(file_name(file.path), *pattern)) ||
             (before && file.modified_micros >= *before) || (after && file.modified_micros <= *after);
    });
  }
}

}  // namespace

Listing list_files(const ReadRequest& request, Runtime& runtime) {
  const std::vector<FileStatus> roots = find_roots(request, *runtime.files);
  Lister lister(runtime);
  Listing listing{.files_by_root = lister.list_on_driver(roots)};
  runtime.jobs.spend(lister.on_driver);
  for (const FileStatus& root : roots) listing.roots.push_back(root.path);
  apply_file_filters(listing, OptionReader(request.options), runtime.conf);
  return listing;
}

}  // namespace firedrill
