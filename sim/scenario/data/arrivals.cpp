// Files that come after the start: a partition each day, and those that events add.
#include <cmath>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/values/calendar.hpp"
#include "engine/values/datetime_text.hpp"
#include "sim/kernel/time.hpp"
#include "sim/scenario/data/tables.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr std::int64_t kMaxDays = 3650;
constexpr std::int64_t kMaxDailyRows = 1'000'000'000'000;

}  // namespace

void Tables::read_daily(const yaml::Node& node, const yaml::Node* files, Entry& entry) {
  const yaml::Fields fields(node, "per_day");
  if (entry.own) reject(node.place, "'per_day' makes its rows from 'columns'; it cannot go with 'from'");
  for (const auto& [name, description] : entry.columns->present_entries()) {
    if (equals_ignoring_case(name->text(), "date"))
      reject(name->place, "'per_day' adds the column 'date' itself; remove or rename this one");
  }
  Daily daily{.rows = yaml::read_integer(fields.need("rows"), 0, kMaxDailyRows),
              .next_day = day_of_micros(options_.start_micros)};
  if (const auto* jitter = fields.find("jitter")) daily.jitter = yaml::read_fraction(*jitter);
  if (const auto* before = fields.find("days_before"))
    daily.next_day -= static_cast<std::int32_t>(yaml::read_integer(*before, 0, kMaxDays));
  entry.size = read_size(&fields.need("rows"), fields.find("files") != nullptr ? fields.find("files") : files,
                         node.place);
  entry.daily = daily;
  entry.size.rows = rows_of_day(entry, daily.next_day);
  entry.dataset->begin_partition("date=" + date_text(entry.daily->next_day++));
}

std::int64_t Tables::rows_of_day(const Entry& entry, std::int32_t day) const {
  RandomStream random =
      RandomStream(options_.seed).derive("per_day").derive(entry.dataset->location()).derive(day);
  return std::llround(static_cast<double>(entry.daily->rows) *
                      (1 + entry.daily->jitter * (2 * random.unit() - 1)));
}

std::int32_t Tables::day_at(Duration elapsed) const {
  return day_of_micros(micros_since_1970(options_.start_micros,
                                         Instant{std::min<Duration>(elapsed, std::chrono::days(kMaxDays))}));
}

// In all days up to `until`.
std::int64_t Tables::planned_rows(const Entry& entry) const {
  return entry.daily ? entry.daily->rows * (day_at(options_.until) - entry.daily->next_day + 2)
                     : entry.size.rows;
}

bool Tables::has_daily_data() const {
  return std::ranges::any_of(entries_, [](const auto& each) { return each.second.daily.has_value(); });
}

void Tables::expect_files(std::int64_t count, const Place& place) {
  expected_files_ += count;
  count_files(count, place);
}

void Tables::expect_daily_files() {
  for (const auto& [location, entry] : entries_) {
    if (!entry.daily) continue;
    const std::int64_t days = day_at(options_.until) - entry.daily->next_day + 1;
    expect_files(days * entry.dataset->first_group().files, entry.size.place);
  }
}

void Tables::add_days_until(Duration elapsed) {
  for (auto& [location, entry] : entries_) {
    while (entry.daily && entry.daily->next_day <= day_at(elapsed)) {
      const std::int32_t day = entry.daily->next_day++;
      const FileGroup& first = entry.dataset->first_group();
      const Size size{rows_of_day(entry, day), first.files, entry.size.place};
      FileGroup group = files_like(first, entry, size, nullptr, -1 - std::int64_t{day});
      entry.dataset->begin_partition("date=" + date_text(day));
      entry.dataset->publish(entry.dataset->plan(std::move(group)));
    }
  }
}

FileGroup Tables::same_again(const yaml::Node& name, const FileGroup& model, const yaml::Node* columns) {
  Entry& entry = find(name);
  return files_like(model, entry, {model.rows->shape.full_rows, model.files, name.place}, columns,
                    entry.dataset->files());
}

// New rows, without measuring again what they cost to store.
FileGroup Tables::files_like(const FileGroup& model, Entry& entry, const Size& size,
                             const yaml::Node* columns, std::int64_t salt) {
  const std::int64_t expected = std::min(expected_files_, model.files);
  expected_files_ -= expected;
  count_files(model.files - expected, size.place);
  const std::int64_t scale = entry.own ? rows_at(entry, 1, size.place)->shape.weight() : scale_;
  return {std::make_shared<const GeneratedRows>(generate(entry, size, scale, columns, salt)), model.costs,
          model.files};
}

}  // namespace firedrill::sim
