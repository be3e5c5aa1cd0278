#include "sim/platform/compute/init_scripts.hpp"

#include <fmt/format.h>

namespace firedrill::sim {

FetchedScripts fetch_scripts(const ClusterSpec& cluster, const Platform& platform) {
  FetchedScripts fetched;
  for (const auto& [path, assumed] : cluster.init_scripts) {
    if (const auto found = platform.scripts.find(path); found != platform.scripts.end()) {
      fetched.emplace_back(path, found->second);
    } else {
      fetched.emplace_back(path, assumed ? std::optional(Script()) : std::nullopt);
    }
  }
  return fetched;
}

ScriptsRun::ScriptsRun(const FetchedScripts& scripts, Instant start) : end(start) {
  const auto fail_at = [this](const std::string& path, std::string_view why) {
    failure = {"INIT_SCRIPT_FAILURE", fmt::format("Cluster scoped init script {} failed: {}", path, why)};
  };
  for (const auto& [path, script] : scripts) {
    InitScriptRecord& record =
        records.emplace_back(InitScriptRecord{.path = path, .status = "NOT_EXECUTED", .start = end});
    if (failure) continue;
    if (!script) {
      record.status = "FAILED_FETCH";
      fail_at(path, "There is no such file.");
      continue;
    }
    record.status = script->exit_code == 0 ? "SUCCEEDED" : "FAILED_EXECUTION";
    record.exit_code = script->exit_code;
    record.duration = script->takes;
    record.stdout_text = script->stdout_text;
    record.stderr_text = script->stderr_text;
    end = later(end, script->takes);
    if (script->exit_code != 0) fail_at(path, "Script exit status is non-zero");
  }
}

}  // namespace firedrill::sim
