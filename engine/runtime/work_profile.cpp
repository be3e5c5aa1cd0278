#include "engine/runtime/work_profile.hpp"

#include <ranges>

#include "engine/rows/full_size.hpp"

namespace firedrill {
namespace {

// The step that `matches`, among the reads and computations at the end.
template <class Step, class Matches>
Step* open_step(std::vector<work::Step>& steps, Matches matches) {
  for (work::Step& step : std::views::reverse(steps)) {
    if (Step* found = std::get_if<Step>(&step); found != nullptr && matches(*found)) return found;
    if (!std::holds_alternative<work::ReadInput>(step) && !std::holds_alternative<work::Compute>(step)) break;
  }
  return nullptr;
}

}  // namespace

void WorkProfile::read(Bytes bytes, std::int64_t records) {
  auto* step = open_step<work::ReadInput>(steps, [](const work::ReadInput&) { return true; });
  if (step == nullptr) step = &std::get<work::ReadInput>(steps.emplace_back(work::ReadInput{}));
  step->bytes += bytes;
  step->records += records;
}

void WorkProfile::compute(work::Operation operation, std::int64_t rows, Bytes bytes) {
  if (rows == 0 && bytes == Bytes{}) return;
  auto* step =
      open_step<work::Compute>(steps, [&](const work::Compute& open) { return open.operation == operation; });
  if (step == nullptr) step = &std::get<work::Compute>(steps.emplace_back(work::Compute{operation}));
  step->rows = capped(Int128{step->rows} + rows);
  step->bytes = Bytes{capped(Int128{step->bytes.count()} + bytes.count())};
}

}  // namespace firedrill
