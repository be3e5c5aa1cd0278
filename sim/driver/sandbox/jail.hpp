#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <span>

#include "sim/driver/descriptor.hpp"

// All that is particular to Linux's sandbox is in this folder.
namespace firedrill::sim {

namespace jail_limits {

inline constexpr std::uint64_t kCpuSeconds = 60;  // Of each process, as is its memory.
inline constexpr std::uint64_t kAddressSpace = std::uint64_t{4} << 30U;
inline constexpr std::uint64_t kOutputBytes = std::uint64_t{16} << 20U;
inline constexpr std::uint64_t kMessageBytes = std::uint64_t{1} << 30U;
inline constexpr std::int64_t kRequests = 500'000;    // Calls to Spark, sleeps and reads of the clock.
inline constexpr std::chrono::seconds kSilence{120};  // Of the host: a process that blocks uses no CPU.

}  // namespace jail_limits

// What a Python process may do: read Python's own files and the given folders, and compute.
// Landlock keeps it from all other files and from writing any. A seccomp filter keeps it from the network,
// from starting processes and from signalling ours. Neither needs privileges, and neither can be undone. Not
// hidden: whether a path exists, and its size and dates.
class Jail {
 public:
  static bool is_possible();  // On this kernel.
  Jail(const std::filesystem::path& interpreter, std::span<const std::filesystem::path> readable);

  // Between vfork and exec, so it only makes system calls. False if one fails.
  [[nodiscard]] bool enter() const;

 private:
  Descriptor rules_;
  std::span<const std::uint64_t> filter_;
};

// The seccomp program, each instruction as one word.
std::span<const std::uint64_t> system_call_filter();

}  // namespace firedrill::sim
