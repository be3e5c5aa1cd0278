#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <simdjson.h>

#include "sim/kernel/time.hpp"

namespace firedrill::lab {

// What is wrong with a JSON text. Whoever knows its file and line turns it into an InputError.
class JsonProblem : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A part of a parsed document, valid while its parser is not used again. A field that is absent or null reads
// as zero or empty; one of the wrong type, or out of range, throws JsonProblem.
class JsonValue {
 public:
  explicit JsonValue(simdjson::dom::element element, std::string_view name = "the document")
      : element_(element), name_(name) {}

  JsonValue operator[](std::string_view key) const;
  [[nodiscard]] JsonValue required(std::string_view key) const;
  explicit operator bool() const { return element_.has_value(); }

  [[nodiscard]] std::string_view view() const;
  [[nodiscard]] std::string text() const { return std::string(view()); }
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double real() const;
  [[nodiscard]] std::int64_t integer() const;  // Also from a string of digits, as Spark writes some.
  [[nodiscard]] std::optional<std::int64_t> integer_if_any() const;
  [[nodiscard]] int small() const;  // An id or an index: never negative.
  // These take a negative as zero, and stop far enough short of the type's end that sums are safe.
  [[nodiscard]] std::int64_t count() const;
  [[nodiscard]] Bytes bytes() const { return Bytes{count()}; }
  [[nodiscard]] Duration milliseconds() const;
  [[nodiscard]] sim::Instant instant() const { return sim::Instant{milliseconds()}; }
  [[nodiscard]] std::string json() const;

  [[nodiscard]] std::vector<JsonValue> items() const;
  [[nodiscard]] std::vector<std::pair<std::string_view, JsonValue>> fields() const;

  // Each reads through a member or a function: `value["failure"].maybe(&JsonValue::text)`.
  template <class Read>
  [[nodiscard]] auto maybe(Read read) const {
    return *this ? std::optional(std::invoke(read, *this)) : std::nullopt;
  }
  template <class Read>
  [[nodiscard]] auto each(Read read) const {
    std::vector<std::invoke_result_t<Read, const JsonValue&>> all;
    for (const JsonValue& item : items()) all.push_back(std::invoke(read, item));
    return all;
  }

  [[noreturn]] void reject(std::string_view expected) const;

 private:
  explicit JsonValue(std::string_view name) : name_(name) {}
  template <class Type>
  Type as(std::string_view expected) const;

  std::optional<simdjson::dom::element> element_;
  std::string_view name_;
};

Duration clamped_milliseconds(std::int64_t count);  // From nothing to ten years.

}  // namespace firedrill::lab
