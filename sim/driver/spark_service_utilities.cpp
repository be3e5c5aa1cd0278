// What dbutils asks for: files and task values.
#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/catalog/catalog.hpp"
#include "engine/io/arrow_result.hpp"
#include "engine/io/file_system.hpp"
#include "engine/io/store/paths.hpp"
#include "sim/driver/spark_service.hpp"

namespace firedrill::sim {
namespace {

// The store has no empty folders, so as on S3, a hidden file keeps one.
constexpr std::string_view kFolderMarker = "_$folder$";

void gather_copies(const FileSystem& files, const FileStatus& from, const std::string& to,
                   std::vector<std::pair<std::string, FileContent>>& copies) {
  if (from.is_directory) {
    for (const FileStatus& child : files.list(from.path))
      gather_copies(files, child, child_path(to, file_name(child.path)), copies);
  } else if (std::optional<FileContent> content = files.open(from.path)) {
    copies.emplace_back(to, std::move(*content));
  }
}

std::vector<FileStatus> visible_files(const FileSystem& files, const std::string& folder) {
  std::vector<FileStatus> entries = files.list(folder);
  std::erase_if(entries, [](const FileStatus& entry) { return file_name(entry.path) == kFolderMarker; });
  return entries;
}

std::string allowed_path(Session& session, const std::string& path, Access access) {
  Catalog& catalog = session.catalog();
  std::string qualified = session.runtime().files->qualify(path);
  access == Access::Write ? catalog.check_write(qualified)
                          : catalog.metastore().grants.check_path(catalog.principal, qualified, access);
  return qualified;
}

}  // namespace

Json SparkService::list_files(const Request& request) {
  const FileSystem& files = *session().runtime().files;
  const std::optional<FileStatus> top =
      files.status(allowed_path(session(), request.text("path"), Access::Read));
  if (!top) return nullptr;
  Json entries = Json::array();
  for (const FileStatus& file : top->is_directory ? visible_files(files, top->path) : std::vector{*top})
    entries.push_back({file.path, file.is_directory, file.length.count(), file.modified_micros / 1000});
  return entries;
}

Json SparkService::remove_files(const Request& request) {
  FileSystem& files = *session().runtime().files;
  const std::string path = allowed_path(session(), request.text("path"), Access::Write);
  const std::optional<FileStatus> status = files.status(path);
  if (!status) return false;
  if (status->is_directory && !request.flag("recurse") && !visible_files(files, path).empty())
    fail(ErrorClass::IllegalArgument, "",
         fmt::format("Cannot delete the directory {} unless recurse is true.", path));
  files.remove(path);
  return true;
}

// False if something is in the way.
Json SparkService::put_file(const Request& request) {
  FileSystem& files = *session().runtime().files;
  const std::string path = allowed_path(session(), request.text("path"), Access::Write);
  const std::optional<FileStatus> status = files.status(path);
  if (request.flag("folder")) {
    if (!status) files.put(child_path(path, kFolderMarker), FileContent::of_bytes(""));
    return !status || status->is_directory;
  }
  if (status && (status->is_directory || !request.flag("overwrite"))) return false;
  files.put(path, FileContent::of_bytes(std::string(request.payload())));
  return true;
}

// False if there is no such file.
Json SparkService::read_file_start(const Request& request) {
  const FileSystem& files = *session().runtime().files;
  const std::optional<FileContent> content =
      files.open(allowed_path(session(), request.text("path"), Access::Read));
  if (!content) return false;
  if (!content->bytes) not_supported("dbutils.fs.head of a Parquet file at lesson scale");
  const std::int64_t count =
      std::clamp<std::int64_t>(request["bytes"], 0, or_throw(content->bytes->GetSize()));
  reply_payload_ = or_throw(content->bytes->ReadAt(0, count))->ToString();
  return true;
}

// False if there is nothing to copy.
Json SparkService::copy_files(const Request& request) {
  FileSystem& files = *session().runtime().files;
  const std::optional<FileStatus> from =
      files.status(allowed_path(session(), request.text("path"), Access::Read));
  if (!from) return false;
  std::string to = allowed_path(session(), request.text("to"), Access::Write);
  const std::optional<FileStatus> target = files.status(to);
  if (!from->is_directory && (target ? target->is_directory : request.text("to").ends_with('/')))
    to = child_path(to, file_name(from->path));
  if (from->is_directory && !request.flag("recurse"))
    fail(ErrorClass::IllegalArgument, "",
         fmt::format("Cannot copy the directory {} unless recurse is true.", from->path));
  if (is_within(to, from->path))
    fail(ErrorClass::IllegalArgument, "", fmt::format("Cannot copy {} into itself.", from->path));
  std::vector<std::pair<std::string, FileContent>> copies;
  gather_copies(files, *from, to, copies);
  if (request.flag("move")) allowed_path(session(), from->path, Access::Write);
  files.publish(copies, request.flag("move") ? std::vector{from->path} : std::vector<std::string>());
  return true;
}

Json SparkService::set_task_value(const Request& request) {
  host_.set_task_value(request.text("key"), request.text("json"));
  return nullptr;
}

Json SparkService::task_value(const Request& request) {
  const std::optional<std::string> json = host_.task_value(request.text("task"), request.text("key"));
  return json ? Json(*json) : Json();
}

}  // namespace firedrill::sim
