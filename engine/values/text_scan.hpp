#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "engine/column/buffer.hpp"

// Searches in short texts, 16 bytes at a time and in line, where a call of memchr or memcmp would cost more
// than the work. They need only the vector instructions that every x86-64 and Arm processor has, and read
// nothing outside their text.
namespace firedrill {

static_assert(std::endian::native == std::endian::little);

using ByteBlock = unsigned char __attribute__((vector_size(16)));
inline constexpr std::size_t kBlockBytes = sizeof(ByteBlock);

template <class T>
T load_bytes(const char* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

// One bit for each byte of a comparison between blocks.
template <class Verdicts>
unsigned verdict_bits(Verdicts verdicts) {
#ifdef __SSE2__
  using Chars = char __attribute__((vector_size(16)));
  return __builtin_ia32_pmovmskb128(std::bit_cast<Chars>(verdicts));
#else
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2> >(verdicts);
  const auto gather = [](std::uint64_t half) {
    return ((half & 0x8040'2010'0804'0201) * 0x0101'0101'0101'0101) >> 56U;
  };
  return static_cast<unsigned>(gather(halves[0]) | gather(halves[1]) << 8U);
#endif
}

// One bit for each of the next 16 bytes from `at`, or of fewer at the end, for which `test(block)` holds.
template <class Test>
[[gnu::always_inline]] inline unsigned test_block(std::string_view text, std::size_t at, const Test& test) {
  const std::size_t size = text.size();
  if (size >= kBlockBytes) {
    const std::size_t start = std::min(at, size - kBlockBytes);
    return verdict_bits(test(load_bytes<ByteBlock>(text.data() + start))) >> (at - start);
  }
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  if (size > 8) {
    low = load_bytes<std::uint64_t>(text.data());
    high = load_bytes<std::uint64_t>(text.data() + size - 8) >> (8 * (kBlockBytes - size));
  } else {
    for (std::size_t byte = size; byte-- > 0;) low = low << 8U | static_cast<unsigned char>(text[byte]);
  }
  using Halves = std::uint64_t __attribute__((vector_size(16)));
  return (verdict_bits(test(std::bit_cast<ByteBlock>(Halves{low, high}))) & ((1U << size) - 1)) >> at;
}

// The first place from `at` on where `test(block)` holds, or the size.
template <class Test>
[[gnu::always_inline]] inline std::size_t find_byte(std::string_view text, std::size_t at, const Test& test) {
  for (; at < text.size(); at += kBlockBytes) {
    if (const unsigned found = test_block(text, at, test)) return at + std::countr_zero(found);
  }
  return text.size();
}

inline auto is_byte(char wanted) {
  return [all = ByteBlock{} + static_cast<unsigned char>(wanted)](ByteBlock bytes) { return bytes == all; };
}

inline char* write_text(char* out, std::string_view text) {
  copy_bytes(out, text.data(), text.size());
  return out + text.size();
}

inline bool same_bytes(const char* a, const char* b, std::size_t size) {
  const auto same_ends = [&]<class Word>(Word /*tag*/) {
    const std::size_t last = size - sizeof(Word);
    return ((load_bytes<Word>(a) ^ load_bytes<Word>(b)) |
            (load_bytes<Word>(a + last) ^ load_bytes<Word>(b + last))) == 0;
  };
  if (size > 16) return std::memcmp(a, b, size) == 0;
  if (size >= 8) return same_ends(std::uint64_t{});
  if (size >= 4) return same_ends(std::uint32_t{});
  return size >= 2 ? same_ends(std::uint16_t{}) : size == 0 || *a == *b;
}

inline bool same_text(std::string_view a, std::string_view b) {
  return a.size() == b.size() && same_bytes(a.data(), b.data(), a.size());
}

// As text.find(part, from).
inline std::size_t find_text(std::string_view text, std::string_view part, std::size_t from = 0) {
  if (part.empty() || part.size() > text.size()) return text.find(part, from);
  const std::size_t last = part.size() - 1;
  for (; from < text.size() - last; from += kBlockBytes) {
    unsigned starts =
        test_block(text, from, is_byte(part[0])) & test_block(text, from + last, is_byte(part[last]));
    for (; starts != 0; starts &= starts - 1) {
      const std::size_t at = from + std::countr_zero(starts);
      if (same_bytes(text.data() + at, part.data(), last)) return at;
    }
  }
  return std::string_view::npos;
}

}  // namespace firedrill
