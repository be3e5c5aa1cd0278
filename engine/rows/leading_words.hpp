#pragma once

#include <string_view>
#include <vector>

#include "engine/expr/expr.hpp"

namespace firedrill {

// One word for each value, such that a value with a smaller word comes earlier in the key's order. Where two
// words are equal, only the values can tell. Texts are told apart best if they start with `prefix`.
std::vector<std::int64_t> leading_words(const Column& values, const SortKey& key,
                                        std::string_view prefix = {});

// What all texts that are not NULL start with. Empty for other types.
std::string_view common_prefix(const Column& values);

}  // namespace firedrill
