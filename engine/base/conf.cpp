#include "engine/base/conf.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "engine/base/error.hpp"
#include "engine/base/settings.hpp"
#include "engine/base/text.hpp"

namespace firedrill {
namespace {

using SettingKind = Setting::Kind;
using UnitTable = std::initializer_list<std::pair<std::string_view, std::int64_t>>;

template <class T>
std::optional<T> setting_number(std::string_view text) {
  text = trim(text);
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

// A whole number and one of the units, of which the empty one may be.
std::optional<std::int64_t> setting_quantity(std::string_view text, UnitTable units) {
  const std::string lower = to_lower(trim(text));
  const std::size_t unit_at = std::min(lower.find_first_not_of("-0123456789"), lower.size());
  const auto count = setting_number<std::int64_t>(lower.substr(0, unit_at));
  for (const auto& [unit, factor] : units) {
    std::int64_t product = 0;
    if (count && lower.substr(unit_at) == unit && !__builtin_mul_overflow(*count, factor, &product))
      return product;
  }
  return std::nullopt;
}

std::optional<std::int64_t> setting_size(std::string_view text, SettingKind kind) {
  constexpr std::int64_t k = 1024;
  constexpr std::int64_t m = k * k;
  // clang-format off
  return setting_quantity(text, {{"", kind == SettingKind::Mebibytes ? m : 1}, {"b", 1}, {"k", k}, {"kb", k},
                                 {"m", m}, {"mb", m}, {"g", m * k}, {"gb", m * k}, {"t", m * m}, {"tb", m * m},
                                 {"p", m * m * k}, {"pb", m * m * k}});
  // clang-format on
}

std::optional<std::int64_t> setting_nanoseconds(std::string_view text, SettingKind kind) {
  constexpr std::int64_t ms = 1'000'000;
  constexpr std::int64_t s = 1000 * ms;
  // clang-format off
  return setting_quantity(text, {{"", kind == SettingKind::Seconds ? s : ms}, {"us", 1000}, {"ms", ms}, {"s", s},
                                 {"m", 60 * s}, {"min", 60 * s}, {"h", 3600 * s}, {"d", 86'400 * s}});
  // clang-format on
}

void check_setting(const Setting& setting, const std::string& value) {
  const auto require = [&](bool holds, const char* kind, const std::string& rule) {
    if (holds) return;
    fail(ErrorClass::IllegalArgument, fmt::format("INVALID_CONF_VALUE.{}", kind),
         fmt::format("The value '{}' in the config \"{}\" is invalid. {}", value, setting.key, rule));
  };
  const auto require_type = [&](bool holds, const char* type) {
    require(holds, "TYPE_MISMATCH", fmt::format("It should be a/an '{}' value.", type));
  };
  const auto is = [&](std::string_view word) { return equals_ignoring_case(trim(value), word); };
  switch (setting.kind) {
    case SettingKind::Text:
      return;
    case SettingKind::Flag:
      return require_type(is("true") || is("false"), "boolean");
    case SettingKind::Integer:
      return require_type(setting_number<std::int64_t>(value).has_value(), "int");
    case SettingKind::Count:
      require_type(setting_number<std::int32_t>(value).has_value(), "int");
      return require(setting_number<std::int32_t>(value) > 0, "REQUIREMENT",
                     fmt::format("The value of {} must be positive", setting.key));
    case SettingKind::Number:
      return require_type(setting_number<double>(value).has_value(), "double");
    case SettingKind::Size:
    case SettingKind::Mebibytes:
      return require_type(setting_size(value, setting.kind).has_value(), "bytes in BYTE");
    case SettingKind::Seconds:
    case SettingKind::Milliseconds:
      return require_type(setting_nanoseconds(value, setting.kind).has_value(), "time");
    case SettingKind::Choice:
      return require(std::ranges::any_of(split(setting.choices, ','), is), "OUT_OF_RANGE_OF_OPTIONS",
                     fmt::format("It should be one of '{}'.", setting.choices));
    case SettingKind::Fixed:
      if (!is(*setting.fallback)) not_supported(fmt::format("{}={}", setting.key, value));
  }
}

}  // namespace

void Conf::set(const std::string& key, const std::string& value) {
  const Setting* setting = find_setting(key);
  if (setting != nullptr) check_setting(*setting, value);
  // Each of these switches back to some older answer.
  if (setting == nullptr && key.starts_with("spark.sql.legacy.") && !equals_ignoring_case(value, "false") &&
      !equals_ignoring_case(value, "CORRECTED")) {
    not_supported(fmt::format("{}={}", key, value));
  }
  Entries changed = *entries_;
  changed[key] = setting != nullptr && setting->kind == SettingKind::Choice ? to_upper(trim(value)) : value;
  entries_ = std::make_shared<Entries>(std::move(changed));
}

void Conf::unset(const std::string& key) {
  Entries changed = *entries_;
  changed.erase(key);
  entries_ = std::make_shared<Entries>(std::move(changed));
}

std::optional<std::string> Conf::find(std::string_view key) const {
  if (const auto found = entries_->find(key); found != entries_->end()) return found->second;
  const Setting* setting = find_setting(key);
  if (setting == nullptr || !setting->fallback) return std::nullopt;
  return std::string(*setting->fallback);
}

std::string Conf::text(std::string_view key) const {
  std::optional<std::string> value = find(key);
  if (!value) invariant_broken(fmt::format("a value for {}", key));
  return std::move(*value);
}

bool Conf::flag(std::string_view key) const { return equals_ignoring_case(trim(text(key)), "true"); }
std::int64_t Conf::integer(std::string_view key) const {
  return setting_number<std::int64_t>(text(key)).value();
}
double Conf::number(std::string_view key) const { return setting_number<double>(text(key)).value(); }
Bytes Conf::bytes(std::string_view key) const { return byte_limit(key).value_or(Bytes{}); }

std::optional<Bytes> Conf::byte_limit(std::string_view key) const {
  FD_CHECK(is_modelled(key));
  const std::int64_t count = setting_size(text(key), find_setting(key)->kind).value();
  return count < 0 ? std::nullopt : std::optional(Bytes{count});
}

Duration Conf::duration(std::string_view key) const {
  FD_CHECK(is_modelled(key));
  return Duration{setting_nanoseconds(text(key), find_setting(key)->kind).value()};
}

bool Conf::same_name(std::string_view a, std::string_view b) const {
  return a == b || (equals_ignoring_case(a, b) && !case_sensitive());
}

bool Conf::is_modelled(std::string_view key) { return find_setting(key) != nullptr; }

bool Conf::is_static(std::string_view key) {
  if (key == "spark.sql.warehouse.dir") return true;
  return is_modelled(key) && !key.starts_with("spark.sql.") && !key.starts_with("spark.app.") &&
         key != "spark.master";
}

}  // namespace firedrill
