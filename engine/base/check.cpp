#include "engine/base/check.hpp"

#include <cstdlib>

#include <fmt/format.h>

namespace firedrill {

void invariant_broken(std::string_view what, std::source_location where) {
  fmt::print(stderr, "firedrill: internal error at {}:{}: expected {}\n", where.file_name(), where.line(),
             what);
  std::abort();
}

}  // namespace firedrill
