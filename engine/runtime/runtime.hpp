#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/base/conf.hpp"
#include "engine/base/random.hpp"
#include "engine/runtime/stage.hpp"

// All that the engine needs from the world around it.
namespace firedrill {

class FileSystem;

// Runs the stage's missing ancestors, then the given partitions of the stage.
struct Job {
  std::shared_ptr<Stage> stage;
  std::vector<int> partitions;
  std::string description;  // Only where Spark sets one: a listing, a broadcast.
};
enum class JobId : int {};

// A physical plan, for showing.
struct PlanNode {
  std::string name;
  std::string text;
  std::vector<PlanNode> children;
  std::optional<std::int64_t> rows;  // That it put out, where they were counted.
};
struct PlanDescription {
  std::string text;  // As explain() prints it.
  PlanNode root;
};

// The engine is straight-line code on the driver's thread. These calls block it while virtual time passes.
class JobRunner {
 public:
  virtual ~JobRunner() = default;

  virtual JobId submit(Job job) = 0;  // Returns at once.
  // Returns a job that has succeeded, once. Throws the error of one that has failed.
  virtual JobId wait_any(std::span<const JobId> jobs) = 0;
  virtual void cancel(JobId job) = 0;
  // Throws SparkError if the driver cannot do it, for want of memory.
  virtual void spend(const work::DriverStep& step) = 0;

  // Jobs in between belong to the query. Queries may nest.
  virtual void begin_query(const PlanDescription& plan) = 0;
  virtual void update_query(const PlanDescription& plan) = 0;
  virtual void end_query(const std::optional<SparkError>& error) = 0;

  [[nodiscard]] virtual int default_parallelism() = 0;  // May wait for the cluster to start.
  [[nodiscard]] virtual std::int64_t now_micros() const = 0;

  void run(Job job) {
    const JobId id = submit(std::move(job));
    wait_any({&id, 1});
  }
};

// Runs each job at once, one task after another, in no time. For tests, and for queries over a record.
std::unique_ptr<JobRunner> make_inline_runner(int default_parallelism = 1, std::int64_t now_micros = 0);

struct Runtime {
  Conf conf;
  std::shared_ptr<FileSystem> files;
  JobRunner& jobs;
  RandomStream seeds{0};  // For rand() without a seed, and names of written files.
};

}  // namespace firedrill
