#include "engine/io/read_errors.hpp"

#include <fmt/format.h>

#include "engine/io/store/paths.hpp"

namespace firedrill {

void fail_read(std::string_view sub_condition, std::string_view path, std::string_view detail) {
  fail(ErrorClass::Spark, fmt::format("FAILED_READ_FILE.{}", sub_condition),
       fmt::format("Encountered error while reading file {}. {}", path_as_uri(path), detail));
}

void fail_missing_file(std::string_view path, std::string_view note) {
  fail_read(
      "FILE_NOT_EXIST", path,
      fmt::format("File does not exist. It is possible the underlying files have been updated.\n"
                  "You can explicitly invalidate the cache in Spark by running 'REFRESH TABLE tableName' "
                  "command in SQL or by recreating the Dataset/DataFrame involved.{}",
                  note));
}

ReadFailures::ReadFailures(const Options& options, const Conf& conf, Purpose purpose)
    : purpose_(purpose),
      ignore_missing_(
          OptionReader(options).flag("ignoreMissingFiles", conf.flag("spark.sql.files.ignoreMissingFiles"))),
      ignore_corrupt_(OptionReader(options).flag("ignoreCorruptFiles",
                                                 conf.flag("spark.sql.files.ignoreCorruptFiles"))) {}

std::optional<FileContent> ReadFailures::open(const FileSystem& files, const std::string& path,
                                              WorkProfile& profile) const {
  std::optional<FileContent> content = files.open(path);
  profile.steps.emplace_back(work::OpenFile{path, content ? content->version : 0});
  if (!content && !ignore_missing_) fail_missing_file(path);
  return content;
}

bool ReadFailures::attempt(const std::string& path, const std::function<void()>& read) const {
  try {
    read();
    return true;
  } catch (const SparkError& error) {
    const bool names_itself = error.type() == ErrorClass::NotSupported ||
                              error.type() == ErrorClass::Analysis ||
                              error.condition().starts_with("FAILED_READ_FILE");
    if (names_itself) throw;
    // A record that FAILFAST refuses does not make its file corrupt.
    const bool is_bad_record = error.condition().starts_with("MALFORMED_RECORD_IN_PARSING");
    if (is_bad_record && purpose_ == Purpose::Schema) throw;
    if (ignore_corrupt_ && !is_bad_record) return false;
    fail_read(purpose_ == Purpose::Footer ? "CANNOT_READ_FILE_FOOTER" : "NO_HINT", path, error.what());
  }
}

}  // namespace firedrill
