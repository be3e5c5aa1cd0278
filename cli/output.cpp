#include "cli/output.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <iostream>

#include <fmt/format.h>

#include "sim/scenario/input_error.hpp"
#include "viz/event_log.hpp"

namespace firedrill::cli {

void print(std::string_view text) {
  if (std::cout << text << std::flush) return;
  if (errno == EPIPE) host::end_by_signal(SIGPIPE);
  throw sim::InputError("cannot write to standard output: " + std::generic_category().message(errno));
}

void print_error(std::string_view text) {
  if (!(std::cerr << text) && errno == EPIPE) host::end_by_signal(SIGPIPE);
}

void refuse_replacing_source(const std::filesystem::path& file) {
  constexpr std::array kSources{".yaml", ".yml", ".py", ".sql", ".ipynb"};
  if (!std::filesystem::exists(file) || !std::ranges::contains(kSources, file.extension().string())) return;
  throw sim::InputError(
      fmt::format("{}: a report does not replace a scenario or a program; name another file", file.string()));
}

void write_event_log(const std::filesystem::path& file, const sim::Record& record) {
  if (file.empty()) return;
  refuse_replacing_source(file);
  std::vector<std::pair<std::string, const sim::ApplicationRecord*>> applications;
  for (const sim::RunRecord& run : record.runs) {
    for (const sim::JobTaskRecord& task : run.tasks) {
      for (const sim::AttemptRecord& attempt : task.attempts) {
        if (attempt.program)
          applications.emplace_back(fmt::format("run-{}-{}-{}", run.id, task.task_key, attempt.id),
                                    &attempt.application);
      }
    }
  }
  if (applications.size() == 1)
    return write_file(file, viz::event_log(*applications.front().second, record.start_micros));
  host::StagedFolder logs(file);
  for (const auto& [name, application] : applications)
    write_file(logs.path() / name, viz::event_log(*application, record.start_micros));
  logs.publish();
}

}  // namespace firedrill::cli
