#pragma once

#include <optional>
#include <set>
#include <string>

#include "engine/streaming/checkpoint.hpp"
#include "engine/streaming/source.hpp"

namespace firedrill::streaming {

// Cuts a streaming plan into batches of files that have not been seen. Its caller runs each, and keeps time.
class FileStream {
 public:
  enum class Extent { Endless, AvailableNow, Once };  // Once takes all files in one batch.

  // With no checkpoint location it forgets all when it ends.
  FileStream(Session& session, PlanPtr plan, const std::string& checkpoint, Extent extent);

  struct MicroBatch {
    std::int64_t id = 0;
    PlanPtr rows;  // An ordinary plan.
    std::int64_t files = 0;
  };
  std::optional<MicroBatch> next();  // None if nothing is new.
  void finish_batch() { checkpoint_.finish(); }

  [[nodiscard]] const std::string& id() const { return checkpoint_.query_id(); }
  [[nodiscard]] const std::map<std::string, std::int64_t>& backlog() const {
    return backlog_;
  }  // Behind the batch.

 private:
  [[nodiscard]] std::vector<std::size_t> unseen(const FileTable& listing) const;  // Oldest first.
  [[nodiscard]] std::vector<std::size_t> unfinished(const FileTable& listing) const;
  void refuse_changed_source(const FileTable& listing) const;
  void report_backlog(const FileTable& listing);

  Session& session_;
  PlanPtr plan_;
  FileTablePtr source_;
  Extent extent_;
  Checkpoint checkpoint_;
  FileTablePtr listing_;  // Only an endless stream lists again.
  std::map<std::string, std::int64_t> backlog_;
};

}  // namespace firedrill::streaming
