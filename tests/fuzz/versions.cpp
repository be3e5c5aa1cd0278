#include "engine/base/text.hpp"
#include "sim/platform/libraries/requirement.hpp"
#include "tests/fuzz/targets.hpp"

namespace firedrill::fuzz {

// The first line is a requirement, and each of the others a version to try it on.
void fuzz_versions(std::string_view bytes) {
  const std::vector<std::string> lines = split(bytes, '\n');
  if (lines.empty()) return;
  const auto requirement = sim::Requirement::parse(lines.front());
  std::optional<sim::Version> previous;
  for (const std::string& line : lines | std::views::drop(1)) {
    const std::optional<sim::Version> version = sim::Version::parse(line);
    if (!version) continue;
    if (requirement) std::ignore = requirement->admits(*version);
    if (previous) FD_CHECK((*previous < *version) == (*version > *previous));
    if (const auto exact = sim::Specifier::parse("==" + version->text)) FD_CHECK(exact->admits(*version));
    previous = version;
  }
}

}  // namespace firedrill::fuzz
