#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "engine/values/text_scan.hpp"

// Decimal digits, written and read eight at a time, so that a number's length decides no branch.
namespace firedrill {

// The room that each `write_` function of a single value needs. It may scribble past the end that it returns.
inline constexpr std::size_t kValueTextRoom = 64;

// What `write(first)` writes.
template <class Write>
std::string written_text(const Write& write) {
  std::array<char, kValueTextRoom> room;
  return {room.data(), write(room.data())};
}

inline constexpr std::uint64_t kZeroDigits = 0x3030'3030'3030'3030;

inline char* write_two_digits(char* out, unsigned value) {
  static constexpr auto kPairs = [] {
    std::array<std::array<char, 2>, 100> pairs{};
    for (int at = 0; at < 100; ++at)
      pairs[at] = {static_cast<char>('0' + at / 10), static_cast<char>('0' + at % 10)};
    return pairs;
  }();
  std::memcpy(out, kPairs[value].data(), 2);
  return out + 2;
}

// For a value of up to eight digits.
inline char* write_few_digits(char* out, std::uint32_t value, int least) {
  // Each step halves the lanes of the word: 4 digits, 2, and 1.
  std::uint64_t lanes = value / 10'000 | std::uint64_t{value % 10'000} << 32U;
  std::uint64_t high = (lanes * 10'486) >> 20U & 0x7F'0000'007F;
  lanes = (lanes - 100 * high) << 16U | high;
  high = (lanes * 103) >> 10U & 0x000F'000F'000F'000F;
  lanes = (lanes - 10 * high) << 8U | high;
  const int dropped = std::countr_zero(lanes | std::uint64_t{1} << (8 * (8 - least))) / 8;
  lanes = (lanes | kZeroDigits) >> (8 * dropped);
  std::memcpy(out, &lanes, sizeof lanes);
  return out + 8 - dropped;
}

// With leading zeros up to `least` digits, which is from 1 to 24.
[[gnu::always_inline]] inline char* write_digits(char* out, std::uint64_t value, int least = 1) {
  constexpr std::uint64_t kEightDigits = 100'000'000;
  if (value < kEightDigits && least <= 8) return write_few_digits(out, value, least);
  const std::uint64_t high = value / kEightDigits;
  const bool has_three_parts = high >= kEightDigits || least > 16;
  if (has_three_parts) out = write_few_digits(out, high / kEightDigits, std::max(least - 16, 1));
  out = write_few_digits(out, high % kEightDigits, has_three_parts ? 8 : std::max(least - 8, 1));
  return write_few_digits(out, value % kEightDigits, 8);
}

inline char* write_integer(char* out, std::int64_t value) {
  *out = '-';
  return write_digits(out + (value < 0 ? 1 : 0), value < 0 ? -static_cast<std::uint64_t>(value) : value);
}

// The value of two digits, or more than 99 if they are not.
inline unsigned read_two_digits(const char* at) {
  const unsigned tens = static_cast<unsigned char>(at[0] - '0');
  const unsigned ones = static_cast<unsigned char>(at[1] - '0');
  return ones > 9 ? 10'000 : tens * 10 + ones;
}

// A minus sign perhaps, and at most 15 digits around an optional point: what nearly every number in a text
// looks like.
struct ShortNumber {
  bool negative = false;
  int scale = 0;  // 0 only if there is no point.
  std::int64_t digits = 0;

  [[gnu::always_inline]] static std::optional<ShortNumber> parse(std::string_view text) {
    ShortNumber number{.negative = text.starts_with('-')};
    text.remove_prefix(number.negative ? 1 : 0);
    if (text.empty() || text.size() > 15 || text.back() == '.') return std::nullopt;
    if (text.size() > 8) {
      if (!number.take(text.substr(0, text.size() - 8), 8)) return std::nullopt;
      text.remove_prefix(text.size() - 8);
    }
    return number.take(text, 0) ? std::optional(number) : std::nullopt;
  }

  [[nodiscard]] std::int64_t unscaled() const { return negative ? -digits : digits; }
  // Both operands are exact, so the quotient is rounded once.
  [[nodiscard]] double as_double() const {
    static constexpr std::array kPowers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                        1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    const double size = static_cast<double>(digits) / kPowers[scale];
    return negative ? -size : size;
  }

 private:
  // 1 to 8 characters, of which the first is the lowest byte, after as many zeros as fill the word.
  static std::uint64_t padded_word(std::string_view text) {
    const std::size_t size = text.size();
    const auto byte = [&](std::size_t at) {
      return std::uint64_t{static_cast<unsigned char>(text[at])} << (8 * at);
    };
    const std::uint64_t word =
        size >= 4 ? load_bytes<std::uint32_t>(text.data()) |
                        std::uint64_t{load_bytes<std::uint32_t>(text.data() + size - 4)} << (8 * (size - 4))
                  : byte(0) | byte(size / 2) | byte(size - 1);
    return (word ^ kZeroDigits) << (8 * (8 - size));
  }

  // Adds up to eight characters, which `later` more follow. Only the last piece has others before it.
  [[gnu::always_inline]] bool take(std::string_view text, int later) {
    std::uint64_t word = padded_word(text);
    std::int64_t shift = 100'000'000;
    if (const std::uint64_t others = (word | (word + 0x7676'7676'7676'7676)) & 0x8080'8080'8080'8080) {
      const int place = std::countr_zero(others) / 8;
      if ((others & (others - 1)) != 0 || scale != 0 ||
          static_cast<std::uint8_t>(word >> (8 * place)) != ('.' ^ '0'))
        return false;
      const std::uint64_t before = (std::uint64_t{1} << (8 * place)) - 1;
      word = (word & before) << 8U | (word & ~before << 8U);
      scale = 7 - place + later;
      shift /= 10;
    }
    word = (word * 2561) >> 8U & 0x00FF'00FF'00FF'00FF;
    word = (word * 6'553'601) >> 16U & 0x0000'FFFF'0000'FFFF;
    digits = digits * shift + static_cast<std::int64_t>((word * 42'949'672'960'001) >> 32U);
    return true;
  }
};

}  // namespace firedrill
