#include "engine/adaptive/size_runs.hpp"

#include <catch2/catch_test_macros.hpp>

#include "engine/base/spark_random.hpp"

namespace firedrill {

TEST_CASE("A map status rounds a block up to a power of 1.1") {
  CHECK(reported_size(Bytes{0}) == 0);
  CHECK(reported_size(Bytes{1}) == 1);
  CHECK(reported_size(Bytes{56}) == 60);
  CHECK(reported_size(Bytes{1000}) == 1051);
  CHECK(reported_size(Bytes{63948}) == 69653);
  CHECK(reported_size(gibibytes(100)) == 35903328718);
}

TEST_CASE("A run below the least size joins its smaller neighbour") {
  CHECK(coalesce_sizes(Sizes{60, 60, 30, 100}, {0, 4}, 100, 1) == SizeRuns{{0, 1}, {1, 3}, {3, 4}});
  CHECK(coalesce_sizes(Sizes{98, 5, 120}, {0, 3}, 100, 10) == SizeRuns{{0, 2}, {2, 3}});
  CHECK(coalesce_sizes(Sizes{120, 5, 98}, {0, 3}, 100, 10) == SizeRuns{{0, 1}, {1, 3}});
  CHECK(coalesce_sizes(Sizes{0, 0}, {0, 2}, 100, 10).empty());
}

TEST_CASE("A split never cuts one size, and merges small pieces") {
  CHECK(split_sizes(Sizes{900}, 100, 0.2) == SizeRuns{{0, 1}});
  CHECK(split_sizes(Sizes{90, 90, 90}, 100, 0.2) == SizeRuns{{0, 1}, {1, 2}, {2, 3}});
  CHECK(split_sizes(Sizes{200, 200, 15}, 100, 0.2) == SizeRuns{{0, 1}, {1, 3}});
  CHECK(divide_evenly(10, 4) == SizeRuns{{0, 3}, {3, 6}, {6, 8}, {8, 10}});
}

TEST_CASE("Runs cover each size that is not zero exactly once") {
  XorShiftRandom random(7);
  for (int round = 0; round < 500; ++round) {
    Sizes sizes(1 + random.next_int(12));
    for (std::int64_t& size : sizes) size = std::max(0, random.next_int(300) - 100);
    const SizeRun all{0, static_cast<int>(sizes.size())};
    for (const SizeRuns& runs :
         {coalesce_sizes(sizes, all, 100, random.next_int(100)), split_sizes(sizes, 100, 0.2)}) {
      Sizes covered(sizes.size());
      for (const SizeRun run : runs) {
        for (int index = run.begin; index < run.end; ++index) covered[index] += sizes[index];
      }
      REQUIRE(covered == sizes);
    }
  }
}

}  // namespace firedrill
