#include "engine/tables/table_log.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/io/store/paths.hpp"
#include "engine/types/type_json.hpp"

namespace firedrill::tables {
namespace {

using LogJson = nlohmann::ordered_json;

LogEntry parse_entry(const std::string& root, const LogJson& json) {
  LogEntry entry{.operation = json.at("operation"),
                 .at_micros = json.at("at_micros"),
                 .is_blind_append = json.at("blind_append"),
                 .copied = json.at("copied")};
  if (json.contains("schema")) {
    entry.shape =
        Shape{type_from_json(json.at("schema")).fields(), json.at("partition_by"), json.at("takes_arrivals")};
  }
  for (const LogJson& file : json.at("added")) {
    entry.added.push_back({.path = child_path(root, file.at(0).get<std::string>()),
                           .length = Bytes{std::max<std::int64_t>(file.at(1).get<std::int64_t>(), 0)},
                           .modified_micros = entry.at_micros});
  }
  for (const LogJson& file : json.at("removed"))
    entry.removed.push_back(child_path(root, file.get<std::string>()));
  if (json.contains("writer")) entry.writer.emplace(json.at("writer").at(0), json.at("writer").at(1));
  return entry;
}

}  // namespace

void Snapshot::apply(const LogEntry& entry) {
  ++version;
  if (entry.shape) shape = *entry.shape;
  for (const std::string& path : entry.removed) {
    files.erase(path);
    removed.insert(path);
  }
  for (const FileStatus& file : entry.added) files[file.path] = file;
  if (entry.writer) writers[entry.writer->first] = entry.writer->second;
  if (entry.operation.starts_with("CREATE")) copied.clear();
  copied.insert(entry.copied.begin(), entry.copied.end());
}

std::string entry_path(const std::string& root, std::int64_t version) {
  return child_path(root, fmt::format("_firedrill_log/{:020}.json", version));
}

bool has_log(const FileSystem& files, const std::string& root) {
  return files.version(entry_path(root, 0)) != 0;
}

std::optional<LogEntry> read_entry(const FileSystem& files, const std::string& root, std::int64_t version) {
  const std::string path = entry_path(root, version);
  const std::optional<FileContent> content = files.open(path);
  if (!content) return std::nullopt;
  try {
    return parse_entry(root, LogJson::parse(content->all_bytes()));
  } catch (const LogJson::exception&) {
    fail(ErrorClass::Spark, "DELTA_STATE_RECOVER_ERROR",
         fmt::format("The table's log entry {} is damaged.", path));
  }
}

FileContent entry_content(const std::string& root, const LogEntry& entry) {
  const std::size_t prefix = child_path(root, "").size();  // Paths are relative, so the folder can move.
  LogJson json{
      {"operation", entry.operation}, {"at_micros", entry.at_micros}, {"blind_append", entry.is_blind_append},
      {"copied", entry.copied},       {"added", LogJson::array()},    {"removed", LogJson::array()}};
  if (entry.shape) {
    json["schema"] = type_to_json(DataType::struct_of(entry.shape->schema));
    json["partition_by"] = entry.shape->partition_by;
    json["takes_arrivals"] = entry.shape->takes_arrivals;
  }
  for (const FileStatus& file : entry.added)
    json["added"].push_back(LogJson::array({file.path.substr(prefix), file.length.count()}));
  for (const std::string& path : entry.removed) json["removed"].push_back(path.substr(prefix));
  if (entry.writer) json["writer"] = LogJson::array({entry.writer->first, entry.writer->second});
  try {
    return FileContent::of_bytes(json.dump());
  } catch (const LogJson::type_error&) {
    not_supported("names and partition values that are not UTF-8 in a lasting table");
  }
}

void refuse_real_delta(const FileSystem& files, const std::string& path) {
  for (std::string folder = path; !is_root(folder); folder = parent_path(folder)) {
    if (!files.status(child_path(folder, "_delta_log"))) continue;
    not_supported(
        fmt::format("real Delta Lake tables: {} has a _delta_log, and format(\"delta\") here means "
                    "firedrill's own tables",
                    folder));
  }
}

std::optional<std::string> enclosing_table(const FileSystem& files, const std::string& path) {
  for (std::string folder = path;; folder = parent_path(folder)) {
    if (has_log(files, folder)) return folder;
    if (is_root(folder) || file_name(folder).starts_with('_')) return std::nullopt;
  }
}

}  // namespace firedrill::tables
