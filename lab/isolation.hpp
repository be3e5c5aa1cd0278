#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "lab/host.hpp"

// Many simulations at once, each in a process of its own, so that one that aborts or never ends is a
// result like any other. No other thread of the caller may be at work.
namespace firedrill::lab {

using Words = std::vector<std::string>;

struct Isolated {
  enum class End { Returned, Rejected, Crashed, TimedOut };  // Rejected: it threw for bad input.
  End end = End::Returned;
  Words words;
  std::string complaint;  // Unless it returned.

  [[nodiscard]] const Words& value() const;  // Throws what the work would have thrown.
};

struct IsolationLimits {
  int processes = 1;
  std::chrono::seconds time{};  // Of the host, for each piece of work. Zero for no limit.
};

// Calls `work` with 0 to count - 1, and `take` with each result in that same order.
void run_isolated(std::size_t count, const IsolationLimits& limits,
                  const std::function<Words(std::size_t)>& work,
                  const std::function<void(std::size_t, Isolated)>& take);

Isolated run_isolated(std::chrono::seconds time_limit, const std::function<Words()>& work);

// What each of `count` simulations gets of the host's threads.
Host share_of(Host host, std::size_t count);

}  // namespace firedrill::lab
