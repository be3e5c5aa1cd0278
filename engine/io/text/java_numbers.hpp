#pragma once

#include <charconv>
#include <optional>
#include <string_view>

#include "engine/types/data_type.hpp"
#include "engine/values/digits.hpp"
#include "engine/values/number_text.hpp"

// Numbers as Java's own parsers read them, which file readers use. They are stricter than a cast.
namespace firedrill {

template <class Integer>
std::optional<Integer> java_integer(std::string_view text) {
  if (const std::optional<ShortNumber> number = ShortNumber::parse(text)) {
    const auto value = static_cast<Integer>(number->unscaled());
    return number->scale == 0 && value == number->unscaled() ? std::optional(value) : std::nullopt;
  }
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  Integer value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return stop == end && error == std::errc() ? std::optional(value) : std::nullopt;
}

template <class Real>
std::optional<Real> java_floating(std::string_view text);

std::optional<bool> java_boolean(std::string_view text);

// Commas may group the digits.
std::optional<Int128> java_decimal(std::string_view text, const DataType& type);
// The narrowest type for a number, if there is one of 38 digits.
std::optional<DataType> exact_decimal_type(std::string_view text);
// The same, but only for a number without a fraction.
std::optional<DataType> whole_decimal_type(std::string_view text);

// The type that schema inference gives a column that holds numbers of both types.
DataType wider_inferred_number(const DataType& a, const DataType& b);

}  // namespace firedrill
