#include "engine/execution/overwritten_input.hpp"

#include <ranges>

#include <fmt/format.h>

#include "engine/io/read_errors.hpp"
#include "engine/io/store/paths.hpp"
#include "engine/plan/physical.hpp"

namespace firedrill {

void fail_if_input_is_within(const PlanPtr& lowered, const std::string& overwritten) {
  if (overwritten.empty()) return;
  for_each_node(lowered, [&](const PlanPtr& node) {
    const auto* scan = node->as<FileScan>();
    if (scan == nullptr) return;
    for (const FileSplit& split : *scan->tasks | std::views::join) {
      const std::string& path = scan->table->files[split.file].path;
      if (!is_within(path, overwritten)) continue;
      fail_missing_file(
          path, fmt::format("\nThis query overwrites {}, which it also reads. Spark would have deleted "
                            "the data by now; firedrill has kept it. Write to another path.",
                            overwritten));
    }
  });
}

}  // namespace firedrill
