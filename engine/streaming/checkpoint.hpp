#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "engine/io/file_system.hpp"

namespace firedrill::streaming {

// What a stream has done. A batch's files are written down before it runs, and it is marked once its sink has
// it. So a restart repeats an unfinished batch with the same number and files, which the sink can recognise.
class Checkpoint {
 public:
  Checkpoint(std::shared_ptr<FileSystem> files, const std::string& location, std::uint64_t salt);

  [[nodiscard]] const std::string& query_id() const { return query_id_; }
  [[nodiscard]] std::int64_t next_batch() const { return next_batch_; }
  [[nodiscard]] const std::set<std::string>& seen() const { return seen_; }  // With the unfinished batch's.
  [[nodiscard]] const std::vector<std::string>& unfinished() const { return unfinished_; }

  void begin(std::vector<std::string> paths);
  void finish();

 private:
  [[nodiscard]] std::string path_of(std::string_view kind) const;

  std::shared_ptr<FileSystem> files_;
  std::string root_;
  std::string query_id_;
  std::int64_t next_batch_ = 0;
  std::set<std::string> seen_;
  std::vector<std::string> unfinished_;
};

}  // namespace firedrill::streaming
