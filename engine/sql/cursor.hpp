#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/sql/lexer.hpp"
#include "engine/sql/parser.hpp"

namespace firedrill::sql {

// Both are far above real use, and keep the recursive passes within the stack.
inline constexpr int kMaxNesting = 200;
inline constexpr int kMaxChain = 1000;  // Operators other than AND and OR, or joins, in a row.

// The parser's place in one statement. A phrase is keywords and symbols with spaces between: "GROUP BY".
class Cursor {
 public:
  using Mark = std::size_t;
  using Phrases = std::initializer_list<std::string_view>;

  Cursor(std::string_view text, Conf conf, Parameters parameters = {});

  [[nodiscard]] const Conf& conf() const { return conf_; }
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  [[nodiscard]] bool is(Token::Kind kind, std::size_t ahead = 0) const { return peek(ahead).kind == kind; }
  const Token& advance();
  [[nodiscard]] Mark mark() const { return at_; }
  void move_to(Mark mark) { at_ = mark; }
  // For an opening parenthesis, how far ahead the token after its partner is.
  [[nodiscard]] std::size_t past_parentheses(std::size_t ahead) const;

  [[nodiscard]] bool at(std::string_view phrase, std::size_t ahead = 0) const;
  [[nodiscard]] bool at_any(Phrases phrases, std::size_t ahead = 0) const;
  bool accept(std::string_view phrase);
  std::string_view accept_any(Phrases phrases);  // The first that matches, or empty.
  void expect(std::string_view phrase);
  void expect_start() const;  // Refuses a text without tokens.
  void expect_end();

  [[nodiscard]] bool at_name(std::size_t ahead = 0) const;
  std::string name();
  ast::Path path();                       // Also IDENTIFIER('a.b').
  std::vector<std::string> name_list();   // In parentheses.
  std::string string();                   // Adjacent literals join; a parameter will do.
  ast::ExpressionPtr parameter_if_any();  // The value of `:name` or `?`.

  template <class Read>
  auto list(const Read& read) {
    std::vector<decltype(read(*this))> items;
    do {
      items.push_back(read(*this));
    } while (accept(","));
    return items;
  }
  template <class Read>
  auto parenthesised(const Read& read) {
    expect("(");
    auto inside = read(*this);
    expect(")");
    return inside;
  }
  template <class Read>
  auto parenthesised_list(const Read& read) {
    return parenthesised([&](Cursor&) { return list(read); });
  }

  // From a mark up to the last token read.
  [[nodiscard]] OriginPtr origin_since(Mark start) const;
  [[nodiscard]] std::string_view text_since(Mark start) const;
  std::string_view take_rest();  // As written, without closing semicolons.

  [[noreturn]] void syntax_error(std::string_view detail = {}) const;
  [[noreturn]] void reject(Mark start, std::string condition, std::string message) const;
  void limit_chain(int links) const;
  void count_set_operation();

  // Counts a level of recursion while it lives.
  class Nested {
   public:
    explicit Nested(Cursor& cursor);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --depth_; }

   private:
    int& depth_;
  };

  // Where the WINDOW clause of the SELECT being read defines each name, in lower case.
  std::map<std::string, Mark> windows;

 private:
  [[nodiscard]] std::size_t match(std::string_view phrase, std::size_t ahead) const;  // Tokens, or 0.

  std::shared_ptr<const std::string> sql_;
  Conf conf_;
  Parameters parameters_;
  std::vector<Token> tokens_;
  std::map<Mark, Mark> partners_;           // Of opening parentheses.
  std::map<Mark, std::size_t> positional_;  // The number of each `?`.
  Mark at_ = 0;
  int depth_ = 0;
  int set_operations_ = 0;
};

}  // namespace firedrill::sql
