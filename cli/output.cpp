#include "cli/output.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <iostream>

#include <fmt/format.h>

#include "sim/scenario/input_error.hpp"
#include "viz/event_log.hpp"

namespace firedrill::cli {

void print(std::string_view text) {
  if (!(std::cout << text << std::flush)) throw sim::InputError("cannot write to standard output");
}

void print_error(std::string_view text) { std::cerr << text; }

void write_file(const std::filesystem::path& file, std::string_view text) {
  std::ofstream stream(file, std::ios::binary);
  if (stream << text << std::flush) return;
  throw sim::InputError(
      fmt::format("{}: cannot write: {}", file.string(), std::generic_category().message(errno)));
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
  std::filesystem::create_directory(file);
  for (const auto& [name, application] : applications)
    write_file(file / name, viz::event_log(*application, record.start_micros));
}

}  // namespace firedrill::cli
