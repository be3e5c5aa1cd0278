// The program raised an error that neither its data nor its surroundings account for.
#include "lab/diagnosis/failures/failure.hpp"

namespace firedrill::lab {

std::optional<Finding> explain_code_error(const Failure& failure) {
  if (failure.survived && failure.stage != nullptr && !failure.stage->failure) {
    return Finding{
        .cause = "unstable",
        .title = "Spark tasks failed, and succeeded when they were tried again",
        .evidence = fmt::format("In stage {}: {}", failure.stage->id, failure.quoted()),
        .fixes = {"Find what the task calls that is unreliable, and make sure that running it twice does no "
                  "harm."},
        .false_fixes = {"Raising spark.task.maxFailures: it hides the rate, and does not lower it."},
    };
  }
  const bool has_line = failure.error != nullptr && failure.error->line > 0;
  const std::string where = has_line ? fmt::format("{}:{}", failure.error->file, failure.error->line) : "";
  Finding finding{
      .cause = "code_error",
      .title = fmt::format("The code of task {} fails{}", failure.place.task, has_line ? " at " + where : ""),
      .evidence = failure.quoted(),
      .fixes = {"Correct the code, then repair the run: tasks that succeeded are kept.",
                "Run it on a small sample before it is deployed."},
      .false_fixes = {"Retries: the same code fails the same way each time.",
                      "A larger cluster: the task does not lack resources."},
  };
  if (const std::string line = failure.source_line(); !line.empty())
    finding.evidence += fmt::format(" The line is `{}`.", gist(line));
  if (failure.worked_before)
    finding.evidence += " The same code worked before, so look at what it reads, and at its parameters.";
  if (failure.says({"No module named"}))
    finding.fixes.insert(finding.fixes.begin(),
                         "Check the import's spelling, and that the package is among the task's libraries.");
  if (failure.says({"[UNRESOLVED_COLUMN", "[TABLE_OR_VIEW_NOT_FOUND"}))
    finding.fixes.insert(finding.fixes.begin(),
                         "Check the name against the schema: it is misspelled, or the source has changed.");
  return finding;
}

}  // namespace firedrill::lab
