// A cluster does not start if one of its init scripts exits with an error.
#include "lab/diagnosis/failures/failure.hpp"

namespace firedrill::lab {

std::optional<Finding> explain_init_script(const Failure& failure) {
  if (!failure.cluster_code_has({"INIT_SCRIPT"})) return std::nullopt;
  Finding finding{
      .cause = "init_script",
      .title = "An init script stopped the cluster from starting",
      .evidence = failure.quoted(),
      .fixes =
          {"Read the script's log, and mend the command that failed.",
           "Take the script off the cluster, if the job can do without it.",
           "Install what it installs as a pinned library, so that starting does not depend on a script."},
      .false_fixes = {"Retries or another node type: the script runs on every node, at every start.",
                      "Changing the job's code: none of it ran."},
  };
  if (failure.cluster == nullptr) return finding;
  for (const sim::InitScriptRecord& script : failure.cluster->init_scripts) {
    if (script.status == "FAILED_FETCH") return std::nullopt;  // A wrong path: see invalid_config.cpp.
    if (script.status != "FAILED_EXECUTION") continue;
    finding.evidence = fmt::format(
        "{} exited with code {} after {}, so cluster {} terminated with INIT_SCRIPT_FAILURE.", script.path,
        script.exit_code.value_or(1), duration_text(whole_ms(script.duration)), failure.cluster->key);
    if (!script.stderr_text.empty())
      finding.evidence += fmt::format(" Its log says: {}.", gist(script.stderr_text));
  }
  return finding;
}

}  // namespace firedrill::lab
