#include "lab/reading/json_value.hpp"

#include <algorithm>
#include <charconv>
#include <climits>

#include <fmt/format.h>

namespace firedrill::lab {

template <class Type>
Type JsonValue::as(std::string_view expected) const {
  Type value{};
  if (element_ && element_->get(value) != simdjson::SUCCESS) reject(expected);
  return value;
}

void JsonValue::reject(std::string_view expected) const {
  throw JsonProblem(fmt::format("'{}' should be {}", name_, expected));
}

JsonValue JsonValue::operator[](std::string_view key) const {
  simdjson::dom::element field;
  if (!element_ || as<simdjson::dom::object>("an object")[key].get(field) != simdjson::SUCCESS ||
      field.is_null())
    return JsonValue(key);
  return JsonValue(field, key);
}

JsonValue JsonValue::required(std::string_view key) const {
  const JsonValue field = (*this)[key];
  if (!field) throw JsonProblem(fmt::format("the field '{}' is missing", key));
  return field;
}

std::string_view JsonValue::view() const { return as<std::string_view>("text"); }
bool JsonValue::flag() const { return as<bool>("true or false"); }
double JsonValue::real() const { return as<double>("a number"); }
std::string JsonValue::json() const { return element_ ? simdjson::minify(*element_) : "null"; }

std::optional<std::int64_t> JsonValue::integer_if_any() const {
  std::int64_t number = 0;
  if (!element_) return std::nullopt;
  if (element_->get(number) == simdjson::SUCCESS) return number;
  if (!element_->is_string()) return std::nullopt;
  const std::string_view digits = view();
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  return error == std::errc{} && end == digits.end() ? std::optional(number) : std::nullopt;
}

std::int64_t JsonValue::integer() const {
  const std::optional<std::int64_t> number = integer_if_any();
  if (element_ && !number) reject("a whole number");
  return number.value_or(0);
}

int JsonValue::small() const {
  const std::int64_t number = integer();
  if (number < 0 || number >= INT_MAX) reject("a whole number from 0 to 2 billion");
  return static_cast<int>(number);
}

std::int64_t JsonValue::count() const {
  constexpr std::int64_t kLargest = std::int64_t{1} << 50;
  return std::clamp<std::int64_t>(integer(), 0, kLargest);
}

Duration JsonValue::milliseconds() const { return clamped_milliseconds(integer()); }

Duration clamped_milliseconds(std::int64_t count) {
  constexpr std::chrono::milliseconds kLongest = std::chrono::years(10);
  return std::chrono::milliseconds(std::clamp<std::int64_t>(count, 0, kLongest.count()));
}

std::vector<JsonValue> JsonValue::items() const {
  std::vector<JsonValue> all;
  if (!element_) return all;
  for (const simdjson::dom::element item : as<simdjson::dom::array>("a list")) all.emplace_back(item, name_);
  return all;
}

std::vector<std::pair<std::string_view, JsonValue>> JsonValue::fields() const {
  std::vector<std::pair<std::string_view, JsonValue>> all;
  if (!element_) return all;
  for (const auto [key, value] : as<simdjson::dom::object>("an object"))
    all.emplace_back(key, value.is_null() ? JsonValue(key) : JsonValue(value, key));
  return all;
}

}  // namespace firedrill::lab
