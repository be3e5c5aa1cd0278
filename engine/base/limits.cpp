#include "engine/base/limits.hpp"

#include <fmt/format.h>

#include "engine/base/error.hpp"

namespace firedrill::limits {

void refuse(std::int64_t limit, const char* what, const char* advice) {
  not_supported(fmt::format("more than its limit of {} {}{}{}", fmt::group_digits(limit), what,
                            *advice != '\0' ? ". " : "", advice));
}

}  // namespace firedrill::limits
