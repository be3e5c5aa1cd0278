#pragma once

#include <string>
#include <string_view>

#include "viz/terminal/text.hpp"

namespace firedrill::viz {

struct Screen {
  static constexpr std::size_t kNarrowest = 40;
  std::size_t width = kPageWidth;
  bool colour = false;
  bool redraws = false;  // A line can be wiped and written again.
  bool strict = false;   // The width is a terminal's own, so even a program's output is folded to it.
};

// Of standard output: COLUMNS or the terminal's width, and colour if it is a terminal and NO_COLOR is not
// set.
Screen output_screen();
Screen screen_of(int descriptor);

// Sections of text. All that goes in is made printable first and painted after, so no text can steer the
// terminal.
class Sheet {
 public:
  explicit Sheet(const Screen& screen) : screen_(screen) {}

  [[nodiscard]] std::size_t body_width() const { return screen_.width - 2; }
  [[nodiscard]] const std::string& text() const { return text_; }

  void headline(std::string_view text);
  // Each adds nothing if the body is empty.
  void prose(std::string_view heading, std::string_view body);     // Wrapped, under its own indentation.
  void drawing(std::string_view heading, std::string_view body);   // Cut off at the edge.
  void verbatim(std::string_view heading, std::string_view body);  // A program's output: never painted.
  void commands(std::string_view heading, std::string_view body);  // Continued as a shell would take them.

 private:
  void add(std::string_view heading, std::string_view body);
  [[nodiscard]] std::string bold(const std::string& text) const;
  [[nodiscard]] std::string painted(const std::string& text) const;

  Screen screen_;
  std::string text_;
};

}  // namespace firedrill::viz
