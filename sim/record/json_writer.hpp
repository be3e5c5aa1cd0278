#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace firedrill::sim {

// Appends the fields of a JSON object, without its braces, to a string. A record of 100,000 tasks is
// written without building a tree of it.
class JsonWriter {
 public:
  [[nodiscard]] const std::string& text() const { return text_; }

  template <class Value>
  JsonWriter& field(std::string_view key, const Value& value) {
    begin_field(key);
    write(value);
    return *this;
  }

  JsonWriter& raw(std::string_view key, std::string_view json) {
    begin_field(key);
    text_ += json;
    return *this;
  }

  JsonWriter& object(std::string_view key, const std::invocable auto& write_fields) {
    begin_field(key);
    enclose('{', '}', write_fields);
    return *this;
  }

  // An array with an object for each item, whose fields `write_fields(writer, item)` writes.
  JsonWriter& objects(std::string_view key, const auto& items, const auto& write_fields) {
    begin_field(key);
    write_array(items, [&](const auto& item) { enclose('{', '}', [&] { write_fields(*this, item); }); });
    return *this;
  }

 private:
  void separate();
  void begin_field(std::string_view key);
  void write_number(std::int64_t number);

  void enclose(char open, char close, const auto& write_inside) {
    text_ += open;
    write_inside();
    text_ += close;
  }
  void write_array(const auto& items, const auto& write_item) {
    enclose('[', ']', [&] {
      for (const auto& item : items) {
        separate();
        write_item(item);
      }
    });
  }

  void write(std::string_view text);  // Bytes that are not UTF-8 become U+FFFD.
  void write(double number);          // Always with a decimal point.
  void write(std::nullptr_t) { text_ += "null"; }
  template <std::integral Number>
  void write(Number number) {
    if constexpr (std::same_as<Number, bool>) {
      text_ += number ? "true" : "false";
    } else {
      write_number(static_cast<std::int64_t>(number));
    }
  }
  template <class Value>
  void write(const std::optional<Value>& value) {
    value ? write(*value) : write(nullptr);
  }
  template <class Value>
  void write(const std::vector<Value>& values) {
    write_array(values, [this](const Value& value) { write(value); });
  }

  std::string text_;
};

}  // namespace firedrill::sim
