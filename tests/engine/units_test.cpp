#include "engine/base/units.hpp"

#include <catch2/catch_test_macros.hpp>

namespace firedrill {

TEST_CASE("scaling a size does not overflow on the way") {
  CHECK(gibibytes(52).scaled(1'000'000'000, 1'000'000'000) == gibibytes(52));
  CHECK(gibibytes(52).scaled(INT64_MAX, 1).count() == INT64_MAX);
}

}  // namespace firedrill
