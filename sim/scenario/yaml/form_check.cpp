#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/yaml/form.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim::yaml {
namespace {

// Ranges are left to the readers, since many depend on other values.
void read_scalar(const Node& node, const Form& form) {
  switch (form.scalar) {
    case Scalar::None:
    case Scalar::Text:
      return form.choices.empty() ? void(node.text()) : void(read_choice(node, form.choices));
    case Scalar::Integer:
      return void(read_integer(node));
    case Scalar::Number:
      if (!parse_number(node.scalar)) node.reject_as_not("a number, such as 8 or 0.5");
      return;
    case Scalar::Share:
      return void(read_fraction(node));
    case Scalar::Flag:
      return void(read_flag(node));
    case Scalar::Size:
      return void(read_size(node));
    case Scalar::Rate:
      return void(read_bytes_per_second(node));
    case Scalar::Duration:
      return void(read_duration(node));
    case Scalar::Timestamp:
      return void(read_timestamp(node));
    case Scalar::Moment:
      return is_written_as_time(node) ? void(read_timestamp(node)) : void(read_duration(node));
  }
}

Keys required_keys(const Form& form) {
  Keys names;
  for (const Key* key : form.all_keys()) {
    if (key->role == Key::Role::Required) names.emplace_back(key->name);
  }
  return names;
}

// For all that is not a list or a map of this form.
void check_value(const Node& node, const Form& form) {
  if (form.scalar != Scalar::None) return read_scalar(node, form);
  if (form.items != nullptr && !form.items->example.empty())
    node.reject_as_not(fmt::format("a list, such as [{}]", form.items->example));
  if (form.items != nullptr) std::ignore = node.items();
  if (form.values != nullptr && form.values->has_fixed_keys())
    node.reject_as_not(fmt::format("a map in which each 'name:' is followed by {}", form.values->what));
  if (!form.has_fixed_keys()) std::ignore = node.entries();
  if (const Keys needed = required_keys(form);
      needed.size() == 1 && form.also.empty() && node.is(Node::Kind::Scalar)) {
    const std::string quoted = in_quotes(node.scalar);
    node.reject_as_not(fmt::format("{{{}: {}}}", needed.front(), quoted.substr(1, quoted.size() - 2)));
  }
  if (!form.example.empty()) node.reject_as_not(fmt::format("{}, such as {}", form.what, form.example));

  node.reject_as_not(
      fmt::format("a map with keys such as {}", fmt::join(form.names() | std::views::take(3), ", ")));
}

// The key that this one is a letter or two from.
const Key* misspelled_key(const std::string& written, const Form& form) {
  const std::optional<std::string> nearest = nearest_word(written.substr(0, 200), form.names());
  if (!nearest || edit_distance(written, *nearest) > (written.size() > 8 ? 2 : 1)) return nullptr;
  return form.find(*nearest);
}

// Inside braces a comma ends a text, and what follows it becomes a key without a value.
bool is_rest_of_text(const Entry& entry, const Entry& before) {
  return entry.value->is(Node::Kind::Null) && before.value->is(Node::Kind::Scalar) && !before.value->quoted &&
         before.value->place.line == entry.key->place.line;
}

// Without quotes, `if ready: start()` is a map.
bool is_text_cut_at_colon(const Node& map, const Form& form) {
  return form.scalar == Scalar::Text && !map.map.empty() &&
         map.map.front().key->scalar.find_first_of(" ('\"=") != std::string::npos;
}

class FormChecker {
 public:
  NodePtr check(const NodePtr& node, const Form& form) {
    if (&form == &kAnything || node->is(Node::Kind::Null)) return node;
    if (node->is(Node::Kind::List) && form.items != nullptr) {
      Node list = *node;
      for (NodePtr& item : list.list) item = check(item, *form.items);
      return std::make_shared<const Node>(std::move(list));
    }
    if (node->is(Node::Kind::Map) && form.values != nullptr) {
      Node map = *node;
      for (Entry& entry : map.map) entry.value = check(entry.value, *form.values);
      return std::make_shared<const Node>(std::move(map));
    }
    if (node->is(Node::Kind::Map) && form.has_fixed_keys() && !is_text_cut_at_colon(*node, form))
      return check_keys(*node, form);
    const bool is_filled_in_later = node->scalar.contains("${");
    if (!is_filled_in_later && !attempt([&] { check_value(*node, form); })) doubt_names_in(*node);
    return node;
  }

 private:
  NodePtr check_keys(const Node& written, const Form& form) {
    Node map{.kind = Node::Kind::Map, .place = written.place};
    bool is_whole = true;
    for (const Entry& entry : written.map) {
      const Key* key = form.find(entry.key->scalar);
      // A real bundle has many keys that mean nothing here, but one that is nearly ours is a slip.
      if (key == nullptr && entry.key->foreign && misspelled_key(entry.key->scalar, form) == nullptr) {
        map.map.push_back(entry);
        continue;
      }
      if (key == nullptr) key = note_unknown(entry, written, map, form);
      if (key != nullptr) {
        around_.push_back(&form);
        map.map.push_back({renamed(entry.key, key->name), check(entry.value, *key->form)});
        around_.pop_back();
      } else {
        is_whole = false;
        doubt(entry.key->scalar);
        doubt_names_in(*entry.value);
      }
    }
    Keys missing = required_keys(form);
    std::erase_if(missing, [&](const std::string& name) { return map.at(name) != nullptr; });
    if (!is_whole) excuse(map.place);  // What it lacks may be what was left out.
    if (!missing.empty())
      note_mistake(map.place, fmt::format("{} needs '{}'", form.what, fmt::join(missing, "' and '")));
    return std::make_shared<const Node>(std::move(map));
  }

  static NodePtr renamed(const NodePtr& key, std::string_view name) {
    if (key->scalar == name) return key;
    Node right = *key;
    right.scalar = name;
    return std::make_shared<const Node>(std::move(right));
  }

  // Gives the key that was meant, if that is clear. `kept` has the entries before this one.
  const Key* note_unknown(const Entry& entry, const Node& written, const Node& kept, const Form& form) const {
    const std::string& name = entry.key->scalar;
    const bool lacks_space = entry.value->is(Node::Kind::Null) && name.contains(':');
    if (!lacks_space && !kept.map.empty() && is_rest_of_text(entry, kept.map.back())) {
      const Node& cut = *kept.map.back().value;
      note_mistake(cut.place,
                   fmt::format("inside braces, {} ends at the comma; {}", in_quotes(cut.scalar),
                               parse_integer(cut.scalar) ? "write a number as 1_000_000 or 0.5"
                                                         : "put text that holds a comma in quotes"));
      return nullptr;
    }
    const Key* meant =
        form.guesses.contains(name) ? form.find(form.guesses.at(name)) : misspelled_key(name, form);
    std::string fix = lacks_space        ? "; put a space after the colon"
                      : meant == nullptr ? home_of(name, written, form)
                                         : "";
    if (name.contains("\u00A0")) fix = "; replace its no-break spaces by plain ones";
    if (fix.empty()) {
      const Keys names = form.names();
      if (const auto likely = likely_word(name, names); likely && meant == nullptr)
        meant = form.find(*likely);
      fix = suggestion(meant != nullptr ? meant->name : name, names);
    }
    note_mistake(entry.key->place, fmt::format("unknown key {} in {}{}", in_quotes(name), form.what, fix));
    return meant != nullptr && !written.at(meant->name) && !kept.at(meant->name) &&
                   fits(*entry.value, *meant->form)
               ? meant
               : nullptr;
  }

  // Else the guess was likely wrong, and to follow it would only add mistakes.
  static bool fits(const Node& value, const Form& form) {
    if (value.is(Node::Kind::List)) return form.items != nullptr;
    if (value.is(Node::Kind::Map)) return form.values != nullptr || form.has_fixed_keys();
    try {
      if (!value.scalar.contains("${")) check_value(value, form);
      return true;
    } catch (const Mistake&) {
      return false;
    }
  }

  // Where a key belongs that is indented too little or too much. Empty if it is no such key.
  [[nodiscard]] std::string home_of(const std::string& name, const Node& map, const Form& form) const {
    for (const auto& [sibling, value] : map.map) {
      const Key* key = form.find(sibling->scalar);
      if (key != nullptr && value->is(Node::Kind::Null) && key->form->find(name) != nullptr)
        return fmt::format("; it belongs under '{}', so indent it further", key->name);
    }
    if (name.starts_with("spark.") && form.find("spark_conf") != nullptr)
      return "; it belongs under 'spark_conf'";
    if (!around_.empty() && around_.back()->find(name) != nullptr)
      return fmt::format("; it is a key of {}, so move it out one level", around_.back()->what);
    for (const Key* key : form.all_keys()) {
      const Form* element = key->form->items != nullptr ? key->form->items : key->form->values;
      if (key->form->find(name) != nullptr) return fmt::format("; it belongs under '{}'", key->name);
      if (element != nullptr && element->find(name) != nullptr && key->name != "variants")
        return fmt::format("; it belongs to {} under '{}'", element->what, key->name);
    }
    return {};
  }

  std::vector<const Form*> around_;  // The maps that enclose the one being checked.
};

}  // namespace

NodePtr checked(const NodePtr& node, const Form& form) { return FormChecker().check(node, form); }

}  // namespace firedrill::sim::yaml
