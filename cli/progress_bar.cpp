#include "cli/progress_bar.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <unistd.h>

#include "cli/output.hpp"
#include "viz/terminal/screen.hpp"

namespace firedrill::cli {

sim::ProgressListener ProgressBar::listener() {
  if (!viz::screen_of(STDERR_FILENO).redraws) return {};
  return [this](const sim::Progress& progress) { show(progress); };
}

ProgressBar::~ProgressBar() {
  if (is_shown_) print_error("\r\x1b[K");
}

void ProgressBar::show(const sim::Progress& progress) {
  constexpr std::int64_t kCells = 20;
  if (Clock::now() < next_) return;
  next_ = Clock::now() + std::chrono::milliseconds(100);
  const auto full = static_cast<std::int64_t>(std::clamp(progress.share, 0.0, 1.0) * kCells);
  const std::string line =
      fmt::format("{}{} {} simulated, {}{}", viz::repeated("█", full), viz::repeated("·", kCells - full),
                  viz::duration_text(sim::whole_ms(progress.now)), viz::first_line(progress.subject),
                  progress.stage ? fmt::format(", stage {}", *progress.stage) : "");
  print_error('\r' + viz::clipped(viz::printable(line), viz::screen_of(STDERR_FILENO).width - 1) + "\x1b[K");
  is_shown_ = true;
}

}  // namespace firedrill::cli
