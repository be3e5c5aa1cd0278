#pragma once

#include <memory>
#include <string>
#include <vector>

namespace firedrill::sql {

struct Token {
  enum class Kind {
    Word,        // A keyword or a bare name.
    QuotedName,  // Without its backquotes.
    String,      // Without its quotes and escapes.
    Number,      // With its suffix.
    Symbol,      // Also a character that no rule knows, and the two ends of a hint.
    End,
  };
  Kind kind = Kind::End;
  std::string text;
  std::size_t begin = 0;  // Byte offsets into the statement.
  std::size_t end = 0;
};

// The last token is End. An unclosed quote is a Symbol, for the parser to report.
std::vector<Token> tokenize(const std::shared_ptr<const std::string>& sql);

}  // namespace firedrill::sql
