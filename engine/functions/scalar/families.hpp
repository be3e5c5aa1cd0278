#pragma once

#include "engine/functions/scalar/binding.hpp"

// Each file adds its own functions.
namespace firedrill::scalars {

void add_arithmetic(FunctionRegistry& registry);
void add_comparisons(FunctionRegistry& registry);
void add_conditionals(FunctionRegistry& registry);
void add_bitwise(FunctionRegistry& registry);
void add_rounding(FunctionRegistry& registry);
void add_real_functions(FunctionRegistry& registry);
void add_radix_functions(FunctionRegistry& registry);
void add_random_functions(FunctionRegistry& registry);
void add_letter_functions(FunctionRegistry& registry);
void add_slicing_functions(FunctionRegistry& registry);
void add_joining_functions(FunctionRegistry& registry);
void add_like_functions(FunctionRegistry& registry);
void add_regexp_functions(FunctionRegistry& registry);
void add_printf_functions(FunctionRegistry& registry);
void add_number_formats(FunctionRegistry& registry);
void add_number_templates(FunctionRegistry& registry);
void add_datetime_fields(FunctionRegistry& registry);
void add_calendar_steps(FunctionRegistry& registry);
void add_datetime_patterns(FunctionRegistry& registry);
void add_epoch_functions(FunctionRegistry& registry);
void add_datetime_makers(FunctionRegistry& registry);
void add_digests(FunctionRegistry& registry);
void add_encodings(FunctionRegistry& registry);
void add_charsets(FunctionRegistry& registry);
void add_aes_functions(FunctionRegistry& registry);
void add_url_functions(FunctionRegistry& registry);
void add_environment_functions(FunctionRegistry& registry);

}  // namespace firedrill::scalars
