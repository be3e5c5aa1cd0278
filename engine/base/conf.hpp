#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/units.hpp"

namespace firedrill {

// Spark settings by their full key. A copy is a cheap snapshot.
// The settings that we model are listed, with type and default, in settings.cpp.
class Conf {
 public:
  using Entries = std::map<std::string, std::string, std::less<>>;

  // Throws Spark's error if a modelled setting gets a value of the wrong type, and not_supported for a
  // value that would change answers in a way that we do not follow.
  void set(const std::string& key, const std::string& value);
  void unset(const std::string& key);

  // The value that was set, else the default, if there is one.
  [[nodiscard]] std::optional<std::string> find(std::string_view key) const;
  [[nodiscard]] bool has(std::string_view key) const { return find(key).has_value(); }
  [[nodiscard]] const Entries& entries() const { return *entries_; }  // Only what was set.

  // Each needs has(key).
  [[nodiscard]] std::string text(std::string_view key) const;
  [[nodiscard]] bool flag(std::string_view key) const;
  [[nodiscard]] std::int64_t integer(std::string_view key) const;
  [[nodiscard]] double number(std::string_view key) const;
  [[nodiscard]] Bytes bytes(std::string_view key) const;
  [[nodiscard]] std::optional<Bytes> byte_limit(std::string_view key) const;  // None if negative.
  [[nodiscard]] Duration duration(std::string_view key) const;

  [[nodiscard]] bool ansi() const { return flag("spark.sql.ansi.enabled"); }
  [[nodiscard]] bool case_sensitive() const { return flag("spark.sql.caseSensitive"); }
  [[nodiscard]] std::string time_zone() const { return text("spark.sql.session.timeZone"); }
  [[nodiscard]] bool same_name(std::string_view a, std::string_view b) const;

  static bool is_modelled(std::string_view key);
  static bool is_static(std::string_view key);  // Fixed once the application has started.

 private:
  std::shared_ptr<const Entries> entries_ = std::make_shared<Entries>();
};

}  // namespace firedrill
