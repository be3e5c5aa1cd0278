#include <algorithm>

#include "engine/io/file_table.hpp"

namespace firedrill {
namespace {

// Next fit. The cost of opening counts towards a task's size, but not in the test whether a split fits.
std::vector<std::vector<FileSplit>> pack_next_fit(const std::vector<FileSplit>& splits, Bytes capacity,
                                                  Bytes open_cost) {
  std::vector<std::vector<FileSplit>> tasks;
  Bytes filled;
  for (const FileSplit& split : splits) {
    if (tasks.empty() || filled + split.length > capacity) {
      tasks.emplace_back();
      filled = {};
    }
    tasks.back().push_back(split);
    filled += split.length + open_cost;
  }
  return tasks;
}

}  // namespace

std::vector<std::vector<FileSplit>> pack_splits(const FileTable& table, std::span<const std::size_t> files,
                                                const Conf& conf, int default_parallelism) {
  const Bytes open_cost = conf.bytes("spark.sql.files.openCostInBytes");
  std::int64_t least_tasks = default_parallelism;
  for (const char* key : {"spark.sql.leafNodeDefaultParallelism", "spark.sql.files.minPartitionNum"}) {
    if (conf.has(key)) least_tasks = conf.integer(key);
  }
  Bytes total;
  for (const std::size_t file : files) {
    if (table.files[file].length > Bytes{}) total += table.files[file].length + open_cost;
  }
  const Bytes max_split = std::max(Bytes{1}, std::min(conf.bytes("spark.sql.files.maxPartitionBytes"),
                                                      std::max(open_cost, total / least_tasks)));

  std::vector<FileSplit> splits;
  Bytes packed;
  for (const std::size_t file : files) {
    const std::int64_t length = table.files[file].length.count();
    const std::int64_t step = table.is_splittable(table.files[file]) ? max_split.count() : length;
    for (std::int64_t start = 0; start < length; start += step) {
      splits.push_back({file, start, Bytes{std::min(step, length - start)}});
      packed += splits.back().length + open_cost;
    }
  }
  // Spark leaves equal splits in the order of the host's directory. We need one order on every host.
  std::ranges::stable_sort(splits, std::greater{}, [&](const FileSplit& split) {
    return std::pair(split.length, table.files[split.file].length);
  });

  std::vector<std::vector<FileSplit>> tasks = pack_next_fit(splits, max_split, open_cost);
  if (!conf.has("spark.sql.files.maxPartitionNum")) return tasks;
  const std::int64_t most_tasks = conf.integer("spark.sql.files.maxPartitionNum");
  if (std::ssize(tasks) <= most_tasks) return tasks;
  return pack_next_fit(splits, (packed + Bytes{most_tasks - 1}) / most_tasks, open_cost);
}

}  // namespace firedrill
