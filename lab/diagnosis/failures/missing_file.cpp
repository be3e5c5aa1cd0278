// A path was wrong from the start, or a file went between the listing and the task that was to read it.
#include "lab/diagnosis/failures/failure.hpp"

namespace firedrill::lab {

std::optional<Finding> explain_missing_file(const Failure& failure) {
  if (failure.says({"FILE_NOT_EXIST", "FileNotFoundException"})) {
    return Finding{
        .cause = "missing_file",
        .title = "A file was deleted after Spark had listed it",
        .evidence = failure.quoted() +
                    " Spark lists files at the line that reads them, and opens them only at the action.",
        .fixes = {"Read the path again, which takes a new listing.",
                  "Keep whatever deletes or overwrites these files from running at the same time.",
                  "Keep the data in a table format whose readers see a snapshot."},
        .false_fixes = {"spark.sql.files.ignoreMissingFiles: the job succeeds, and the file's rows are "
                        "silently missing."},
    };
  }
  if (!failure.says({"PATH_NOT_FOUND", "Path does not exist", "FileNotFoundError", "UNABLE_TO_INFER_SCHEMA"}))
    return std::nullopt;
  return Finding{
      .cause = "missing_file",
      .title = "There is no data at a path that the program reads",
      .evidence = failure.quoted(),
      .fixes = {"Check the path's spelling, and any parameter that goes into it.",
                "If another job writes it, depend on that job, or start when the file arrives."},
      .false_fixes =
          {"spark.sql.files.ignoreMissingFiles: it covers only files that go after they were listed."},
  };
}

}  // namespace firedrill::lab
