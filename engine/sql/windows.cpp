// OVER (...), and the WINDOW clause that names such specifications.
#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/sql/grammar.hpp"

namespace firedrill::sql {
namespace {

ast::Bound frame_bound(Cursor& cursor) {
  if (cursor.accept("UNBOUNDED PRECEDING")) return {.kind = FrameBound::UnboundedPreceding};
  if (cursor.accept("UNBOUNDED FOLLOWING")) return {.kind = FrameBound::UnboundedFollowing};
  if (cursor.accept("CURRENT ROW")) return {.kind = FrameBound::CurrentRow};
  ast::Bound bound{.kind = FrameBound::Offset, .offset = expression(cursor)};
  bound.preceding = cursor.accept("PRECEDING");
  if (!bound.preceding) cursor.expect("FOLLOWING");
  return bound;
}

std::optional<ast::Frame> frame_if_any(Cursor& cursor) {
  const std::string_view unit = cursor.accept_any({"ROWS", "RANGE"});
  if (unit.empty()) return std::nullopt;
  const bool between = cursor.accept("BETWEEN");
  ast::Frame frame{.rows = unit == "ROWS", .lower = frame_bound(cursor)};
  if (between) {
    cursor.expect("AND");
    frame.upper = frame_bound(cursor);
  }
  return frame;
}

ast::Over named_window(Cursor& cursor) {
  const std::string name = cursor.name();
  const auto definition = cursor.windows.find(to_lower(name));
  if (definition == cursor.windows.end()) {
    fail_analysis(
        "MISSING_WINDOW_SPECIFICATION",
        fmt::format("Window specification is not defined in the WINDOW clause for {}.", backquoted(name)));
  }
  const Cursor::Mark after = cursor.mark();
  cursor.move_to(definition->second);
  ast::Over window = window_specification(cursor);
  cursor.move_to(after);
  return window;
}

}  // namespace

ast::Over window_specification(Cursor& cursor) {
  const Cursor::Nested nested(cursor);
  if (!cursor.at("(")) return named_window(cursor);
  if (cursor.at_name(1) && cursor.at(")", 2)) return cursor.parenthesised(named_window);
  cursor.expect("(");
  ast::Over window;
  if (!cursor.accept_any({"PARTITION BY", "DISTRIBUTE BY", "CLUSTER BY"}).empty()) {
    window.partition_by = cursor.list(expression);
  }
  if (!cursor.accept_any({"ORDER BY", "SORT BY"}).empty()) window.order_by = cursor.list(sort_item);
  window.frame = frame_if_any(cursor);
  cursor.expect(")");
  return window;
}

std::map<std::string, Cursor::Mark> find_named_windows(const Cursor& cursor) {
  std::map<std::string, Cursor::Mark> windows;
  std::size_t ahead = 1;
  while (!cursor.at_any({")", "SELECT"}, ahead) && !cursor.is(Token::Kind::End, ahead)) {
    const bool in_clause = cursor.at("WINDOW", ahead) || (!windows.empty() && cursor.at(",", ahead));
    if (in_clause && cursor.at_name(ahead + 1) && cursor.at("AS", ahead + 2)) {
      windows.emplace(to_lower(cursor.peek(ahead + 1).text), cursor.mark() + ahead + 3);
    }
    ahead = cursor.at("(", ahead) ? cursor.past_parentheses(ahead) : ahead + 1;
  }
  return windows;
}

}  // namespace firedrill::sql
