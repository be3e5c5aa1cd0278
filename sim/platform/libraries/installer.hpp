#pragma once

#include <expected>
#include <utility>

#include "sim/driver/installed.hpp"
#include "sim/kernel/event_loop.hpp"
#include "sim/platform/libraries/library.hpp"
#include "sim/platform/libraries/repository.hpp"
#include "sim/record/cluster_record.hpp"

namespace firedrill::sim {

using RunPass = std::pair<std::int64_t, int>;  // A run's id, and how often it has been repaired.

// The libraries on one cluster, from when it starts until it stops.
// Models: scopes that hide one another (notebook, job, cluster, runtime); one run of pip for each, which
// may replace what a wider scope depends on; and installs that take turns.
// Omits: wheels that do not fit the platform, builds from source, and a package index that is down.
class Installer {
 public:
  Installer(const EventLoop& loop, const Repository& repository, RuntimeImage runtime, ClusterRecord& record);

  // What a task will see once ready(), or why it cannot start. A task's own libraries, but for a
  // notebook's, stay for the later tasks of that pass.
  std::expected<Installed, std::string> install(const std::vector<Library>& of_cluster,
                                                const std::vector<Library>& of_task, RunPass pass);
  [[nodiscard]] Instant ready() const { return ready_; }

 private:
  struct Layer {
    PackageSet packages;
    ClassPath jars;
  };
  using Failure = std::optional<std::string>;

  void update_cluster_layer(const std::vector<Library>& libraries);
  // Changes `layer` only if all can be installed.
  Failure add_to(Layer& layer, const std::vector<Library>& libraries, const std::string& scope,
                 PackageSet visible);
  Failure refuse(const std::vector<Library>& libraries, const std::string& scope, const std::string& output);
  [[nodiscard]] bool is_skipped(const Library& library, const PackageSet& visible) const;
  void note(LibraryRecord library);
  void spend(Duration duration);

  const EventLoop& loop_;
  const Repository& repository_;
  ClusterRecord& record_;
  Layer runtime_;
  Layer cluster_;
  std::vector<Library> cluster_libraries_;
  Failure cluster_failure_;
  std::map<RunPass, Layer> jobs_;
  Instant ready_;
};

}  // namespace firedrill::sim
