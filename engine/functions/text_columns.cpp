#include "engine/functions/text_columns.hpp"

namespace firedrill {

bool has_one_text(const Column& texts) {
  if (texts.size() == 0 || texts.may_have_nulls()) return false;
  const std::int64_t length = texts.length(0);
  std::int64_t differences = 0;
  for (std::int64_t row = 0; row < texts.size(); ++row) differences |= texts.length(row) ^ length;
  const std::string_view bytes = all_bytes(texts);
  return differences == 0 && bytes.starts_with(bytes.substr(length));
}

Column change_case(const Column& texts, bool upper) {
  if (!is_all_ascii(texts)) {
    const auto change = upper ? utf8::upper : utf8::lower;
    ColumnBuilder changed(TypeKind::String, texts.size());
    for (std::int64_t row = 0; row < texts.size(); ++row)
      texts.is_valid(row) ? changed.append(change(texts.text(row))) : changed.append_null();
    return changed.finish();
  }
  // One pass over the bytes, which keep their places.
  const std::string_view bytes = all_bytes(texts);
  const auto change = [first = bytes.data(), from = upper ? 'a' : 'A'](std::int64_t at) {
    return static_cast<char>(first[at] ^ (static_cast<unsigned char>(first[at] - from) < 26 ? 0x20 : 0));
  };
  const auto place = [&, first = texts.begin(0)](std::int64_t row) { return texts.begin(row) - first; };
  return Column(
      {.type = TypeKind::String,
       .size = texts.size(),
       .validity = texts.layout().validity,
       .values = generate_column<char>(TypeKind::Byte, std::ssize(bytes), change).layout().values,
       .offsets = generate_column<std::int64_t>(TypeKind::Long, texts.size() + 1, place).layout().values});
}

// Marks each place in the bytes of all rows where the part may start, which takes no branch for a row's end.
Column contains_text(const Column& texts, std::string_view part) {
  const std::string_view bytes = all_bytes(texts);
  if (part.empty() || part.size() > bytes.size()) {
    return generate_column<bool>(TypeKind::Boolean, texts.size(), [&](std::int64_t) { return part.empty(); })
        .with_nulls_of(texts);
  }
  const std::size_t last = part.size() - 1;
  std::vector<std::uint16_t> marks(bytes.size() / kBlockBytes + 5, UINT16_MAX);
  constexpr std::size_t kTested = 8;  // A longer part is compared wherever its first letters are.
  for (std::size_t letter = 0; letter < std::min(part.size(), kTested); ++letter) {
    const auto is_letter = is_byte(part[letter]);
    for (std::size_t at = 0; at + last < bytes.size(); at += kBlockBytes)
      marks[at / kBlockBytes] &= test_block(bytes, at + letter, is_letter);
  }
  const auto has_part = [&, first = texts.begin(0)](std::int64_t row) {
    constexpr std::int64_t kStep = 56;  // The bits of a word that are there at any alignment.
    const std::int64_t end = texts.end(row) - first - static_cast<std::int64_t>(last);
    for (std::int64_t at = texts.begin(row) - first; at < end; at += kStep) {
      std::uint64_t starts =
          load_bytes<std::uint64_t>(reinterpret_cast<const char*>(marks.data()) + at / 8) >> (at % 8);
      starts &= (std::uint64_t{1} << std::min(end - at, kStep)) - 1;
      if (part.size() <= kTested && at + kStep >= end) return starts != 0;
      for (; starts != 0; starts &= starts - 1) {
        if (same_bytes(bytes.data() + at + std::countr_zero(starts), part.data(), part.size())) return true;
      }
    }
    return false;
  };
  return generate_column<bool>(TypeKind::Boolean, texts.size(), has_part).with_nulls_of(texts);
}

}  // namespace firedrill
