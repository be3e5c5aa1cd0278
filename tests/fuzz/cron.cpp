#include "sim/scenario/jobs/cron.hpp"

#include "sim/scenario/scenario.hpp"
#include "tests/fuzz/targets.hpp"

namespace firedrill::fuzz {

void fuzz_cron(std::string_view bytes) {
  constexpr int kFirings = 3;
  constexpr std::int64_t kBeforeClocksGoForward = 1'710'053'998'000'000;  // 2024-03-10 01:59:58 in New York.
  constexpr std::int64_t kBeforeClocksGoBack = 1'730'613'598'000'000;     // 2024-11-03 01:59:58.
  static const TimeZone zone = TimeZone::of("America/New_York");
  may_refuse([&] {
    const sim::Cron cron(bytes, zone, sim::Place::start_of("cron"));
    for (std::int64_t moment : {sim::kDefaultStartMicros, kBeforeClocksGoForward, kBeforeClocksGoBack}) {
      for (int firing = 0; firing < kFirings; ++firing) {
        const std::optional<std::int64_t> next = cron.next(moment);
        if (!next) break;
        FD_CHECK(*next > moment);  // Or else a schedule would fire for ever at one moment.
        moment = *next;
      }
    }
  });
}

}  // namespace firedrill::fuzz
