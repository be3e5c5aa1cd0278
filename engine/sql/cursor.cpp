#include "engine/sql/cursor.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/base/limits.hpp"
#include "engine/base/text.hpp"

namespace firedrill::sql {
namespace {

[[noreturn]] void nested_too_deeply() {
  not_supported(fmt::format("SQL that is nested more than {} deep, which is its limit", kMaxNesting));
}

}  // namespace

Cursor::Cursor(std::string_view text, Conf conf, Parameters parameters)
    : sql_(std::make_shared<const std::string>(text)),
      conf_(std::move(conf)),
      parameters_(std::move(parameters)),
      tokens_(tokenize(sql_)) {
  std::vector<Mark> open;
  for (Mark place = 0; place < tokens_.size(); ++place) {
    if (at("?", place)) positional_.emplace(place, positional_.size());
    if (at("(", place)) open.push_back(place);
    if (std::ssize(open) > kMaxNesting) nested_too_deeply();
    if (at(")", place) && !open.empty()) {
      partners_[open.back()] = place;
      open.pop_back();
    }
  }
}

const Token& Cursor::peek(std::size_t ahead) const {
  return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
}

const Token& Cursor::advance() {
  if (is(Token::Kind::End)) syntax_error();
  return tokens_[at_++];
}

std::size_t Cursor::past_parentheses(std::size_t ahead) const {
  const auto partner = partners_.find(at_ + ahead);
  return (partner == partners_.end() ? tokens_.size() : partner->second + 1) - at_;
}

std::size_t Cursor::match(std::string_view phrase, std::size_t ahead) const {
  std::size_t count = 0;
  for (; !phrase.empty(); ++count) {
    const std::string_view word = phrase.substr(0, phrase.find(' '));
    const Token& token = peek(ahead + count);
    if (token.kind != Token::Kind::Word && token.kind != Token::Kind::Symbol) return 0;
    if (!equals_ignoring_case(token.text, word)) return 0;
    phrase.remove_prefix(std::min(word.size() + 1, phrase.size()));
  }
  return count;
}

bool Cursor::at(std::string_view phrase, std::size_t ahead) const { return match(phrase, ahead) > 0; }

bool Cursor::at_any(Phrases phrases, std::size_t ahead) const {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return at(phrase, ahead); });
}

bool Cursor::accept(std::string_view phrase) {
  const std::size_t count = match(phrase, 0);
  at_ += count;
  return count > 0;
}

std::string_view Cursor::accept_any(Phrases phrases) {
  const auto* found = std::ranges::find_if(phrases, [&](std::string_view phrase) { return accept(phrase); });
  return found == phrases.end() ? std::string_view() : *found;
}

void Cursor::expect(std::string_view phrase) {
  if (!accept(phrase)) syntax_error(fmt::format(": missing '{}'", phrase));
}

void Cursor::expect_start() const {
  if (is(Token::Kind::End)) reject(0, "PARSE_EMPTY_STATEMENT", "Syntax error, unexpected empty statement.");
}

void Cursor::expect_end() {
  while (at(";")) advance();
  if (!is(Token::Kind::End)) syntax_error();
}

bool Cursor::at_name(std::size_t ahead) const {
  return is(Token::Kind::Word, ahead) || is(Token::Kind::QuotedName, ahead);
}

std::string Cursor::name() {
  if (!at_name()) syntax_error();
  const Token& token = advance();
  if (token.kind == Token::Kind::Word &&
      std::ranges::any_of(token.text, [](char c) { return (c & 0x80) != 0; })) {
    reject(
        at_ - 1, "INVALID_IDENTIFIER",
        fmt::format("The unquoted identifier {0} is invalid and must be back quoted as: `{0}`.", token.text));
  }
  return token.text;
}

ast::Path Cursor::path() {
  if (accept("IDENTIFIER (")) {
    std::string text = string();
    while (accept("||")) text += string();
    expect(")");
    return parse_table_name(text);
  }
  ast::Path parts{name()};
  while (at(".") && at_name(1)) {
    advance();
    parts.push_back(name());
  }
  return parts;
}

std::vector<std::string> Cursor::name_list() { return parenthesised_list(std::mem_fn(&Cursor::name)); }

std::string Cursor::string() {
  const Mark start = at_;
  if (const ast::ExpressionPtr value = parameter_if_any()) {
    const auto* literal = value->as<ast::Literal>();
    if (literal != nullptr && literal->value.type().is(TypeKind::String) && literal->value.is_valid(0)) {
      return std::string(literal->value.text(0));
    }
    at_ = start;
  }
  if (!is(Token::Kind::String)) syntax_error();
  std::string text;
  while (is(Token::Kind::String)) text += advance().text;
  return text;
}

ast::ExpressionPtr Cursor::parameter_if_any() {
  const Mark start = at_;
  std::string key;
  if (accept("?")) {
    const std::size_t number = positional_.at(start);
    if (number < parameters_.positional.size()) return parameters_.positional[number];
    key = fmt::format("_{}", tokens_[start].begin);
  } else if (at(":") && at_name(1)) {
    advance();
    key = name();
    if (const auto found = parameters_.named.find(key); found != parameters_.named.end())
      return found->second;
  } else {
    return nullptr;
  }
  fail_analysis(
      "UNBOUND_SQL_PARAMETER",
      fmt::format("Found the unbound parameter: {}. Please, fix `args` and provide a mapping of the "
                  "parameter to either a SQL literal or collection constructor functions such as "
                  "`map()`, `array()`, `struct()`.",
                  key));
}

OriginPtr Cursor::origin_since(Mark start) const {
  return std::make_shared<Origin>(
      Origin{.sql = sql_, .begin = tokens_[start].begin, .end = tokens_[std::max(at_, start + 1) - 1].end});
}

std::string_view Cursor::text_since(Mark start) const {
  const OriginPtr span = origin_since(start);
  return std::string_view(*sql_).substr(span->begin, span->end - span->begin);
}

std::string_view Cursor::take_rest() {
  const Mark start = at_;
  at_ = tokens_.size() - 1;
  while (at_ > start && tokens_[at_ - 1].kind == Token::Kind::Symbol && tokens_[at_ - 1].text == ";") --at_;
  return at_ == start ? std::string_view() : text_since(start);
}

void Cursor::syntax_error(std::string_view detail) const {
  const std::string place = is(Token::Kind::End) ? "end of input" : fmt::format("'{}'", text_since(at_));
  reject(at_, "PARSE_SYNTAX_ERROR", fmt::format("Syntax error at or near {}{}.", place, detail));
}

void Cursor::reject(Mark start, std::string condition, std::string message) const {
  SparkError error(ErrorClass::Parse, std::move(condition), std::move(message));
  error.locate(origin_since(start));
  throw SparkError(error);
}

void Cursor::count_set_operation() {
  limits::check(++set_operations_, limits::kPlanDepth, "UNION, INTERSECT and EXCEPT in a statement");
}

void Cursor::limit_chain(int links) const {
  if (depth_ + links > kMaxChain) {
    not_supported(
        fmt::format("SQL with more than {} operators or joins in a row, which is its limit", kMaxChain));
  }
}

Cursor::Nested::Nested(Cursor& cursor) : depth_(cursor.depth_) {
  // A level of parentheses passes through up to three rules that count.
  if (depth_ >= 3 * kMaxNesting) nested_too_deeply();
  ++depth_;
}

}  // namespace firedrill::sql
