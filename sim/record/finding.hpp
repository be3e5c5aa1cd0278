#pragma once

#include <optional>
#include <string>
#include <vector>

namespace firedrill::sim {

// Where a finding's evidence is, as far down as it applies.
struct FindingPlace {
  std::optional<int> run;      // Indexes the record's runs.
  std::string task;            // A task key of that run, or empty.
  std::optional<int> attempt;  // Indexes that task's attempts.
  std::optional<int> stage;    // Spark's id, in that attempt's application.
  int stage_attempt = 0;
  std::optional<int> cluster;  // Indexes the record's clusters.
};

struct Finding {
  std::string cause;  // "data_skew"
  std::string title;  // "One task of stage 4 has far more data than the others"
  std::string evidence;
  std::vector<std::string> fixes;        // From least to most effort.
  std::vector<std::string> false_fixes;  // Tempting, each with why it will not help.
  FindingPlace place;
};

}  // namespace firedrill::sim
