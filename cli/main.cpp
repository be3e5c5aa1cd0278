#include "cli/command_line/dispatch.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "sim/scenario/scenario.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::cli {
namespace {

int complain(const std::exception& error, int status) {
  print_error(viz::printable(viz::indented(error.what(), 0)));
  return status;
}

}  // namespace
}  // namespace firedrill::cli

int main(int argc, char** argv) {
  using namespace firedrill;
  try {
    return cli::dispatch({argv + 1, argv + argc});
  } catch (const sim::InputError& error) {
    return cli::complain(error, cli::kBadInput);
  } catch (const SparkError& error) {  // A setting with which Spark would not start.
    return cli::complain(error, cli::kBadInput);
  } catch (const std::filesystem::filesystem_error& error) {
    return cli::complain(error, cli::kBadInput);
  } catch (const std::exception& error) {
    return cli::complain(error, cli::kFailed);
  }
}
