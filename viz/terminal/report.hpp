#pragma once

#include <string>
#include <vector>

#include "sim/record/record.hpp"
#include "viz/caption.hpp"
#include "viz/focus.hpp"
#include "viz/terminal/screen.hpp"

// All of these are safe to print, whatever the user's text holds.
namespace firedrill::viz {

struct ReportOptions {
  Screen screen;
  Selection selection;
  Spoilers spoilers = Spoilers::Shown;

  // How the report was asked for, so that it can say what to type next. Both are quoted for a shell.
  std::string command;     // "firedrill run stuck-at-199". With none, nothing is suggested.
  std::string changes;     // The options that changed the run, each after a space: " --seed 3".
  bool can_rerun = false;  // The command takes --variant, --program and --then.
  std::vector<std::string> variants;
};

// The verdict, and then the evidence. Throws InputError if the record has nothing that was selected.
std::string report_text(const sim::Record& record, const Caption& caption, const ReportOptions& options);

std::string verdict_line(const sim::Record& record, const Focus& focus);  // Not yet made printable.

// Each with the values that it compared. Empty if all held.
std::string failed_expectations_text(const sim::Record& record);

}  // namespace firedrill::viz
