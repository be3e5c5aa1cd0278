#pragma once

#include <source_location>
#include <string_view>

namespace firedrill {

// Reports a broken invariant and aborts. Never for anything that a user's input can cause.
[[noreturn]] void invariant_broken(std::string_view what,
                                   std::source_location where = std::source_location::current());

// A visitor made of lambdas, for std::visit.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

}  // namespace firedrill

// On in every build.
#define FD_CHECK(...) (static_cast<bool>(__VA_ARGS__) ? void() : ::firedrill::invariant_broken(#__VA_ARGS__))
