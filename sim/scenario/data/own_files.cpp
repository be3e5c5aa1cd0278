#include "sim/scenario/data/own_files.hpp"

#include <fstream>

#include <fmt/format.h>

#include "engine/column/builder.hpp"
#include "engine/io/store/paths.hpp"
#include "engine/rows/key_table.hpp"
#include "engine/session/session.hpp"

namespace firedrill::sim {
namespace {

namespace fs = std::filesystem;

// Spark passes over these, such as _SUCCESS and .part-0.crc, but not over a partition folder.
bool is_hidden_from_spark(const fs::path& relative) {
  return std::ranges::any_of(relative, [](const fs::path& part) {
    const std::string name = part.string();
    return name.starts_with('.') || (name.starts_with('_') && !name.contains('='));
  });
}

bool has_parquet_magic(const fs::path& file) {
  std::array<char, 4> magic{};
  std::ifstream(file, std::ios::binary).read(magic.data(), magic.size());
  return std::string_view(magic) == "PAR1";
}

Column with_sample_spread(const Column& values, std::int64_t weight) {
  constexpr std::int64_t kMostRowsOfAKey = 50;  // On average.
  constexpr std::int64_t kFrequentOneIn = 100;
  if (weight == 1 || values.type().is_nested()) return values;
  KeyTable keys;
  const Rows ids = keys.insert({&values, 1}, values.size());
  if (keys.size() * kMostRowsOfAKey < values.size() || keys.size() < kMostRowsOfAKey) return values;

  Integers counts(keys.size());
  for (const RowIndex id : ids) ++counts[id];
  const std::int64_t frequent = std::max(values.size() / kFrequentOneIn, kMostRowsOfAKey);
  Column per_row = generate_column<std::int64_t>(TypeKind::Long, values.size(), [&](std::int64_t row) {
    return counts[ids[row]] > frequent ? 1 : weight;
  });
  return values.with_spread(std::make_shared<const Spread>(std::move(per_row), keys.size() * weight));
}

}  // namespace

OwnFiles::OwnFiles(const yaml::Node& from, const Confinement& confinement)
    : place_(from.place),
      root_(confinement.resolve(from.text(), from.place)),
      files_(confinement.files_below(root_, from.place)) {
  for (const fs::path& file : files_) {
    for (const char* log : {"_delta_log", "_firedrill_log"}) {
      if (!std::ranges::contains(file.lexically_relative(root_), fs::path(log))) continue;
      reject(place_, fmt::format("{} is a Delta table, whose {} decides which files count; write its rows to "
                                 "a plain Parquet folder",
                                 in_quotes(from.text()), log));
    }
  }
  std::erase_if(files_, [&](const fs::path& file) {
    return file != root_ && is_hidden_from_spark(file.lexically_relative(root_));
  });
  if (files_.empty())
    reject(place_, fmt::format("the folder {} holds no data files", in_quotes(from.text())));
}

bool OwnFiles::are_parquet() const { return std::ranges::all_of(files_, has_parquet_magic); }

std::int64_t OwnFiles::count_lines() const {
  std::int64_t lines = 0;
  for (const fs::path& file : files_) {
    std::ifstream stream(file, std::ios::binary);
    for (std::string line; std::getline(stream, line);)
      lines +=
          1 + std::ranges::count(line, '\r') - (line.ends_with('\r') ? 1 : 0);  // A lone CR ends one too.
  }
  return lines;
}

std::vector<std::pair<std::string, FileContent>> OwnFiles::contents() const {
  std::vector<std::pair<std::string, FileContent>> contents;
  for (const fs::path& file : files_) {
    if (!std::ifstream(file)) reject(place_, fmt::format("cannot read {}", in_quotes(file.string())));
    const fs::path name = is_one_file() ? file.filename() : file.lexically_relative(root_);
    contents.emplace_back(name.string(), FileContent::of_host_file(fs::canonical(file).string()));
  }
  return contents;
}

Table OwnFiles::read_rows(std::string_view purpose) const {
  constexpr std::uintmax_t kMaxSampleBytes = std::uintmax_t{256} << 20U;
  if (!are_parquet()) reject(place_, fmt::format("{} needs Parquet files; convert these", purpose));
  std::uintmax_t bytes = 0;
  for (const fs::path& file : files_) bytes += fs::file_size(file);
  if (bytes > kMaxSampleBytes) {
    reject(place_, fmt::format("{} needs files within the limit of 256 MiB; use a smaller sample", purpose));
  }

  const std::shared_ptr<FileSystem> store = memory_file_system({});
  const std::string folder = store->qualify("/sample");
  for (auto& [name, content] : contents()) store->put(child_path(folder, name), std::move(content));
  const std::unique_ptr<JobRunner> runner = make_inline_runner();
  Session session({.files = store, .jobs = *runner});
  try {
    return session.collect(session.read({.paths = {folder}}));
  } catch (const SparkError& error) {
    reject(place_, fmt::format("cannot read these files: {}", error.message()));
  }
}

GeneratedRows scaled_sample(const Table& sample, std::int64_t full_rows) {
  GeneratedRows rows{.shape = {full_rows, sample.rows.rows}, .schema = sample.schema};
  for (const Column& column : sample.rows.columns) {
    const auto values = [all = with_sample_spread(column, rows.shape.weight())](RowIds ids) {
      Rows places(ids.size());  // Files that are added later may ask for more rows than the sample has.
      std::ranges::transform(ids, places.begin(), [&](std::int64_t id) { return id % all.size(); });
      return take(all, places);
    };
    rows.columns.push_back({.type = column.type(), .values = values});
  }
  return rows;
}

}  // namespace firedrill::sim
