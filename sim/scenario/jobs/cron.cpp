#include "sim/scenario/jobs/cron.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

#include <fmt/format.h>

#include "engine/base/text.hpp"

namespace firedrill::sim {
namespace {

struct CronField {
  std::string_view name;
  int least = 0;
  int most = 0;
  std::string_view words;  // The names of its values, of three letters each.
};
constexpr CronField kSecondField{"second", 0, 59};
constexpr CronField kMinuteField{"minute", 0, 59};
constexpr CronField kHourField{"hour", 0, 23};
constexpr CronField kDayField{"day of the month", 1, 31};
constexpr CronField kMonthField{"month", 1, 12, "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC"};
constexpr CronField kWeekdayField{"day of the week", 1, 7, "SUNMONTUEWEDTHUFRISAT"};
constexpr CronField kYearField{"year", 1970, 2199};
constexpr std::int64_t kSecondsPerDay = kMicrosPerDay / kMicrosPerSecond;

int cron_value(std::string_view text, const CronField& field, const Place& place) {
  for (std::size_t at = 0; at < field.words.size(); at += 3) {
    if (field.words.substr(at, 3) == text) return field.least + static_cast<int>(at / 3);
  }
  int value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || value < field.least || value > field.most) {
    reject(place, fmt::format("bad cron expression: the {} is {}; use {} to {}", field.name, in_quotes(text),
                              field.least, field.most));
  }
  return value;
}

// A list of *, N, N-M, each perhaps with /STEP. A range may wrap round, as FRI-MON does.
Cron::Values cron_values(std::string_view text, const CronField& field, const Place& place) {
  Cron::Values values;
  const int size = field.most - field.least + 1;
  for (const std::string_view item : split(text, ',')) {
    const std::string_view range = item.substr(0, item.find('/'));
    const bool has_step = range.size() < item.size();
    const int step = has_step ? cron_value(item.substr(range.size() + 1), {"step", 1, field.most}, place) : 1;
    int first = field.least;
    int last = field.most;
    if (range != "*" && !(range.empty() && has_step)) {
      const std::size_t dash = range.find('-');
      first = cron_value(range.substr(0, dash), field, place);
      if (dash != std::string_view::npos) {
        last = cron_value(range.substr(dash + 1), field, place);
      } else if (!has_step) {
        last = first;
      }
    }
    if (last < first) last += size;
    for (int value = first; value <= last; value += step) values.set((value - field.least) % size);
  }
  return values;
}

}  // namespace

Cron::Cron(std::string_view expression, TimeZone zone, const Place& place) : zone_(zone) {
  std::istringstream words(to_upper(expression));
  const std::vector<std::string> parts{std::istream_iterator<std::string>(words), {}};
  if (parts.size() != 6 && parts.size() != 7) {
    reject(place,
           fmt::format("a Quartz cron expression has 6 or 7 fields and starts with the second, but this "
                       "has {}; '0 30 2 * * ?' is 02:30 each day",
                       parts.size()));
  }
  if ((parts[3] == "?") == (parts[5] == "?")) {
    reject(place, "bad cron expression: write ? for either the day of the month or the day of the week");
  }
  seconds_ = cron_values(parts[0], kSecondField, place);
  minutes_ = cron_values(parts[1], kMinuteField, place);
  hours_ = cron_values(parts[2], kHourField, place);
  read_day_of_month(parts[3] == "?" ? "*" : parts[3], place);
  months_ = cron_values(parts[4], kMonthField, place);
  read_day_of_week(parts[5] == "?" ? "*" : parts[5], place);
  years_ = cron_values(parts.size() == 7 ? parts[6] : "*", kYearField, place);
}

void Cron::read_day_of_month(std::string_view text, const Place& place) {
  nearest_weekday_ = text.ends_with('W');
  if (nearest_weekday_) text.remove_suffix(1);
  if (text == "L" || text.starts_with("L-")) {
    days_before_last_ =
        text == "L" ? 0 : cron_value(text.substr(2), {"offset from the last day", 0, 30}, place);
  } else if (nearest_weekday_) {
    near_day_ = cron_value(text, kDayField, place);
  } else {
    days_ = cron_values(text, kDayField, place);
  }
}

void Cron::read_day_of_week(std::string_view text, const Place& place) {
  if (text == "L") text = "SAT";
  const std::size_t mark = text.ends_with('L') ? text.size() - 1 : text.find('#');
  if (mark == std::string_view::npos) {
    weekdays_ = cron_values(text, kWeekdayField, place);
    return;
  }
  weekdays_.set(cron_value(text.substr(0, mark), kWeekdayField, place) - 1);
  week_ = text[mark] == 'L' ? 0 : cron_value(text.substr(mark + 1), {"week of the month", 1, 5}, place);
}

// What L or W means in the month of `day`. W never leaves the month.
int Cron::special_day(std::int64_t day) const {
  const CivilDate date = CivilDate::of(day);
  const int last = days_in_month(date.year, date.month);
  const int wanted = near_day_ ? *near_day_ : last - days_before_last_.value_or(0);
  if (!nearest_weekday_ || wanted < 1 || wanted > last) return wanted;
  const int weekday = weekday_of(day - date.day + wanted);
  if (weekday == 5) return wanted == 1 ? 3 : wanted - 1;
  if (weekday == 6) return wanted == last ? wanted - 2 : wanted + 1;
  return wanted;
}

bool Cron::fires_on(std::int64_t day) const {
  const CivilDate date = CivilDate::of(day);
  if (date.year < kYearField.least || !years_[date.year - kYearField.least] || !months_[date.month - 1])
    return false;
  if (days_.none()) return date.day == special_day(day);
  if (!days_[date.day - 1] || !weekdays_[(weekday_of(day) + 1) % 7]) return false;
  if (week_ == 0) return date.day + 7 > days_in_month(date.year, date.month);
  return !week_ || (date.day + 6) / 7 == *week_;
}

// The first match at or after a second of local time.
std::optional<std::int64_t> Cron::next_local(std::int64_t second) const {
  constexpr std::int64_t kEnd = CivilDate{.year = kYearField.most + 1}.days() * kSecondsPerDay;
  const auto skip = [&](std::int64_t unit) { second += unit - floor_mod(second, unit); };
  while (second < kEnd) {
    const std::int64_t of_day = floor_mod(second, kSecondsPerDay);
    if (!fires_on(floor_div(second, kSecondsPerDay))) {
      skip(kSecondsPerDay);
    } else if (!hours_[of_day / 3600]) {
      skip(3600);
    } else if (!minutes_[of_day / 60 % 60]) {
      skip(60);
    } else if (!seconds_[of_day % 60]) {
      skip(1);
    } else {
      return second;
    }
  }
  return std::nullopt;
}

std::optional<std::int64_t> Cron::next(std::int64_t after) const {
  const auto first_from = [&](int offset) -> std::optional<std::int64_t> {
    const std::optional<int> preferred = hours_.count() == 24 ? std::optional(offset) : std::nullopt;
    for (auto local = next_local(floor_div(after, kMicrosPerSecond) + offset + 1); local;
         local = next_local(*local + 1)) {
      const std::int64_t moment = zone_.to_utc(*local * kMicrosPerSecond, preferred);
      if (moment > after && zone_.to_local(moment) == *local * kMicrosPerSecond) return moment;
    }
    return std::nullopt;
  };
  // If the clocks are about to go back, the next firing may have an earlier local time than now.
  const int offset = zone_.offset_at(after);
  const int coming = zone_.offset_at(after + 2 * kMicrosPerHour);
  const std::optional<std::int64_t> ahead = first_from(offset);
  const std::optional<std::int64_t> repeated = coming < offset ? first_from(coming) : std::nullopt;
  return ahead && repeated ? std::min(ahead, repeated) : ahead ? ahead : repeated;
}

}  // namespace firedrill::sim
