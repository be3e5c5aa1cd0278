#include "sim/record/record.hpp"

#include <array>
#include <utility>

namespace firedrill::sim {

std::string_view result_name(Result result) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"SUCCESS", "FAILED", "TIMEDOUT", "CANCELED", "UPSTREAM_FAILED", "EXCLUDED"});
  return kNames.at(static_cast<std::size_t>(std::to_underlying(result)));
}

std::string_view result_name(const TaskRecord& task) {
  if (!task.failure) return "SUCCESS";
  return task.failure->kind == TaskFailure::Kind::Killed ? "KILLED" : "FAILED";
}

}  // namespace firedrill::sim
