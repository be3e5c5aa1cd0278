#pragma once

#include <functional>
#include <string_view>

#include "sim/scenario/input_error.hpp"

// Reading that goes on past a mistake, so that all of a file's are reported at once. A place is reported only
// once, and so is a cause: what follows from an earlier mistake is left out.
namespace firedrill::sim {

// What reject() throws.
class Mistake : public InputError {
 public:
  Mistake(Place place, std::string_view problem);
  [[nodiscard]] const Place& place() const { return place_; }

 private:
  Place place_;
};

// Calls `read`, and then throws one InputError with a line for each mistake that it met, in the order of the
// files. Inside another such call it leaves that to the outer one, so what was read may be incomplete.
void with_all_mistakes(const std::function<void()>& read);

// Outside with_all_mistakes(), these two throw the mistake.
void note_mistake(const Place& place, std::string_view problem);
bool attempt(const std::function<void()>& read);  // False if a mistake ended it.

[[nodiscard]] bool has_mistakes();

// Whatever else is found at this place follows from a mistake that is known.
void excuse(const Place& place);

[[noreturn]] void give_up();  // Ends the attempt, once its mistake is noted.

// A mistake kept this name from being defined, or spoiled its definition.
void doubt(std::string_view name);
[[nodiscard]] bool is_doubted(std::string_view name);
// As reject(), but nothing is reported if the name is in doubt.
[[noreturn]] void reject_use_of(std::string_view name, const Place& place, std::string_view problem);

}  // namespace firedrill::sim
