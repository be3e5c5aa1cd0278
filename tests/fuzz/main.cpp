// libFuzzer's entry points. It passes over flags with two dashes, so --target=NAME picks the parser.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/io/file_system.hpp"
#include "tests/fuzz/targets.hpp"

namespace firedrill::fuzz {
namespace {

using Target = void (*)(std::string_view);

Target chosen_target = nullptr;

Target find_target(std::span<char*> arguments) {
  const std::map<std::string_view, Target> targets{
      {"--target=sql", fuzz_sql},           {"--target=cron", fuzz_cron},
      {"--target=units", fuzz_units},       {"--target=versions", fuzz_versions},
      {"--target=scenario", fuzz_scenario}, {"--target=event_log", fuzz_event_log},
      {"--target=protocol", fuzz_protocol},
  };
  for (const char* argument : arguments) {
    if (const auto found = targets.find(argument); found != targets.end()) return found->second;
  }
  fmt::println(stderr, "give one of {}", fmt::join(targets | std::views::keys, " "));
  std::exit(2);
}

}  // namespace

std::filesystem::path as_file(std::string_view name, std::string_view bytes) {
  // Linux flushes a file that was truncated and written again, which would take most of the time.
  std::filesystem::remove(name);
  std::ofstream(std::filesystem::path(name), std::ios::binary) << bytes;
  return name;
}

Session empty_session() {
  static const std::unique_ptr<JobRunner> jobs = make_inline_runner();
  return Session({.files = memory_file_system(), .jobs = *jobs});
}

}  // namespace firedrill::fuzz

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer fixes the signature.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  firedrill::fuzz::chosen_target = firedrill::fuzz::find_target(std::span(*arguments, *count));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  firedrill::fuzz::chosen_target({reinterpret_cast<const char*>(data), size});
  return 0;
}
