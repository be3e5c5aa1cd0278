#include "sim/scenario/program.hpp"

#include "engine/base/text.hpp"
#include "sim/scenario/user_files.hpp"

namespace firedrill::sim {

Program read_program(const std::filesystem::path& file) {
  const bool is_sql = equals_ignoring_case(file.extension().string(), ".sql");
  return {.language = is_sql ? Program::Language::Sql : Program::Language::Python,
          .source = read_user_text(file),
          .file = file.string()};
}

}  // namespace firedrill::sim
