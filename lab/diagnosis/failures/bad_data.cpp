// A task met a row or a file that it could not process. The plan was sound, so no earlier line could tell.
#include "lab/diagnosis/failures/failure.hpp"

namespace firedrill::lab {
namespace {

std::string progress_text(const Failure& failure) {
  if (failure.stage == nullptr) return "";
  std::int64_t succeeded = 0;
  const sim::TaskRecord* failed = nullptr;
  for (const sim::TaskRecord& task : failure.stage->tasks) {
    succeeded += task.failure || task.running ? 0 : 1;
    if (task.failure && task.failure->kind != sim::TaskFailure::Kind::Killed) failed = &task;
  }
  if (failed == nullptr) return "";
  return fmt::format(" Task {} of stage {} failed {}; {} of its {} had succeeded.", failed->index,
                     failure.stage->id, counted(failed->attempt + 1, "time"), count_text(succeeded),
                     counted(failure.stage->task_count, "task"));
}

}  // namespace

std::optional<Finding> explain_bad_data(const Failure& failure) {
  const bool bad_file = failure.says({"FAILED_READ_FILE", "CANNOT_READ_FILE_FOOTER", "is not a Parquet file",
                                      "MALFORMED_", "_CORRUPT_", "CANNOT_MERGE_SCHEMAS"});
  const bool bad_value = failure.says(
      {"CAST_INVALID_INPUT", "CAST_OVERFLOW", "DIVIDE_BY_ZERO", "REMAINDER_BY_ZERO", "ARITHMETIC_OVERFLOW",
       "NUMERIC_VALUE_OUT_OF_RANGE", "CANNOT_PARSE_", "INVALID_ARRAY_INDEX", "DATETIME_FIELD_OUT_OF_BOUNDS",
       "DUPLICATED_MAP_KEY", "NULL_MAP_KEY", "NOT_NULL_", "MULTIPLE_SOURCE_ROW",
       "MERGE_CARDINALITY_VIOLATION", "USER_RAISED_EXCEPTION", "NumberFormatException"});
  const bool upset_udf = failure.stage != nullptr && failure.says({"ValueError", "ZeroDivisionError"});
  if (!bad_file && !bad_value && !upset_udf) return std::nullopt;
  Finding finding{
      .cause = "bad_data",
      .title = bad_file ? "A file is not in the form that the reader expects"
                        : "A row has a value that the program cannot process",
      .evidence = failure.quoted() + progress_text(failure),
      .false_fixes = {"Retries: each attempt reads the same data and fails at the same place."},
  };
  if (bad_file) {
    finding.fixes = {"Move the file aside, have its source send it again, and repair the run.",
                     "Check files as they arrive, and keep the bad ones in a place of their own."};
    finding.false_fixes.emplace_back(
        "spark.sql.files.ignoreCorruptFiles: the job succeeds, and the file's rows are silently missing.");
    return finding;
  }
  if (failure.says({"MULTIPLE_SOURCE_ROW", "MERGE_CARDINALITY_VIOLATION"})) {
    finding.title = "The source of a MERGE has a key more than once";
    finding.fixes = {"Keep one source row for each key, such as the latest, before the MERGE."};
    return finding;
  }
  if (failure.error != nullptr && failure.error->origin && failure.error->origin->line > 0 &&
      failure.error->origin->line != failure.error->line) {
    finding.evidence +=
        fmt::format(" The expression was built at line {}; line {} is only the action that ran it.",
                    failure.error->origin->line, failure.error->line);
  }
  finding.fixes = {upset_udf ? "Handle the value in the UDF, and count the rows that have it."
                             : "Use the try_ form of the expression, such as try_cast or try_divide, and "
                               "count the NULLs that it gives.",
                   "Send such rows to a table of their own, and have the source correct them."};
  if (!upset_udf)
    finding.false_fixes.emplace_back(
        "Turning ANSI mode off: every such error in the job becomes a silent NULL or a wrong number.");
  return finding;
}

}  // namespace firedrill::lab
