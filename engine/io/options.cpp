#include "engine/io/options.hpp"

#include <fmt/format.h>

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/values/number_text.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill {

std::optional<std::string> OptionReader::find(std::string_view name) const {
  const auto found = options_.find(to_lower(name));
  return found == options_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::string> OptionReader::find(std::string_view name, std::string_view other_name) const {
  return find(name).or_else([&] { return find(other_name); });
}

std::string OptionReader::text(std::string_view name, std::string_view otherwise) const {
  return find(name).value_or(std::string(otherwise));
}

bool OptionReader::flag(std::string_view name, bool otherwise) const {
  const std::optional<std::string> value = find(name);
  if (!value) return otherwise;
  if (equals_ignoring_case(*value, "true")) return true;
  if (equals_ignoring_case(*value, "false")) return false;
  fail(ErrorClass::Spark, "", fmt::format("{} flag can be true or false.", name));
}

std::int64_t OptionReader::integer(std::string_view name, std::int64_t otherwise) const {
  const std::optional<std::string> value = find(name);
  if (!value) return otherwise;
  if (const std::optional<std::int64_t> number = parse_integer(*value)) return *number;
  fail(ErrorClass::NumberFormat, "", fmt::format("{} should be an integer. Found {}.", name, *value));
}

char OptionReader::character(std::string_view name, char otherwise) const {
  const std::optional<std::string> value = find(name);
  if (!value) return otherwise;
  if (utf8::length(*value) > 1) {
    fail(ErrorClass::Runtime, "_LEGACY_ERROR_TEMP_2145",
         fmt::format("{} cannot be more than one character.", name));
  }
  if (value->size() > 1) not_supported(fmt::format("a character outside ASCII for the option `{}`", name));
  return value->empty() ? '\0' : value->front();
}

void OptionReader::refuse(std::string_view name) const {
  if (find(name)) not_supported(fmt::format("the option `{}`", name));
}

void OptionReader::refuse_unless(std::string_view name,
                                 std::initializer_list<std::string_view> harmless) const {
  const std::optional<std::string> value = find(name);
  const auto is_value = [&](std::string_view text) { return equals_ignoring_case(*value, text); };
  if (value && std::ranges::none_of(harmless, is_value)) {
    not_supported(fmt::format("the option `{}` with the value '{}'", name, *value));
  }
}

}  // namespace firedrill
