#include "lab/diagnosis/diagnose.hpp"
#include "lab/reading/load_record.hpp"
#include "sim/record/json.hpp"
#include "tests/fuzz/targets.hpp"

namespace firedrill::fuzz {

// Event logs, plain or compressed, and saved records. What is read must be fit to diagnose and to write out.
void fuzz_event_log(std::string_view bytes) {
  may_refuse([&] {
    sim::Record record = lab::load_record(as_file("fuzzed.log", bytes));
    record.findings = lab::diagnose(record);
    sim::record_digest(record);
  });
}

}  // namespace firedrill::fuzz
