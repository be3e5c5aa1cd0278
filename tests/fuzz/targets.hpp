#pragma once

#include <filesystem>
#include <string_view>

#include "engine/base/error.hpp"
#include "engine/session/session.hpp"
#include "sim/scenario/input_error.hpp"

// Each target gives bytes to one of our parsers, in this process. It may refuse them with an error meant for
// users. Any other exception, a crash, a hang or a broken FD_CHECK is a finding.
namespace firedrill::fuzz {

void fuzz_sql(std::string_view bytes);
void fuzz_cron(std::string_view bytes);
void fuzz_units(std::string_view bytes);
void fuzz_versions(std::string_view bytes);
void fuzz_scenario(std::string_view bytes);
void fuzz_event_log(std::string_view bytes);
void fuzz_protocol(std::string_view bytes);

template <class Parse>
void may_refuse(const Parse& parse) {
  try {
    parse();
  } catch (const SparkError&) {       // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  } catch (const sim::InputError&) {  // NOLINT(bugprone-empty-catch)
  }
}

// Saves the bytes in the working folder, for a reader that takes only files.
std::filesystem::path as_file(std::string_view name, std::string_view bytes);

Session empty_session();  // Its store is in memory.

}  // namespace firedrill::fuzz
