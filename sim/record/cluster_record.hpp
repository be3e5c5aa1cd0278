#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/kernel/time.hpp"

namespace firedrill::sim {

class JsonWriter;

enum class ClusterKind { AllPurpose, Job, Serverless };
std::string_view kind_name(ClusterKind kind);  // "ALL_PURPOSE", "JOB" or "SERVERLESS"

struct ClusterEvent {
  Instant at;
  std::string type;  // The Clusters API's: "RUNNING", "NODES_LOST", "DRIVER_NOT_RESPONDING".
  std::string message;
};

// One machine, for as long as it was billed.
struct NodeUse {
  std::string node_type;
  bool driver = false;
  bool spot = false;
  double dbu_per_hour = 0;
  double dollars_per_hour = 0;  // The cloud's price on demand. Zero for serverless.
  Instant from;
  std::optional<Instant> until;  // None while it is in use.
};

struct InitScriptRecord {
  std::string path;
  std::string status;  // "SUCCEEDED", "FAILED_EXECUTION", "FAILED_FETCH" or "NOT_EXECUTED".
  std::optional<int> exit_code;
  Instant start;
  Duration duration{};
  std::string stdout_text;
  std::string stderr_text;
};

// One library as it was installed, or not. Those that the runtime provides are not listed.
struct LibraryRecord {
  std::string name;
  std::string requested;  // "tablekit<2". Empty for one that came as a dependency.
  std::string version;    // Empty unless it was installed.
  std::string scope;      // "cluster", "job" or "notebook".
  std::string status;     // "INSTALLED", "FAILED", "SKIPPED" or "UNINSTALLED".
  std::string hides;      // The version of a wider scope, or of the runtime, that it takes the place of.
  std::string message;    // Why it failed or was skipped.
  Instant at;
};

// One life of a cluster. A shared one that is started again after it terminated has another.
struct ClusterRecord {
  int id = 0;
  std::string key;
  ClusterKind kind = ClusterKind::AllPurpose;
  std::optional<std::int64_t> run;  // That a job cluster belongs to.
  std::string node_type;            // As last started, like the next three.
  std::string driver_node_type;
  int workers = 0;
  std::string spark_version;
  std::map<std::string, std::string> tags;

  std::optional<std::string> termination_code;  // None if it ended normally.
  std::string termination_type;                 // "CLIENT_ERROR" or "CLOUD_FAILURE", with a code.
  std::string termination_message;

  std::vector<ClusterEvent> events;
  std::vector<NodeUse> nodes;
  std::vector<InitScriptRecord> init_scripts;  // Of the last time that they ran.
  std::vector<LibraryRecord> libraries;
};

void write_cluster(JsonWriter& json, const ClusterRecord& cluster);

}  // namespace firedrill::sim
