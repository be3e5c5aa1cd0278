#include "cli/command_line/dispatch.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "engine/host/cleanup.hpp"
#include "engine/host/thread.hpp"
#include "lab/complaint.hpp"
#include "viz/terminal/text.hpp"

int main(int argc, char** argv) {
  using namespace firedrill;
  host::set_up_threads();
  host::clean_up_on_signals();
  try {
    return cli::dispatch({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    const lab::Complaint complaint = lab::complaint_about(error);
    cli::print_error(viz::printable(viz::indented(complaint.text, 0)));
    return complaint.is_rejection ? cli::kBadInput : cli::kFailed;
  }
}
