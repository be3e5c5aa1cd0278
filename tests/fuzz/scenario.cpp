#include "sim/scenario/scenario.hpp"

#include "tests/fuzz/targets.hpp"

namespace firedrill::fuzz {

// Loading runs no program, and reads only below the working folder and among the drills.
void fuzz_scenario(std::string_view bytes) {
  const std::filesystem::path file = as_file("fuzzed.yaml", bytes);
  // The largest scale leaves few rows to generate.
  sim::Overrides overrides{.scale = sim::kMaxScale};
  may_refuse([&] {
    const std::vector<sim::VariantOutline> variants = sim::load_outline(file).variants;
    const std::size_t chosen = bytes.size() % (variants.size() + 1);
    if (chosen < variants.size()) overrides.variant = variants[chosen].name;
    sim::load_scenario(file, overrides);
  });
}

}  // namespace firedrill::fuzz
