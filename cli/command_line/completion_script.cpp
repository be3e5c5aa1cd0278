#include "cli/command_line/completion.hpp"

namespace firedrill::cli {
namespace {

// clang-format off
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc23-extensions"
#endif
constexpr unsigned char kBash[] = {
#embed "shells/firedrill.bash"
};
constexpr unsigned char kZsh[] = {
#embed "shells/firedrill.zsh"
};
constexpr unsigned char kFish[] = {
#embed "shells/firedrill.fish"
};
#ifdef __clang__
#pragma clang diagnostic pop
#endif
// clang-format on

}  // namespace

std::string completion_script(std::string_view shell) {
  if (shell == "bash") return {std::begin(kBash), std::end(kBash)};
  if (shell == "zsh") return {std::begin(kZsh), std::end(kZsh)};
  return {std::begin(kFish), std::end(kFish)};
}

}  // namespace firedrill::cli
