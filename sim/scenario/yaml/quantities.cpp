#include "sim/scenario/yaml/quantities.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "sim/record/json_writer.hpp"

namespace firedrill::sim::yaml {
namespace {

using Units = std::map<std::string, double, std::less<>>;

template <class T>
std::optional<T> parse_whole_text(std::string_view text) {
  std::string digits(text.starts_with('+') ? text.substr(1) : text);
  if (digits.starts_with('_')) return std::nullopt;
  std::erase(digits, '_');
  T value{};
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

// Takes one number and its unit off the front of `text`.
std::optional<double> take_quantity(std::string_view& text, const Units& units) {
  const std::size_t unit_begin = std::min(text.size(), text.find_first_not_of("0123456789._"));
  const std::size_t unit_end = std::min(text.size(), text.find_first_of("0123456789", unit_begin));
  const auto number = parse_number(text.substr(0, unit_begin));
  const auto unit = units.find(to_lower(trim(text.substr(unit_begin, unit_end - unit_begin))));
  text.remove_prefix(unit_end);
  return number && unit != units.end() ? std::optional(*number * unit->second) : std::nullopt;
}

Units size_units(std::string_view suffix) {
  Units units{{fmt::format("b{}", suffix), 1}};
  double bytes = 1;
  for (const char prefix : std::string_view("kmgtp")) {
    bytes *= 1024;
    for (const char* ending : {"", "b", "ib"}) units[fmt::format("{}{}{}", prefix, ending, suffix)] = bytes;
  }
  return units;
}

Bytes read_bytes(const Node& node, const Units& units, double least, std::string_view expected) {
  constexpr double kPebibyte = 0x1p50;
  std::string_view text = node.scalar;
  const auto bytes = text == "0" ? 0.0 : take_quantity(text, units);
  if (!bytes || (!text.empty() && node.scalar != "0") || *bytes < least || *bytes > kPebibyte) {
    node.reject_as_not(expected);
  }
  return Bytes{std::llround(*bytes)};
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  const auto number = parse_whole_text<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  if (const auto exact = parse_whole_text<std::int64_t>(text)) return exact;
  const auto number = parse_number(text);
  if (!number || *number != std::floor(*number) || std::abs(*number) >= 0x1p63) return std::nullopt;
  return static_cast<std::int64_t>(*number);
}

std::int64_t read_integer(const Node& node, std::int64_t least, std::int64_t most) {
  const auto value = parse_integer(node.scalar);
  if (value && *value >= least && *value <= most) return *value;
  if (most != INT64_MAX)
    node.reject_as_not(fmt::format("a whole number from {} to the limit of {}", least, most));
  if (least != INT64_MIN) node.reject_as_not(fmt::format("a whole number of at least {}", least));
  node.reject_as_not("a whole number, such as 12, 2_000_000 or 2e6");
}

double read_number(const Node& node, double least, double most) {
  const auto value = parse_number(node.scalar);
  if (!value || *value < least || *value > most) {
    node.reject_as_not(fmt::format("a number from {} to {}", least, most));
  }
  return *value;
}

double read_fraction(const Node& node) {
  const std::string_view text = node.scalar;
  const bool percent = text.ends_with('%');
  const double value =
      parse_number(text.substr(0, text.size() - (percent ? 1 : 0))).value_or(-1) / (percent ? 100 : 1);
  if (value < 0 || value > 1) node.reject_as_not("a share from 0 to 1, such as 0.25 or 25%");
  return value;
}

Bytes read_size(const Node& node) {
  return read_bytes(node, size_units(""), 0, "a size with a unit, such as 128MB or 8GiB, up to 1PB");
}

Bytes read_bytes_per_second(const Node& node) {
  Units units = size_units("/s");
  units.insert({{"kbit/s", 1e3 / 8}, {"mbit/s", 1e6 / 8}, {"gbit/s", 1e9 / 8}});
  return read_bytes(node, units, 1024, "a rate of at least 1KB/s, such as 200MB/s or 10Gbit/s");
}

Duration read_duration(const Node& node) {
  constexpr double kDay = 86'400e9;
  const Units units{{"ms", 1e6}, {"s", 1e9}, {"m", 60e9}, {"min", 60e9}, {"h", 3600e9}, {"d", kDay}};
  if (node.scalar == "0") return {};
  std::string_view text = node.scalar;
  double nanos = 0;
  do {
    const auto part = take_quantity(text, units);
    if (!part) node.reject_as_not("a duration with a unit, such as 90s or 1h40m");
    nanos += *part;
  } while (!text.empty());
  if (nanos > 3650 * kDay) node.reject_as_not("a duration within the limit of 3650d");
  return Duration{std::llround(nanos)};
}

std::optional<std::int64_t> parse_timestamp(std::string_view text) {
  using namespace std::chrono;
  constexpr std::string_view kMidnight = "0000-00-00 00:00:00";
  if (text.ends_with('Z')) text.remove_suffix(1);
  if (text.size() != 10 && text.size() != 16 && text.size() != kMidnight.size()) return std::nullopt;
  std::string full = std::string(text).append(kMidnight.substr(text.size()));
  if (full[10] == 'T') full[10] = ' ';
  const auto fits = [](char given, char form) {
    return form == '0' ? given >= '0' && given <= '9' : given == form;
  };
  if (!std::ranges::equal(full, kMidnight, fits)) return std::nullopt;

  const auto field = [&](std::size_t at, std::size_t digits = 2) {
    return std::stoi(full.substr(at, digits));
  };
  const year_month_day date = year{field(0, 4)} / field(5) / field(8);
  if (!date.ok() || field(11) > 23 || field(14) > 59 || field(17) > 59) return std::nullopt;
  const auto time = sys_days{date} + hours{field(11)} + minutes{field(14)} + seconds{field(17)};
  return microseconds{time.time_since_epoch()}.count();
}

std::int64_t read_timestamp(const Node& node) {
  const auto micros = parse_timestamp(node.scalar);
  if (!micros || *micros < 0) node.reject_as_not("a time in UTC from 1970 on, such as 2024-03-11 02:00:00");
  return *micros;
}

bool is_written_as_time(const Node& node) {
  return node.scalar.contains('-') && !node.scalar.starts_with('-');
}

bool read_flag(const Node& node) {
  const std::string word = to_lower(node.scalar);
  if (word != "true" && word != "false") node.reject_as_not("true or false");
  return word == "true";
}

std::size_t read_choice(const Node& node, const Keys& choices) {
  const auto found = std::ranges::find(choices, node.text());
  if (found == choices.end())
    reject(node.place, fmt::format("unknown value {}{}", in_quotes(node.text()),
                                   suggestion(to_upper(node.text()), choices)));
  return found - choices.begin();
}

std::string json_text(const Node& node) {
  const auto quoted = [](const std::string& text) { return JsonWriter().field("", text).text().substr(3); };
  std::vector<std::string> parts;
  for (const NodePtr& item : node.list) parts.push_back(json_text(*item));
  for (const auto& [key, value] : node.map) parts.push_back(quoted(key->scalar) + ":" + json_text(*value));
  if (node.is(Node::Kind::List)) return fmt::format("[{}]", fmt::join(parts, ","));
  if (node.is(Node::Kind::Map)) return fmt::format("{{{}}}", fmt::join(parts, ","));
  if (node.is(Node::Kind::Null)) return "null";
  const std::string& text = node.scalar;
  const bool is_padded =
      text.size() > 1 &&
      (text.contains('.') ? text.ends_with('0') && !text.ends_with(".0") && !text.contains('e')
                          : text.starts_with('0'));
  if (node.quoted || is_padded) return quoted(text);
  if (const auto integer = parse_integer(node.scalar)) return std::to_string(*integer);
  if (const auto number = parse_number(node.scalar)) return fmt::to_string(*number);
  return node.scalar == "true" || node.scalar == "false" ? node.scalar : quoted(node.scalar);
}

}  // namespace firedrill::sim::yaml
