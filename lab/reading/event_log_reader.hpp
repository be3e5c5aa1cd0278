#pragma once

#include <map>
#include <unordered_map>

#include "lab/reading/log_plans.hpp"

namespace firedrill::lab {

// Builds one application from the events of Spark's log, in order. It ignores events and fields that it does
// not know, and makes up for a start that was dropped. Throws JsonProblem.
class EventLogReader {
 public:
  void read(const JsonValue& event);

  [[nodiscard]] bool has_begun() const { return origin_ms_.has_value(); }
  [[nodiscard]] std::int64_t origin_ms() const { return origin_ms_.value_or(0); }  // Since 1970.
  // With times from the origin. What had not ended lasts until the latest time in the log.
  sim::AttemptRecord finish() &&;

 private:
  sim::Instant time(const JsonValue& timestamp);  // The latest so far, if there is none.
  int executor(std::string_view name);
  sim::StageRecord& stage(int id, int attempt);
  sim::TaskRecord& task(const JsonValue& event);

  void on_environment(const JsonValue& event);
  void on_application_start(const JsonValue& event);
  void on_application_end(const JsonValue& event);
  void on_executor_added(const JsonValue& event);
  void on_executor_removed(const JsonValue& event);
  void on_block_manager(const JsonValue& event);
  void on_job_start(const JsonValue& event);
  void on_job_end(const JsonValue& event);
  void on_stage(const JsonValue& event);
  void on_task_start(const JsonValue& event);
  void on_task_end(const JsonValue& event);
  void on_query_start(const JsonValue& event);
  void on_query_update(const JsonValue& event);
  void on_query_counts(const JsonValue& event);
  void on_query_end(const JsonValue& event);

  sim::ApplicationRecord application_;
  LogPlans plans_;
  std::optional<std::int64_t> origin_ms_;
  sim::Instant now_;
  bool ended_ = false;
  int exit_code_ = 0;
  // Each leads to an index in the application.
  std::map<std::string, int, std::less<>> executors_;
  std::map<std::pair<int, int>, std::size_t> stages_;
  std::map<int, int> job_of_stage_;
  std::map<int, int> open_jobs_;
  std::map<int, int> open_queries_;
  std::unordered_map<std::int64_t, std::pair<std::size_t, std::size_t>> open_tasks_;
};

}  // namespace firedrill::lab
