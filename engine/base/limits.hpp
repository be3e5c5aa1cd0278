#pragma once

#include <cstdint>

// What the engine takes on. Each figure is far above real use, and docs/limits.md states it.
namespace firedrill::limits {

inline constexpr std::int64_t kSqlTokens = 1'000'000;
inline constexpr int kExpressionDepth = 1000;  // Spark's own stack overflows at about this depth.
inline constexpr std::int64_t kExpressionSize = 1'000'000;
inline constexpr int kPlanDepth = 6000;  // Plans are walked recursively.
inline constexpr std::int64_t kPlanSize = 100'000;
inline constexpr std::int64_t kColumns = 100'000;
inline constexpr int kTypeDepth = 1024;  // Above what JSON may nest.
inline constexpr std::int64_t kTypeSize = 1'000'000;
inline constexpr std::int64_t kPartitions = 2'000'000;
inline constexpr std::int64_t kRangeRows = 1'000'000'000'000;

// Enough for kPlanDepth and kExpressionDepth together.
inline constexpr std::int64_t kStackBytes = std::int64_t{16} << 20;

[[noreturn]] void refuse(std::int64_t limit, const char* what, const char* advice);

// Throws NOT_SUPPORTED if `count` is over `limit`. `what` is a plural: "partitions in a stage".
inline void check(std::int64_t count, std::int64_t limit, const char* what, const char* advice = "") {
  if (count > limit) refuse(limit, what, advice);
}

inline int checked_partitions(std::int64_t count) {
  check(count, kPartitions, "partitions in a stage or a shuffle");
  return static_cast<int>(count);
}

}  // namespace firedrill::limits
