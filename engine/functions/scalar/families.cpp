#include "engine/functions/scalar/families.hpp"

namespace firedrill {

void add_scalar_functions(FunctionRegistry& registry) {
  using namespace scalars;
  registry.begin_family("Arithmetic");
  add_arithmetic(registry);
  registry.begin_family("Comparisons and logic");
  add_comparisons(registry);
  registry.begin_family("Conditions and NULLs");
  add_conditionals(registry);
  registry.begin_family("Bits");
  add_bitwise(registry);
  registry.begin_family("Mathematics");
  add_rounding(registry);
  add_real_functions(registry);
  add_radix_functions(registry);
  registry.begin_family("Random values");
  add_random_functions(registry);
  registry.begin_family("Strings");
  add_letter_functions(registry);
  add_slicing_functions(registry);
  add_joining_functions(registry);
  registry.begin_family("Patterns");
  add_like_functions(registry);
  add_regexp_functions(registry);
  registry.begin_family("Formatting");
  add_printf_functions(registry);
  add_number_formats(registry);
  add_number_templates(registry);
  registry.begin_family("Dates and times");
  add_datetime_fields(registry);
  add_calendar_steps(registry);
  add_datetime_patterns(registry);
  add_epoch_functions(registry);
  add_datetime_makers(registry);
  registry.begin_family("Digests and encodings");
  add_digests(registry);
  add_encodings(registry);
  add_charsets(registry);
  add_aes_functions(registry);
  add_url_functions(registry);
  registry.begin_family("Miscellaneous");
  add_environment_functions(registry);
}

}  // namespace firedrill
