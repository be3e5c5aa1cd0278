#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "engine/io/file_table.hpp"

// What becomes of a file that is missing or cannot be read.
namespace firedrill {

// [FAILED_READ_FILE.<sub_condition>] Encountered error while reading file <path>. <detail>
[[noreturn]] void fail_read(std::string_view sub_condition, std::string_view path, std::string_view detail);
[[noreturn]] void fail_missing_file(std::string_view path, std::string_view note = {});

class ReadFailures {
 public:
  enum class Purpose { Rows, Schema, Footer };
  ReadFailures(const Options& options, const Conf& conf, Purpose purpose);

  // Logs the request. None if the file is missing and that is to be ignored.
  [[nodiscard]] std::optional<FileContent> open(const FileSystem& files, const std::string& path,
                                                WorkProfile& profile) const;
  // Runs `read`. False if it met a corrupt file and that is to be ignored; else its error names the file.
  bool attempt(const std::string& path, const std::function<void()>& read) const;

 private:
  Purpose purpose_;
  bool ignore_missing_;
  bool ignore_corrupt_;
};

}  // namespace firedrill
