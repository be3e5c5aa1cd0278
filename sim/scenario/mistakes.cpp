#include "sim/scenario/mistakes.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace firedrill::sim {
namespace {

constexpr std::size_t kMostMistakes = 100;

struct ReadingStopped : std::exception {};

class MistakeList {
 public:
  MistakeList() { current = this; }
  MistakeList(const MistakeList&) = delete;
  MistakeList& operator=(const MistakeList&) = delete;
  ~MistakeList() { current = nullptr; }

  // Readers call one another through many layers, some of which also serve a running simulation.
  static thread_local MistakeList* current;

  void add(const InputError& error) {
    const auto* mistake = dynamic_cast<const Mistake*>(&error);
    if (!seen.insert(mistake != nullptr ? mistake->place().text() : error.what()).second) return;
    if (mistake == nullptr) {
      lines_.emplace_back(SIZE_MAX, 0, 0, error.what());
      return;
    }
    const Place& place = mistake->place();
    if (!std::ranges::contains(files_, *place.file)) files_.push_back(*place.file);
    lines_.emplace_back(std::ranges::find(files_, *place.file) - files_.begin(), place.line, place.column,
                        error.what());
  }

  // To read on past a limit would cost the time or the memory that it is there to save.
  void add_and_go_on(const InputError& error) {
    add(error);
    const std::string_view text = error.what();
    if (is_full() || text.contains("over the limit") || text.contains("beyond the limit"))
      throw ReadingStopped();
  }

  [[nodiscard]] bool empty() const { return lines_.empty(); }

  [[nodiscard]] std::string report() {
    std::ranges::sort(lines_);
    return fmt::format("{}{}", fmt::join(std::views::elements<3>(lines_), "\n"),
                       is_full() ? fmt::format("\nReading stopped after {} mistakes.", kMostMistakes) : "");
  }

  std::set<std::string> seen;  // Places, and the messages that have none.
  std::set<std::string, std::less<>> doubted;

 private:
  [[nodiscard]] bool is_full() const { return lines_.size() >= kMostMistakes; }

  std::vector<std::filesystem::path> files_;
  std::vector<std::tuple<std::size_t, int, int, std::string>> lines_;  // File, line, column and message.
};

thread_local MistakeList* MistakeList::current = nullptr;

// Ends an attempt without a word.
class Consequence : public InputError {
 public:
  Consequence() : InputError("this follows from another mistake") {}
};

}  // namespace

Mistake::Mistake(Place place, std::string_view problem)
    : InputError(fmt::format("{}: {}", place.text(), problem)), place_(std::move(place)) {}

void with_all_mistakes(const std::function<void()>& read) {
  if (MistakeList::current != nullptr) return read();
  MistakeList mistakes;
  try {
    attempt(read);
  } catch (const std::exception&) {
    if (mistakes.empty()) throw;
  }
  if (!mistakes.empty()) throw InputError(mistakes.report());
}

void note_mistake(const Place& place, std::string_view problem) {
  if (MistakeList::current == nullptr) reject(place, problem);
  MistakeList::current->add_and_go_on(Mistake(place, problem));
}

bool attempt(const std::function<void()>& read) {
  try {
    read();
    return true;
  } catch (const Consequence&) {
    return false;
  } catch (const InputError& error) {
    if (MistakeList::current == nullptr) throw;
    MistakeList::current->add_and_go_on(error);
    return false;
  }
}

bool has_mistakes() { return MistakeList::current != nullptr && !MistakeList::current->empty(); }

void excuse(const Place& place) {
  if (has_mistakes()) MistakeList::current->seen.insert(place.text());
}

void give_up() { throw Consequence(); }

void doubt(std::string_view name) {
  if (has_mistakes()) MistakeList::current->doubted.emplace(name);
}

bool is_doubted(std::string_view name) {
  return has_mistakes() && MistakeList::current->doubted.contains(name);
}

void reject_use_of(std::string_view name, const Place& place, std::string_view problem) {
  if (is_doubted(name)) give_up();
  reject(place, problem);
}

}  // namespace firedrill::sim
