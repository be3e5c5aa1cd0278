#include "engine/types/bounded_text.hpp"

#include <charconv>

#include <nlohmann/json.hpp>

namespace firedrill {

std::optional<BoundedText> bounded_text_in(std::string_view metadata) {
  if (!metadata.contains(kBoundedTextKey)) return std::nullopt;
  const auto entries = nlohmann::ordered_json::parse(metadata);
  const auto entry = entries.find(kBoundedTextKey);
  if (entry == entries.end() || !entry->is_string()) return std::nullopt;
  BoundedText text{.declared = entry->get<std::string>()};
  const std::string_view declared = text.declared;
  text.pads = declared.starts_with("char(");
  if (!text.pads && !declared.starts_with("varchar(")) return std::nullopt;
  const std::string_view digits = declared.substr(declared.find('(') + 1);
  if (std::from_chars(digits.begin(), digits.end(), text.length).ec != std::errc{}) return std::nullopt;
  return text;
}

}  // namespace firedrill
