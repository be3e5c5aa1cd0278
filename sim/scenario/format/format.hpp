#pragma once

#include "sim/scenario/yaml/form.hpp"

// Every key of the scenario format, with its type and meaning. A key that is not here is refused before any
// reader sees it, and `firedrill schema` prints the same tables.
namespace firedrill::sim::forms {

using yaml::Form;
using yaml::idle_key, yaml::list_of, yaml::map_of, yaml::unnamed;
using yaml::kAnything, yaml::kDuration, yaml::kFlag, yaml::kInteger, yaml::kMoment, yaml::kNumber;
using yaml::kRate, yaml::kShare, yaml::kSize, yaml::kText, yaml::kTimestamp;

inline constexpr auto kRequired = yaml::Key::Role::Required;
inline constexpr auto kKind = yaml::Key::Role::Kind;

// One of these texts. A reader may go by its position among them.
inline Form among(yaml::Keys choices) {
  return {.scalar = yaml::Scalar::Text, .choices = std::move(choices)};
}

// scenario_forms.cpp
extern const Form kScenario;

// data_forms.cpp
extern const Form kDataEntry, kColumn;

// event_forms.cpp
extern const Form kEvent, kEventTrigger;

// compute_forms.cpp
extern const Form kComputeKeys, kCluster, kInitScript, kLibrary, kCloud, kScript;
extern const Form kNetworkState;

// job_forms.cpp
extern const Form kJobs, kJob, kRunAs, kJobTrigger, kWatch, kEmails;
extern const Form kHealthMetric, kPauseStatus, kPeriodUnit, kRetryMode, kPerformanceTarget;

// task_forms.cpp
extern const Form kTask, kTaskKeys, kProgram, kStandIn, kRunIf, kComparison;

// exercise_forms.cpp
extern const Form kExercise, kVaryRule, kQuestion, kValueQuestion, kChoiceQuestion, kFixQuestion;

}  // namespace firedrill::sim::forms
