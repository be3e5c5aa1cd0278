#include "engine/base/units.hpp"

#include <array>

#include <fmt/format.h>

namespace firedrill {

std::string spark_size_text(Bytes size) {
  static constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  while (unit + 1 < kUnits.size() && size.count() >> (10 * (unit + 1)) >= 2) ++unit;
  // Java rounds a half up, where printf would round it to even.
  const auto tenths = static_cast<std::int64_t>(((Int128{size.count()} * 20 >> (10 * unit)) + 1) / 2);
  return fmt::format("{}.{} {}", tenths / 10, tenths % 10, kUnits[unit]);
}

}  // namespace firedrill
