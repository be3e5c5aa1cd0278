#include "engine/values/time_zone.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <map>
#include <mutex>
#include <vector>

#include <fmt/format.h>

#include "engine/base/error.hpp"
#include "engine/values/number_text.hpp"

namespace firedrill {

// A region's periods of one offset, copied out of the standard library, whose lookups take a lock.
struct TimeZone::Region {
  std::string id;
  std::vector<std::int64_t> starts;  // In seconds.
  std::vector<int> offsets;
  std::vector<std::string> abbreviations;

  // The rules no longer change by then, and the calendar repeats every 400 years.
  static constexpr std::int64_t kCycleStart = CivilDate{.year = 2100}.days() * 86'400;
  static constexpr std::int64_t kCycle = std::int64_t{146'097} * 86'400;

  [[nodiscard]] std::size_t period_at(std::int64_t micros) const {
    std::int64_t second = floor_div(micros, kMicrosPerSecond);
    if (second >= kCycleStart) second = kCycleStart + (second - kCycleStart) % kCycle;
    return std::ranges::upper_bound(starts, second) - starts.begin() - 1;
  }
};

namespace {

// Java's ZoneId.SHORT_IDS.
constexpr std::pair<std::string_view, std::string_view> kShortZoneIds[] = {
    {"ACT", "Australia/Darwin"},
    {"AET", "Australia/Sydney"},
    {"AGT", "America/Argentina/Buenos_Aires"},
    {"ART", "Africa/Cairo"},
    {"AST", "America/Anchorage"},
    {"BET", "America/Sao_Paulo"},
    {"BST", "Asia/Dhaka"},
    {"CAT", "Africa/Harare"},
    {"CNT", "America/St_Johns"},
    {"CST", "America/Chicago"},
    {"CTT", "Asia/Shanghai"},
    {"EAT", "Africa/Addis_Ababa"},
    {"ECT", "Europe/Paris"},
    {"EST", "-05:00"},
    {"HST", "-10:00"},
    {"IET", "America/Indiana/Indianapolis"},
    {"IST", "Asia/Kolkata"},
    {"JST", "Asia/Tokyo"},
    {"MIT", "Pacific/Apia"},
    {"MST", "-07:00"},
    {"NET", "Asia/Yerevan"},
    {"NST", "Pacific/Auckland"},
    {"PLT", "Asia/Karachi"},
    {"PNT", "America/Phoenix"},
    {"PRT", "America/Puerto_Rico"},
    {"PST", "America/Los_Angeles"},
    {"SST", "Pacific/Guadalcanal"},
    {"VST", "Asia/Ho_Chi_Minh"},
};

// +h, +hh, +hhmm, +hhmmss, or with colons.
std::optional<int> parse_zone_offset(std::string_view text) {
  if (text.size() < 2 || (text[0] != '+' && text[0] != '-')) return std::nullopt;
  const bool negative = text[0] == '-';
  const bool colons = text.contains(':');
  text.remove_prefix(1);
  int seconds = 0;
  for (const int unit : {3600, 60, 1}) {
    const std::size_t width = colons ? std::min(text.find(':'), text.size()) : std::min(text.size(), 2UZ);
    const std::string_view digits = text.substr(0, width);
    const bool may_be_short = colons ? unit != 1 : unit == 3600;
    if (width > 2 || width < (may_be_short ? 1U : 2U) || !std::ranges::all_of(digits, is_ascii_digit))
      return std::nullopt;
    const auto value = static_cast<int>(*parse_integer(digits));
    seconds += value * unit;
    if (value > 59 || seconds > 18 * 3600) return std::nullopt;
    if (width == text.size()) return negative ? -seconds : seconds;
    text.remove_prefix(width + (colons ? 1 : 0));
  }
  return std::nullopt;
}

const std::chrono::time_zone* locate_region(std::string_view id) {
  try {
    return std::chrono::locate_zone(id);
  } catch (const std::runtime_error&) {
    return nullptr;
  }
}

const TimeZone::Region* find_region(std::string_view id) {
  using Region = TimeZone::Region;
  static std::mutex mutex;
  static std::map<std::string, Region, std::less<>> regions;
  const std::scoped_lock lock(mutex);
  if (const auto known = regions.find(id); known != regions.end()) return &known->second;
  const std::chrono::time_zone* zone = locate_region(id);
  if (zone == nullptr) return nullptr;

  Region region{.id = std::string(id)};
  for (std::int64_t second = CivilDate{.year = 1800}.days() * 86'400;
       second < Region::kCycleStart + Region::kCycle;) {
    const std::chrono::sys_info period =
        zone->get_info(std::chrono::sys_seconds(std::chrono::seconds(second)));
    region.starts.push_back(region.starts.empty() ? std::numeric_limits<std::int64_t>::min() : second);
    region.offsets.push_back(static_cast<int>(period.offset.count()));
    region.abbreviations.push_back(period.abbrev);
    second = period.end.time_since_epoch().count();
  }
  return &regions.emplace(id, std::move(region)).first->second;
}

}  // namespace

TimeZone TimeZone::of_offset(int seconds) {
  TimeZone zone;
  zone.offset_ = seconds;
  zone.prefix_ = "";
  return zone;
}

std::optional<TimeZone> TimeZone::find(std::string_view id) {
  if (id == "Z") return of_offset(0);
  TimeZone zone;
  for (const std::string_view prefix : {"UTC", "GMT", "UT", "Etc/UTC", ""}) {
    if (id.empty() || !id.starts_with(prefix)) continue;
    const std::optional<int> offset = id == prefix ? 0 : parse_zone_offset(id.substr(prefix.size()));
    if (!offset) continue;
    zone.offset_ = *offset;
    zone.prefix_ = prefix;
    return zone;
  }
  for (const auto& [short_id, long_id] : kShortZoneIds) {
    if (id == short_id) return find(long_id);
  }
  if (id.empty() || id[0] < 'A' || id[0] > 'Z') return std::nullopt;
  zone.region_ = find_region(id);
  return zone.region_ != nullptr ? std::optional(zone) : std::nullopt;
}

TimeZone TimeZone::of(std::string_view id) {
  if (const std::optional<TimeZone> zone = find(id)) return *zone;
  fail(ErrorClass::DateTime, "INVALID_TIMEZONE",
       fmt::format("The timezone: {} is invalid. Give a region such as 'America/Los_Angeles', or an offset "
                   "from -18:00 to +18:00 such as '+01:00'.",
                   id));
}

std::string TimeZone::id() const {
  if (region_ != nullptr) return region_->id;
  if (offset_ == 0) return prefix_.empty() ? "Z" : std::string(prefix_);
  const int size = std::abs(offset_);
  const std::string text =
      fmt::format("{}{}{:02}:{:02}", prefix_, offset_ < 0 ? '-' : '+', size / 3600, size / 60 % 60);
  return size % 60 == 0 ? text : fmt::format("{}:{:02}", text, size % 60);
}

std::string TimeZone::abbreviation_at(std::int64_t micros) const {
  if (region_ != nullptr) return region_->abbreviations[region_->period_at(micros)];
  return prefix_ == "Etc/UTC" ? "UTC" : id();
}

std::int64_t TimeZone::start_of_day(std::int64_t days) const {
  std::int64_t local = 0;
  if (__builtin_mul_overflow(days, kMicrosPerDay, &local)) fail(ErrorClass::Arithmetic, "", "long overflow");
  return to_utc(local);
}

int TimeZone::region_offset(std::int64_t micros) const {
  return region_->offsets[region_->period_at(micros)];
}

int TimeZone::local_offset(std::int64_t local_micros, std::optional<int> preferred) const {
  const auto fits = [&](int offset) {
    return region_offset(local_micros - offset * kMicrosPerSecond) == offset;
  };
  if (preferred && fits(*preferred)) return *preferred;
  // No offset reaches a day, so these are the offsets on the two sides of any change nearby.
  const int before = region_offset(local_micros - kMicrosPerDay);
  const int after = region_offset(local_micros + kMicrosPerDay);
  return before == after || fits(before) || !fits(after) ? before : after;
}

}  // namespace firedrill
