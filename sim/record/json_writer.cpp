#include "sim/record/json_writer.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace firedrill::sim {

void JsonWriter::separate() {
  if (!text_.empty() && text_.back() != '{' && text_.back() != '[') text_ += ',';
}

void JsonWriter::begin_field(std::string_view key) {
  separate();
  write(key);
  text_ += ':';
}

void JsonWriter::write(double number) { text_ += fmt::format("{:.6f}", number); }

void JsonWriter::write_number(std::int64_t number) {
  const fmt::format_int digits(number);
  text_.append(digits.data(), digits.size());
}

void JsonWriter::write(std::string_view text) {
  const auto plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  if (std::ranges::all_of(text, plain)) {
    enclose('"', '"', [&] { text_ += text; });
  } else {
    text_ += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
}

}  // namespace firedrill::sim
