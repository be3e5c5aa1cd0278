#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sim/scenario/yaml/node.hpp"

// What may be written where. One description serves both to check a file and to print the JSON Schema.
namespace firedrill::sim::yaml {

struct Form;

struct Key {
  enum class Role {
    Optional,
    Required,  // Only in maps that are never merged, since a part of one may leave any key out.
    Kind,      // One of a set that excludes one another, such as an event's actions.
  };
  Key(std::string_view name, const Form& form, std::string_view about, Role role = Role::Optional)
      : name(name), form(&form), about(about), role(role) {}

  std::string_view name;
  const Form* form;
  std::string_view about;
  Role role;
};

enum class Scalar { None, Text, Integer, Number, Share, Flag, Size, Rate, Duration, Timestamp, Moment };

// A value may be written in each of the ways that are set. Null is always allowed, since it deletes a key.
struct Form {
  std::string_view what;     // Names a map with fixed keys: "a job".
  std::string_view example;  // Of such a map, for one who wrote something else.
  Scalar scalar = Scalar::None;
  Keys choices;                   // The only texts allowed.
  const Form* items = nullptr;    // Of a list.
  const Form* values = nullptr;   // Of a map whose keys are the user's.
  std::vector<const Form*> also;  // It has their keys too.
  std::vector<Key> keys;
  std::map<std::string_view, std::string_view>
      guesses;  // Words that newcomers try, with the key that they want.

  [[nodiscard]] bool has_fixed_keys() const { return !what.empty(); }
  [[nodiscard]] std::vector<const Key*> all_keys() const;
  [[nodiscard]] const Key* find(std::string_view name) const;
  [[nodiscard]] Keys names() const;  // Of all its keys.
  [[nodiscard]] Keys kinds() const;  // Of those whose role is Kind.
};

extern const Form kText, kInteger, kNumber, kShare, kFlag, kSize, kRate, kDuration, kTimestamp, kMoment;
extern const Form kAnything;

// For the parts of a static table that need no name. They last as long as the program.
const Form& unnamed(Form form);
const Form& list_of(const Form& items);
const Form& map_of(const Form& values);

Key idle_key(std::string_view name);  // One of Databricks' that means nothing here.

// Notes each unknown or missing key and each value of the wrong shape or unit. Gives the tree with misspelled
// keys put right and other unknown ones left out, so that readers can go on to find the other mistakes.
NodePtr checked(const NodePtr& node, const Form& form);

std::string json_schema(const Form& form, std::string_view title, std::string_view about);  // Draft 7.

}  // namespace firedrill::sim::yaml
