#include "lab/reading/log_outcome.hpp"

#include <charconv>

#include "engine/base/text.hpp"

namespace firedrill::lab {
namespace {

bool was_cancelled(const std::optional<std::string>& failure) {
  return failure && !failure->contains("aborted") &&
         (to_lower(*failure).contains("cancel") || failure->contains("InterruptedException"));
}

// A log does not say how the program ended, so its last job or query stands for it. Adaptive execution and
// limits cancel jobs that they no longer need.
std::optional<sim::ProgramError> final_error(const sim::ApplicationRecord& application) {
  std::optional<std::string> message;
  std::string site;
  sim::Instant latest;
  const auto consider = [&](const auto& work, const std::string& name) {
    const bool cancelled = was_cancelled(work.failure);
    const sim::Instant end = work.start + work.duration;
    if (cancelled || end < latest || (end == latest && !work.failure)) return;
    latest = end;
    message = work.failure;
    site = name;
  };
  for (const sim::SparkJobRecord& job : application.jobs) consider(job, job.name);
  for (const sim::QueryRecord& query : application.queries) consider(query, query.description);
  if (!message) return std::nullopt;

  sim::ProgramError error{.type = "SparkException", .message = *message, .traceback = *message + "\n"};
  const std::size_t open = message->find('[');
  const std::size_t close = message->find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_.", open + 1);
  if (open != std::string::npos && close != std::string::npos && (*message)[close] == ']')
    error.condition = message->substr(open + 1, close - open - 1);
  const std::size_t at = site.find(" at ");
  if (const std::size_t colon = site.rfind(':');
      at != std::string::npos && colon != std::string::npos && at + 4 < colon) {
    error.file = site.substr(at + 4, colon - at - 4);
    std::from_chars(site.data() + colon + 1, site.data() + site.size(), error.line);
  }
  return error;
}

}  // namespace

sim::AttemptRecord logged_attempt(sim::ApplicationRecord application, int exit_code, bool ended) {
  sim::AttemptRecord attempt{
      .duration = application.duration, .exit_status = exit_code, .error = final_error(application)};
  attempt.result = attempt.error || exit_code != 0 ? sim::Result::Failed
                   : ended                         ? sim::Result::Success
                                                   : sim::Result::Running;
  const auto& queries = application.queries;
  if (!attempt.error && !queries.empty() && was_cancelled(queries.back().failure))
    attempt.result = sim::Result::Canceled;
  attempt.application = std::move(application);
  return attempt;
}

}  // namespace firedrill::lab
