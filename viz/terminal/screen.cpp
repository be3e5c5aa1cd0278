#include "viz/terminal/screen.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "engine/values/utf8.hpp"

namespace firedrill::viz {
namespace {

constexpr std::size_t kWidestScreen = 160;

struct Paint {
  std::string_view word;
  int code;
};
constexpr int kRed = 31;
constexpr int kGreen = 32;
constexpr int kYellow = 33;
constexpr int kCyan = 36;
constexpr int kFaint = 2;
// Colour only repeats what a word or a sign says. Of two that start alike, the longer comes first.
constexpr auto kPaints = std::to_array<Paint>({
    {"UPSTREAM_FAILED", kFaint},
    {"UPSTREAM_CANCELED", kFaint},
    {"SUCCESS_WITH_FAILURES", kYellow},
    {"EXCLUDED", kFaint},
    {"FAILED", kRed},
    {"FAIL", kRed},
    {"TIMEDOUT", kRed},
    {"BLOCKER", kRed},
    {"NOT AS EXPECTED", kRed},
    {"SUCCESS", kGreen},
    {"CANCELED", kYellow},
    {"SLOW", kYellow},
    {"✗", kRed},
    {"✓", kGreen},
    {"↻", kYellow},
    {"█", kCyan},
    {"▒", kCyan},
    {"·", kFaint},
    {"░", kFaint},
});

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string each_line(std::string_view text, const auto& change) {
  std::string result;
  for (const std::string& line : lines_of(printable(text))) result += change(line) + '\n';
  return result;
}

// Breaks only before an option that is outside quotes.
std::string continued(std::string_view command, std::size_t width) {
  std::string result;
  std::size_t line_start = 0;
  std::size_t begin = 0;
  bool quoted = false;
  for (std::size_t at = 0; at <= command.size(); ++at) {
    if (at < command.size() && command[at] == '\'' && (quoted || at == 0 || command[at - 1] != '\\'))
      quoted = !quoted;
    if (at < command.size() && (quoted || !command.substr(at).starts_with(" --"))) continue;
    if (begin > 0 && result.size() - line_start + at - begin + 2 > width) {
      result += " \\\n";
      line_start = result.size();
      result += ' ';
    }
    result += command.substr(begin, at - begin);
    begin = at;
  }
  return result;
}

}  // namespace

Screen output_screen() { return screen_of(STDOUT_FILENO); }

Screen screen_of(int descriptor) {
  const bool is_terminal = isatty(descriptor) != 0;
  const bool takes_escapes = is_terminal && environment("TERM") != "dumb";
  std::size_t columns = std::strtoul(std::string(environment("COLUMNS")).c_str(), nullptr, 10);
  if (winsize size{}; columns == 0 && is_terminal && ioctl(descriptor, TIOCGWINSZ, &size) == 0)
    columns = size.ws_col;
  return {.width = columns == 0 ? kPageWidth : std::clamp(columns, Screen::kNarrowest, kWidestScreen),
          .colour = takes_escapes && environment("NO_COLOR").empty(),
          .redraws = takes_escapes,
          .strict = columns != 0};
}

void Sheet::headline(std::string_view text) {
  text_ += painted(each_line(text, [&](const std::string& line) {
    if (!screen_.strict) return line;
    std::string lines = each_line(wrapped(line, screen_.width),
                                  [&](const std::string& part) { return folded(part, screen_.width); });
    if (!lines.empty()) lines.pop_back();
    return lines;
  }));
}

void Sheet::prose(std::string_view heading, std::string_view body) {
  const std::string lines = wrapped(printable(body), std::min(body_width(), kPageWidth));
  add(heading, painted(each_line(lines, [&](const std::string& line) {
        return screen_.strict ? folded(line, body_width()) : line;
      })));
}

void Sheet::drawing(std::string_view heading, std::string_view body) {
  add(heading,
      painted(each_line(body, [&](const std::string& line) { return clipped(line, body_width()); })));
}

void Sheet::verbatim(std::string_view heading, std::string_view body) {
  add(heading, each_line(body, [&](const std::string& line) {
        return screen_.strict ? folded(line, body_width()) : line;
      }));
}

void Sheet::commands(std::string_view heading, std::string_view body) {
  add(heading, each_line(body, [&](const std::string& line) {
        return screen_.strict ? continued(line, body_width()) : line;
      }));
}

// With no heading, the body goes on from the section before.
void Sheet::add(std::string_view heading, std::string_view body) {
  if (body.empty()) return;
  text_ += '\n';
  if (!heading.empty())
    text_ += each_line(heading, [&](const std::string& line) { return bold(clipped(line, screen_.width)); });
  text_ += indented(body, 2);
}

std::string Sheet::bold(const std::string& text) const {
  return screen_.colour ? "\x1b[1m" + text + "\x1b[0m" : text;
}

std::string Sheet::painted(const std::string& text) const {
  if (!screen_.colour) return text;
  std::string result;
  for (std::string_view rest = text; !rest.empty();) {
    const auto* paint =
        std::ranges::find_if(kPaints, [&](const Paint& each) { return rest.starts_with(each.word); });
    std::size_t size = 0;
    if (paint == kPaints.end()) {
      size = utf8::next(rest, 0);
      result += rest.substr(0, size);
    } else {
      while (rest.substr(size).starts_with(paint->word)) size += paint->word.size();
      result += fmt::format("\x1b[{}m{}\x1b[0m", paint->code, rest.substr(0, size));
    }
    rest.remove_prefix(size);
  }
  return result;
}

}  // namespace firedrill::viz
