#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lab/explore/draw.hpp"
#include "lab/explore/invariants.hpp"
#include "lab/isolation.hpp"

namespace firedrill::lab {

// A scenario under some choices, simulated twice and checked.
struct Trial {
  Choices choices;  // Without any that the scenario's cluster refuses.
  std::string
      result;  // Of the first run that did not succeed, or "SUCCESS". "CRASHED" if there is no record.
  std::string digest;
  bool answer_compared = false;
  std::vector<std::string> rare_paths;
  std::optional<Violation> violation;
};

struct ExploredScenario {
  std::filesystem::path file;
  sim::Overrides overrides;
  Host host;
  std::chrono::seconds time_limit{};  // Of the host, for each trial.
};

class Explorer {
 public:
  // Plays the calm run, which is the scenario as it is written. Throws InputError.
  explicit Explorer(ExploredScenario scenario);

  [[nodiscard]] const std::string& calm_result() const { return calm_result_; }

  // `take` gets the trials in the order of the seeds.
  void explore(std::span<const std::uint64_t> seeds,
               const std::function<void(std::uint64_t, Trial)>& take) const;
  // Takes choices away until each that is left is needed to break the same invariant.
  [[nodiscard]] Trial shrink(Trial failed) const;

  // A scenario that `extends` the explored one, named `base`, with the choices.
  [[nodiscard]] std::string replay_text(const Trial& failed, const std::string& base) const;
  // Checks such a file against the calm run.
  [[nodiscard]] Trial replay(const std::filesystem::path& file) const;

 private:
  [[nodiscard]] sim::Overrides overrides_with(const Choices& choices) const;
  [[nodiscard]] Choices accepted(const Choices& drawn) const;
  [[nodiscard]] Words check(const std::filesystem::path& file, const sim::Overrides& overrides) const;
  void try_each(std::size_t count, const std::function<Choices(std::size_t)>& choices_of,
                const std::function<void(std::size_t, Trial)>& take) const;

  ExploredScenario scenario_;
  std::string calm_result_;
  Targets targets_;
  Answer calm_answer_;
  ErrorKinds calm_errors_;
};

}  // namespace firedrill::lab
