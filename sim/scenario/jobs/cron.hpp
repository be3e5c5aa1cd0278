#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/values/time_zone.hpp"
#include "sim/scenario/input_error.hpp"

namespace firedrill::sim {

// A Quartz expression: second, minute, hour, day of month, month, day of week and, optionally, year.
class Cron {
 public:
  Cron(std::string_view expression, TimeZone zone, const Place& place);

  // The first firing after a moment, in microseconds since 1970. A time that the clocks skip does not fire,
  // and one that they show twice fires once, unless the expression names every hour.
  [[nodiscard]] std::optional<std::int64_t> next(std::int64_t after) const;

  using Values = std::bitset<256>;  // Bit 0 is a field's least value.

 private:
  void read_day_of_month(std::string_view text, const Place& place);
  void read_day_of_week(std::string_view text, const Place& place);
  [[nodiscard]] bool fires_on(std::int64_t day) const;
  [[nodiscard]] int special_day(std::int64_t day) const;
  [[nodiscard]] std::optional<std::int64_t> next_local(std::int64_t second) const;

  TimeZone zone_;
  Values seconds_, minutes_, hours_, days_, months_, weekdays_, years_;
  std::optional<int> days_before_last_;  // L, L-3
  std::optional<int> near_day_;          // The 15 of 15W.
  bool nearest_weekday_ = false;         // W
  std::optional<int> week_;              // The 3 of 6#3, or 0 for 6L.
};

}  // namespace firedrill::sim
