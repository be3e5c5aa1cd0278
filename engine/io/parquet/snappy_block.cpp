#include "engine/io/parquet/snappy_block.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace firedrill {
namespace {

// What the first byte of an element tells. An element is literal bytes, or a copy of earlier output.
struct SnappyTag {
  std::uint32_t trailer_mask;  // Of the four bytes that follow: an offset, or a long literal's length.
  std::uint16_t high_offset;
  std::uint8_t length;
  std::uint8_t header_size;
};

constexpr auto kSnappyTags = [] {
  std::array<SnappyTag, 256> tags{};
  for (unsigned byte = 0; byte < tags.size(); ++byte) {
    const unsigned kind = byte & 3U;
    const unsigned rest = byte >> 2U;
    const unsigned trailer = kind == 0 ? (rest < 60 ? 0 : rest - 59) : kind == 3 ? 4 : kind;
    tags[byte] = {.trailer_mask = static_cast<std::uint32_t>((std::uint64_t{1} << (8 * trailer)) - 1),
                  .high_offset = static_cast<std::uint16_t>(kind == 1 ? (byte >> 5U) << 8U : 0),
                  .length = static_cast<std::uint8_t>(kind == 1 ? 4 + (rest & 7U) : rest + 1),
                  .header_size = static_cast<std::uint8_t>(1 + trailer)};
  }
  return tags;
}();

template <std::size_t kCount>
void move_block(std::uint8_t* to, const std::uint8_t* from) {
  std::array<std::uint8_t, kCount> held;
  std::memcpy(held.data(), from, kCount);
  std::memcpy(to, held.data(), kCount);
}

// A copy that is longer than its offset repeats a pattern, which doubles with each step.
void copy_earlier(std::uint8_t* to, std::size_t offset, std::size_t length) {
  const std::uint8_t* from = to - offset;
  for (const std::uint8_t* const end = to + length; to < end;) {
    move_block<16>(to, from);
    if (to - from < 16) {
      to += to - from;
    } else {
      to += 16;
      from += 16;
    }
  }
}

bool decode_elements(const std::uint8_t* in, const std::uint8_t* const in_end, std::uint8_t* const out,
                     const std::size_t size) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::size_t kShort = 32;
  std::size_t written = 0;
  while (in < in_end && written < size) {
    const std::size_t kind = *in & 3U;
    const std::size_t rest = *in >> 2U;
    const SnappyTag tag = kSnappyTags[*in];
    std::uint32_t trailer = 0;
    std::memcpy(&trailer, in + 1, sizeof trailer);
    const std::size_t offset = (trailer & tag.trailer_mask) + tag.high_offset;
    std::size_t length = tag.length;
    // Masks and not branches, since literals and copies come in no order.
    const std::size_t if_literal = -static_cast<std::size_t>(kind == 0);
    const std::size_t overlaps = ((offset - length) & ~if_literal) >> 63U;
    if ((((length - 1) / kShort) | ((kind + 1) / 4) | overlaps | ((written - offset) >> 63U)) == 0)
        [[likely]] {
      const std::array<const std::uint8_t*, 2> sources{in + 1, out + written - offset};
      move_block<kShort>(out + written, sources[kind != 0 ? 1 : 0]);
      in += kind + 1 + ((rest + 1) & if_literal);
    } else if (kind == 0) {
      in += tag.header_size;
      if (tag.header_size > 1) length = offset + 1;
      if (in_end - in < static_cast<std::ptrdiff_t>(length) || length > size - written) return false;
      std::memcpy(out + written, in, length);
      in += length;
    } else {
      if (offset == 0 || offset > written) return false;
      copy_earlier(out + written, offset, length);
      in += tag.header_size;
    }
    written += length;
  }
  return in == in_end && written == size;
}

}  // namespace

bool decompress_snappy(std::span<const std::uint8_t> block, BufferBuilder& output) {
  constexpr std::size_t kBestRatio = 22;  // Three bytes copy at most 64.
  const std::uint8_t* in = block.data();
  std::size_t size = 0;
  for (unsigned shift = 0; shift == 0 || (shift < 35 && in[-1] >= 0x80); shift += 7)
    size |= std::size_t{*in++ & 0x7FU} << shift;
  if (size > std::min<std::size_t>(block.size() * kBestRatio, INT32_MAX)) return false;
  output.resize(0);
  output.reserve(size + kSnappySlack);
  output.resize(size);
  return decode_elements(in, block.data() + block.size(), output.as<std::uint8_t>(), size);
}

}  // namespace firedrill
