#include "engine/tables/table_store.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <xxhash.h>

#include "engine/base/text.hpp"
#include "engine/io/listing/partitions.hpp"
#include "engine/values/datetime_text.hpp"

namespace firedrill::tables {
namespace {

Snapshot replay(const FileSystem& files, const std::string& root,
                const std::function<bool(const Snapshot&, const LogEntry&)>& wanted) {
  Snapshot snapshot{.root = root};
  while (const std::optional<LogEntry> entry = read_entry(files, root, snapshot.version + 1)) {
    if (!wanted(snapshot, *entry)) break;
    snapshot.apply(*entry);
  }
  return snapshot;
}

TableVersion version_of(const FileSystem& files, const Snapshot& snapshot) {
  return {snapshot.version,
          snapshot.version < 0 ? 0 : files.version(entry_path(snapshot.root, snapshot.version))};
}

// A frame's column may have gained fields since, but it must still be there.
void check_still_readable(const FileTable& old, const FileTable& now) {
  const Schema columns = now.schema();
  const bool kept = std::ranges::all_of(old.schema(), [&](const Field& field) {
    const auto same = std::ranges::find(columns, field.name, &Field::name);
    return same != columns.end() && same->type == field.type;
  });
  if (kept && old.partition_schema == now.partition_schema) return;
  fail_analysis(
      "DELTA_SCHEMA_CHANGE_SINCE_ANALYSIS",
      fmt::format("The schema of the table at {} has changed in an incompatible way since this DataFrame was "
                  "made. Define the DataFrame again.",
                  old.roots.front()));
}

}  // namespace

void not_a_lasting_table(const std::string& name) {
  fail_analysis("DELTA_MISSING_DELTA_TABLE", fmt::format("{} is not a Delta table.", backquoted(name)));
}

Snapshot latest_snapshot(const FileSystem& files, const std::string& root) {
  return replay(files, root, [](const Snapshot&, const LogEntry&) { return true; });
}

bool TableStore::exists(const std::string& root) const {
  return has_log(*runtime_.files, root) || (is_given(root) && runtime_.files->status(root));
}

Snapshot TableStore::latest(const std::string& root) const {
  refuse_real_delta(*runtime_.files, root);
  return latest_snapshot(*runtime_.files, root);
}

Snapshot TableStore::earlier(const std::string& root, const OptionReader& options) const {
  const Snapshot newest = latest(root);
  if (newest.version < 0 || newest.shape.takes_arrivals)
    not_supported("time travel in a scenario's own data");
  if (const auto text = options.find("timestampAsOf")) {
    const auto moment = parse_timestamp(*text, TimeZone::of(runtime_.conf.time_zone()));
    if (!moment)
      fail_analysis("DELTA_TIMESTAMP_INVALID", fmt::format("The timestamp {} cannot be read.", *text));
    Snapshot then = replay(*runtime_.files, root, [&](const Snapshot&, const LogEntry& entry) {
      return entry.at_micros <= *moment;
    });
    if (then.version >= 0) return then;
    fail_analysis("DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION",
                  fmt::format("The table has no version as early as {}.", *text));
  }
  const std::int64_t version = options.integer("versionAsOf", 0);
  if (version < 0 || version > newest.version) {
    fail_analysis("DELTA_VERSION_NOT_FOUND",
                  fmt::format("Cannot time travel Delta table to version {}. Available versions: [0, {}].",
                              version, newest.version));
  }
  return replay(*runtime_.files, root,
                [&](const Snapshot& so_far, const LogEntry&) { return so_far.version < version; });
}

std::shared_ptr<const FileTable> TableStore::open(const std::string& root, const std::string& name,
                                                  const Options& options) const {
  const OptionReader reader(options);
  for (const char* option : {"readChangeFeed", "startingVersion", "startingTimestamp"}) reader.refuse(option);
  const bool travels = reader.find("versionAsOf", "timestampAsOf").has_value();
  const Snapshot snapshot = travels ? earlier(root, reader) : latest(root);
  if (snapshot.version < 0 && !exists(root)) {
    if (!runtime_.files->status(root))
      fail_analysis("PATH_NOT_FOUND", fmt::format("Path does not exist: {}.", root));
    not_a_lasting_table(root);
  }
  if (snapshot.version >= 0)
    runtime_.jobs.spend(work::ListFiles{.directories = 1, .files = snapshot.version + 1});
  const std::shared_ptr<const FileTable> listing = files_of(snapshot, name);
  if (!travels) return listing;
  const auto all = std::views::iota(std::size_t{0}, listing->files.size()) | std::ranges::to<std::vector>();
  return pinned_files(*listing, all);
}

std::shared_ptr<const FileTable> TableStore::files_of(const Snapshot& snapshot,
                                                      const std::string& name) const {
  ReadRequest request{.paths = {snapshot.root}, .table = name.empty() ? snapshot.root : name};
  std::shared_ptr<FileTable> table;
  if (snapshot.version < 0 && exists(snapshot.root)) {
    table = std::make_shared<FileTable>(*open_table(request, runtime_));
  } else {
    request.schema = DataType::struct_of(snapshot.shape.schema).as_nullable().fields();
    request.partition_columns = snapshot.shape.partition_by;
    Listing listing{{snapshot.root}, {snapshot.files | std::views::values | std::ranges::to<std::vector>()}};
    if (snapshot.shape.takes_arrivals) {
      listing = list_files(request, runtime_);
      std::erase_if(listing.files_by_root.front(),
                    [&](const FileStatus& file) { return snapshot.removed.contains(file.path); });
    }
    PartitionedFiles found = discover_partitions(listing, request, *runtime_.files, runtime_.conf);
    table = std::make_shared<FileTable>(FileTable{.format = "parquet",
                                                  .roots = {snapshot.root},
                                                  .data_schema = *request.schema,
                                                  .partition_schema = std::move(found.schema),
                                                  .files = std::move(found.files),
                                                  .partition_values = std::move(found.values)});
  }
  table->name = name;
  table->version = version_of(*runtime_.files, snapshot);
  return table;
}

bool TableStore::is_current(const FileTable& listing) const {
  const auto stamp = [&](std::int64_t number) {
    return runtime_.files->version(entry_path(listing.roots.front(), number));
  };
  const TableVersion& seen = listing.version.value();
  return (seen.number < 0 || stamp(seen.number) == seen.stamp) && stamp(seen.number + 1) == 0;
}

std::shared_ptr<const FileTable> TableStore::renewed(const std::shared_ptr<const FileTable>& listing) const {
  const std::string& root = listing->roots.front();
  if (is_current(*listing) || !has_log(*runtime_.files, root)) return listing;
  const auto now = std::make_shared<FileTable>(*open(root, listing->name));
  check_still_readable(*listing, *now);
  now->data_schema = listing->data_schema;
  return now;
}

std::shared_ptr<FileTable> pinned_files(const FileTable& table, std::span<const std::size_t> files) {
  const auto some = std::make_shared<FileTable>(table);
  some->files.clear();
  std::uint64_t hash = 0;
  for (const std::size_t index : files) {
    const std::string& path = some->files.emplace_back(table.files[index]).path;
    hash = XXH3_64bits_withSeed(path.data(), path.size(), hash);
  }
  some->partition_values = take(table.partition_values, Rows(files.begin(), files.end()));
  some->pinned = true;
  some->stream = nullptr;
  some->options["pinned"] = std::to_string(hash);  // Plans compare their options, but not their files.
  return some;
}

}  // namespace firedrill::tables
