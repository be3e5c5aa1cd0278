// GROUP BY, with ROLLUP, CUBE and GROUPING SETS spelled out as sets of keys.
#include <algorithm>

#include <fmt/format.h>

#include "engine/sql/grammar.hpp"

namespace firedrill::sql {
namespace {

using KeySet = std::vector<std::size_t>;
using KeySets = std::vector<KeySet>;
constexpr std::size_t kMaxGroupingSets = 4096;

KeySets cross_sets(const KeySets& left, const KeySets& right) {
  if (left.size() * right.size() > kMaxGroupingSets) {
    not_supported(fmt::format("more than {} grouping sets", kMaxGroupingSets));
  }
  KeySets product;
  for (const KeySet& first : left) {
    for (const KeySet& second : right) {
      KeySet& both = product.emplace_back(first);
      both.insert(both.end(), second.begin(), second.end());
    }
  }
  return product;
}

KeySets cube_of(const KeySets& groups) {
  KeySets sets{{}};
  for (const KeySet& group : groups) sets = cross_sets(sets, {group, {}});
  return sets;
}

KeySets rollup_of(const KeySets& groups) {
  KeySets sets{{}};
  for (const KeySet& group : groups) sets.push_back(cross_sets({sets.back()}, {group}).front());
  std::ranges::reverse(sets);
  return sets;
}

class GroupingReader {
 public:
  explicit GroupingReader(Cursor& cursor) : cursor_(cursor) {}

  ast::Aggregate read() {
    KeySets sets{{}};
    bool analytic = false;
    do {
      analytic = analytic || at_analytic();
      sets = cross_sets(sets, at_analytic() ? analytic_sets() : KeySets{{key()}});
    } while (cursor_.accept(","));
    KeySets singles;
    for (const std::size_t index : sets.front()) singles.push_back({index});
    if (cursor_.accept("WITH ROLLUP")) return finish(rollup_of(singles));
    if (cursor_.accept("WITH CUBE")) return finish(cube_of(singles));
    if (at_analytic()) return finish(analytic_sets());
    return analytic ? finish(std::move(sets)) : ast::Aggregate{.keys = keys_};
  }

 private:
  [[nodiscard]] bool at_analytic() const { return cursor_.at_any({"ROLLUP (", "CUBE (", "GROUPING SETS ("}); }

  ast::Aggregate finish(KeySets sets) { return {.keys = keys_, .grouping_sets = std::move(sets)}; }

  std::size_t key() {
    const Cursor::Mark start = cursor_.mark();
    const ast::ExpressionPtr value = expression(cursor_);
    const auto [entry, is_new] = indexes_.emplace(cursor_.text_since(start), keys_.size());
    if (is_new) keys_.push_back(ordinal_if_integer(value));
    return entry->second;
  }

  KeySet key_group() {
    if (cursor_.accept("( )")) return {};
    if (!cursor_.at("(") || !cursor_.at_any({",", ")"}, cursor_.past_parentheses(0))) return {key()};
    return cursor_.parenthesised_list([&](Cursor&) { return key(); });
  }

  KeySets analytic_sets() {
    const std::string_view kind = cursor_.accept_any({"ROLLUP", "CUBE", "GROUPING SETS"});
    KeySets groups;
    cursor_.expect("(");
    do {
      const KeySets more = kind == "GROUPING SETS" && at_analytic() ? analytic_sets() : KeySets{key_group()};
      groups.insert(groups.end(), more.begin(), more.end());
    } while (cursor_.accept(","));
    cursor_.expect(")");
    return kind == "ROLLUP" ? rollup_of(groups) : kind == "CUBE" ? cube_of(groups) : groups;
  }

  Cursor& cursor_;
  ast::Expressions keys_;
  std::map<std::string_view, std::size_t> indexes_;  // By how a key is written.
};

}  // namespace

ast::ExpressionPtr ordinal_if_integer(const ast::ExpressionPtr& key) {
  const auto* literal = key->as<ast::Literal>();
  if (literal == nullptr || !literal->value.type().is(TypeKind::Integer) || literal->value.is_null(0))
    return key;
  return ast::make_expression(ast::Ordinal{literal->value.at<std::int32_t>(0)}, {}, key->origin);
}

ast::Aggregate group_by(Cursor& cursor) {
  if (!cursor.at_any({"ALL ,", "ALL ."}) && cursor.accept("ALL")) return {.group_by_all = true};
  return GroupingReader(cursor).read();
}

}  // namespace firedrill::sql
