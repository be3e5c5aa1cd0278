#pragma once

#include <cstdint>

#include "engine/base/random.hpp"

// What both kernels simulate. Each host has more workers than cores. A worker computes, and then fetches
// from another host, over that host's outbound link and its own inbound one, again and again.
namespace firedrill::bench {

constexpr int kHosts = 1000;
constexpr int kCores = 2;
constexpr int kWorkersPerHost = 4;
constexpr int kTasksPerWorker = 10;
constexpr std::int64_t kLinkGigabits = 10;

struct Task {
  std::int64_t nanoseconds;  // Of one core.
  std::int64_t bytes;
  int source;
};

constexpr Task task_of(int host, int worker, int number) {
  RandomStream random = RandomStream(1).derive(host).derive(worker).derive(number);
  const auto about = [&](std::uint64_t mean) {
    return static_cast<std::int64_t>(mean / 2 + random.below(mean));
  };
  return {.nanoseconds = about(1'000'000'000),
          .bytes = about(250'000'000),
          .source = static_cast<int>((host + 1 + random.below(kHosts - 1)) % kHosts)};
}

}  // namespace firedrill::bench
