#include "lab/stored_data.hpp"

#include <numeric>
#include <set>

#include <fmt/format.h>
#include <xxhash.h>

#include "engine/base/text.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/io/file_format.hpp"
#include "engine/io/parquet/parquet_file.hpp"
#include "engine/io/store/memory_file_system.hpp"
#include "engine/io/store/paths.hpp"
#include "engine/io/text/compression.hpp"
#include "engine/rows/row_hash.hpp"
#include "engine/tables/table_store.hpp"
#include "sim/scenario/input_error.hpp"

namespace firedrill::lab {
namespace {

void for_each_stored_batch(const ColumnarFile& file, const std::function<void(const Batch&)>& visit) {
  std::vector<std::size_t> fields(file.footer().schema.size());
  std::ranges::iota(fields, 0);
  for (std::size_t group = 0; group < file.footer().row_groups.size(); ++group) {
    const StreamPtr batches = file.read(group, fields);
    while (const std::optional<Batch> batch = batches->next()) visit(*batch);
  }
}

void add_columnar_rows(const ColumnarFile& file, std::uint64_t salt, Fingerprint& print) {
  const Conf conf;
  const Schema& schema = file.footer().schema;
  std::vector<std::size_t> by_name(schema.size());
  std::ranges::iota(by_name, 0);
  std::ranges::sort(by_name, {}, [&](std::size_t field) { return to_lower(schema[field].name); });
  for_each_stored_batch(file, [&](const Batch& batch) {
    std::vector<Column> columns;
    for (const std::size_t field : by_name) {
      const Column& column = batch.columns[field];
      const Column rounded = column.type().is(TypeKind::Double)
                                 ? cast_column(column, TypeKind::Float, CastMode::Legacy, conf)
                                 : column;
      // Spark's hash passes over a NULL, so [1, NULL] would equal [NULL, 1]. As text it counts.
      columns.push_back(rounded.type().is_nested() ? display_column(rounded, conf) : rounded);
    }
    std::vector<std::uint64_t> rows(batch.rows, salt);
    for (const Column& column : columns) {
      const std::vector<std::int64_t> values = xxhash64_rows({&column, 1}, batch.rows);
      for (std::size_t row = 0; row < rows.size(); ++row)
        rows[row] = mix_bits(rows[row] ^ static_cast<std::uint64_t>(values[row]));
    }
    print.rows += batch.rows;
    print.hash = std::reduce(rows.begin(), rows.end(), print.hash);
  });
}

// Each file of a CSV folder repeats the header, so a first line counts only once for each text.
void add_text_lines(const FileContent& content, const std::string& path, std::uint64_t salt,
                    std::set<std::string>& headers, Fingerprint& print) {
  std::string text;
  const ByteSource source = open_bytes(content, path);
  std::array<char, 16384> block{};
  for (std::size_t size = source(block); size > 0; size = source(block)) text.append(block.data(), size);
  bool may_be_header = file_name(path).contains(".csv");
  for (const std::string& line : split(text, '\n')) {
    if (line.empty() || (std::exchange(may_be_header, false) && !headers.insert(line).second)) continue;
    ++print.rows;
    print.hash += XXH3_64bits_withSeed(line.data(), line.size(), salt);
  }
}

bool is_bookkeeping(const std::string& path) {
  return std::ranges::any_of(split(split_path(path).path, '/'), [](const std::string& name) {
    return (name.starts_with('_') && !name.contains('=')) || name.starts_with('.');
  });
}

// The folder that the file's table or output starts at, above any partition folders.
std::string data_folder_of(const std::string& path) {
  std::string folder = parent_path(path);
  while (file_name(folder).contains('=') && !is_root(folder)) folder = parent_path(folder);
  return folder;
}

// A lasting table keeps the files of its earlier versions. Gives the path of its last log entry, if it is
// one.
std::optional<std::string> keep_current_files(const FileSystem& store, const std::string& folder,
                                              std::vector<std::string>& paths) {
  const tables::Snapshot table = tables::latest_snapshot(store, folder);
  if (table.version < 0) return std::nullopt;
  std::erase_if(paths, [&](const std::string& path) {
    return !table.files.contains(path) && (!table.shape.takes_arrivals || table.removed.contains(path));
  });
  return tables::entry_path(folder, table.version);
}

}  // namespace

void apply_opening_faults(const sim::Simulation& simulation) {
  for (const auto& [trigger, action] : simulation.events) {
    const auto* change = std::get_if<sim::action::ChangeFiles>(&action);
    if (change != nullptr && std::holds_alternative<sim::trigger::BeforeStart>(trigger)) change->apply({});
  }
}

std::filesystem::path host_path_of(const std::string& path) {
  const PathParts parts = split_path(path);
  std::filesystem::path relative;
  for (const std::string& name :
       split(fmt::format("{}/{}/{}", parts.scheme, parts.authority, parts.path), '/')) {
    if (name == "..")
      throw sim::InputError(fmt::format("{}: this path leads out of its store; rename it", path));
    if (!name.empty()) relative /= name;
  }
  return relative;
}

WrittenData write_data(const FileSystem& store, const std::filesystem::path& folder) {
  const std::shared_ptr<FileSystem> host = local_file_system();
  WrittenData written;
  for (const FileStatus& status : stored_files(store)) {
    const std::filesystem::path file = std::filesystem::absolute(folder / host_path_of(status.path));
    if (std::filesystem::exists(std::filesystem::symlink_status(file)))
      throw sim::InputError(
          fmt::format("{}: this exists already; name a new or empty folder", file.string()));
    const std::string target = host->qualify("file:" + file.string());
    FileContent content = store.open(status.path).value();
    written.largest_weight = std::max(written.largest_weight, content.weight);
    if (content.columnar) {
      const OutputFormat format = kParquetFormat.prepare_write(content.columnar->footer().schema, {}, Conf());
      const auto encoder = format.open(*host, target);
      for_each_stored_batch(*content.columnar, [&](const Batch& batch) {
        written.largest_weight = std::max(written.largest_weight, batch.weights.at(0));
        encoder->write({batch.columns, batch.rows});
      });
      content = encoder->finish();
    }
    host->put(target, std::move(content));
    ++written.files;
  }
  return written;
}

WriteWatch::WriteWatch(std::shared_ptr<FileSystem> store) : store_(std::move(store)) {
  for (const FileStatus& file : stored_files(*store_)) earlier_.insert(file.path);
}

std::map<std::string, Fingerprint> WriteWatch::written() const {
  std::map<std::string, std::vector<std::string>> folders;
  for (const FileStatus& file : stored_files(*store_)) {
    if (!is_bookkeeping(file.path)) folders[data_folder_of(file.path)].push_back(file.path);
  }
  // A fault rewrites a file of the scenario's data under its name. A program's files have new names.
  const auto is_new = [this](const std::string& path) { return !earlier_.contains(path); };
  std::map<std::string, Fingerprint> prints;
  for (auto& [folder, paths] : folders) {
    const std::optional<std::string> last_entry = keep_current_files(*store_, folder, paths);
    if (last_entry ? !is_new(*last_entry) : std::ranges::none_of(paths, is_new)) continue;
    Fingerprint print;
    std::set<std::string> headers;
    for (const std::string& path : paths) {
      const FileContent content = store_->open(path).value();
      const std::string partition = parent_path(path).substr(folder.size());
      const std::uint64_t salt = XXH3_64bits(partition.data(), partition.size());
      if (content.columnar || path.ends_with(".parquet")) {
        try {
          add_columnar_rows(*open_parquet(content), salt, print);
        } catch (const SparkError&) {  // A malformed file.
          add_text_lines(content, path, salt, headers, print);
        }
      } else {
        add_text_lines(content, path, salt, headers, print);
      }
    }
    if (print.rows > 0) prints[folder] = print;
  }
  return prints;
}

}  // namespace firedrill::lab
