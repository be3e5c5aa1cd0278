#include "engine/functions/format/json_path.hpp"

#include <span>

#include "engine/io/json/json_writer.hpp"
#include "engine/io/text/java_numbers.hpp"

namespace firedrill::formats {
namespace {

using StepKind = JsonPath::Step::Kind;
using Steps = std::span<const JsonPath::Step>;

std::optional<JsonPath::Step> take_step(std::string_view& text) {
  const auto take = [&](std::size_t opener, std::size_t end, std::size_t closer) {
    return std::exchange(text, text.substr(end + closer)).substr(opener, end - opener);
  };
  std::string_view name;
  if (text.starts_with('.')) {
    name = take(1, std::min(text.find_first_of(".[", 1), text.size()), 0);
  } else if (const std::size_t end = text.find('\'', 2);
             text.starts_with("['") && end != std::string_view::npos && text.substr(end).starts_with("']")) {
    name = take(2, end, 2);
  } else if (text.starts_with('[') && text.contains(']')) {
    const std::string_view subscript = take(1, text.find(']'), 1);
    if (subscript == "*") return JsonPath::Step{StepKind::Each};
    const std::optional<std::int64_t> index = java_integer<std::int64_t>(subscript);
    if (index && is_ascii_digit(subscript[0]))
      return JsonPath::Step{.kind = StepKind::Index, .index = *index};
  }
  // Spark parses a star in a name's place, but matches nothing with it.
  if (name.empty() || name.starts_with('*')) return std::nullopt;
  return JsonPath::Step{StepKind::Name, std::string(name)};
}

// Matches, with commas between them.
class Matches {
 public:
  std::string& next() { return std::exchange(is_empty_, false) ? text : text += ','; }
  std::string text;

 private:
  bool is_empty_ = true;
};

// How a match is written: a string bare or in quotes, or an array as its elements.
enum class MatchStyle { Bare, Quoted, Flat };

bool follow(JsonCursor& cursor, Steps steps, MatchStyle style, Matches& out);

int follow_each(JsonCursor& cursor, Steps steps, MatchStyle style, Matches& out) {
  int matched = 0;
  cursor.for_each_element([&] { matched += follow(cursor, steps, style, out) ? 1 : 0; });
  return matched;
}

bool follow_wildcard(JsonCursor& cursor, Steps rest, MatchStyle style, Matches& out) {
  const bool doubled = !rest.empty() && rest[0].kind == StepKind::Each;
  const bool flat = doubled || style == MatchStyle::Flat;
  Matches inner;
  const int matched =
      follow_each(cursor, rest.subspan(doubled ? 1 : 0), flat ? MatchStyle::Flat : MatchStyle::Quoted, inner);
  // As in Hive, the outermost wildcard drops the brackets around a single match.
  if (doubled || style == MatchStyle::Quoted || matched > 1) {
    out.next() += "[" + inner.text + "]";
  } else if (matched == 1) {
    out.next() += inner.text;
  }
  return matched > 0;
}

bool follow(JsonCursor& cursor, Steps steps, MatchStyle style, Matches& out) {
  const JsonKind kind = cursor.peek();
  if (steps.empty()) {
    if (kind == JsonKind::Array && style == MatchStyle::Flat)
      return follow_each(cursor, steps, style, out) > 0;
    if (kind == JsonKind::String && style == MatchStyle::Bare) {
      out.next() += cursor.read_string();
    } else {
      copy_json(cursor, out.next());
    }
    return true;
  }
  const JsonPath::Step& step = steps[0];
  const Steps rest = steps.subspan(1);
  bool matched = false;
  if (kind != (step.kind == StepKind::Name ? JsonKind::Object : JsonKind::Array)) {
    cursor.skip();
  } else if (step.kind == StepKind::Each) {
    matched = follow_wildcard(cursor, rest, style, out);
  } else if (step.kind == StepKind::Name) {
    cursor.for_each_field([&](std::string_view name) {
      if (matched || !same_text(name, step.name) || cursor.peek() == JsonKind::Null)
        return void(cursor.skip());
      matched = follow(cursor, rest, style, out);
    });
  } else {
    std::int64_t index = 0;
    cursor.for_each_element([&] {
      if (index++ != step.index) return void(cursor.skip());
      matched = follow(cursor, rest,
                       !rest.empty() && rest[0].kind == StepKind::Each ? MatchStyle::Quoted : style, out);
    });
  }
  return matched;
}

}  // namespace

JsonPath::JsonPath(std::string_view text) : text_(text) {
  if (!text.starts_with('$')) return;
  std::vector<Step> steps;
  for (text.remove_prefix(1); !text.empty();) {
    std::optional<Step> step = take_step(text);
    if (!step) return;
    steps.push_back(*std::move(step));
  }
  steps_ = std::move(steps);
}

std::optional<std::string> JsonPath::find(JsonCursor& cursor) const {
  Matches matches;
  if (!steps_ || !follow(cursor, *steps_, MatchStyle::Bare, matches)) return std::nullopt;
  return std::move(matches.text);
}

}  // namespace firedrill::formats
