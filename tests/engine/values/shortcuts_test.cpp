// Each quick way to read, write or search a text, against the general way or a library's.
#include <chrono>

#include <arrow/util/compression.h>
#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "engine/base/random.hpp"
#include "engine/functions/text_columns.hpp"
#include "engine/io/csv/tokenizer.hpp"
#include "engine/io/parquet/snappy_block.hpp"
#include "engine/values/datetime_pattern.hpp"
#include "engine/values/datetime_text.hpp"
#include "engine/values/decimal.hpp"
#include "engine/values/digits.hpp"
#include "engine/values/number_text.hpp"

namespace firedrill {
namespace {

constexpr int kDraws = 20'000;

std::string drawn_text(RandomStream& random, std::string_view letters, std::size_t longest) {
  std::string text(random.below(longest + 1), ' ');
  for (char& letter : text) letter = letters[random.below(letters.size())];
  return text;
}

std::int64_t drawn_integer(RandomStream& random) {
  const std::uint64_t shift = random.below(64);
  return static_cast<std::int64_t>(random.next()) >> shift;
}

std::string with_a_letter_changed(RandomStream& random, std::string text) {
  constexpr std::string_view kLetters = "0123456789-:/ T\xB0";
  const std::size_t at = random.below(text.size());
  text[at] = kLetters[random.below(kLetters.size())];
  return text;
}

TEST_CASE("Numbers are written as the general routines write them") {
  RandomStream random(1);
  for (int draw = 0; draw < kDraws; ++draw) {
    const std::int64_t value = draw == 0 ? INT64_MIN : drawn_integer(random);
    const auto scale = static_cast<int>(random.below(20));
    REQUIRE(written_text([&](char* out) { return write_integer(out, value); }) == std::to_string(value));
    REQUIRE(decimal_text(value, scale) == BigDecimal::of(value, scale).text());
    const double real = decimal_to_double(value, scale);
    if (std::abs(real) < 1e-3 || std::abs(real) >= 1e7) continue;
    const std::string shortest = fmt::format("{}", real);
    REQUIRE(double_text(real) == (shortest.contains('.') ? shortest : shortest + ".0"));
  }
}

TEST_CASE("A short number reads as it does after a space, which takes the general way") {
  RandomStream random(2);
  for (int draw = 0; draw < kDraws; ++draw) {
    const std::string text =
        drawn_text(random, draw % 2 == 0 ? "0123456789." : "01234567890123456789.-/:\xAE", 17);
    INFO(text);
    REQUIRE(parse_integer(text) == parse_integer(" " + text));
    REQUIRE(parse_double(text).transform(double_text) == parse_double(" " + text).transform(double_text));
    const DataType type = DataType::decimal(12, 3);
    REQUIRE((parse_decimal(text, type) == parse_decimal(" " + text, type)));
  }
}

TEST_CASE("A date in full reads as it does the general way") {
  RandomStream random(3);
  const DatetimePattern fixed("yyyy-MM-dd HH:mm:ss", DatetimePattern::Use::Parse);
  const DatetimePattern general("[]yyyy-MM-dd HH:mm:ss", DatetimePattern::Use::Parse);
  const auto micros_of = [](const DatetimePattern::Parsed& parsed) { return parsed.local_micros; };
  for (int draw = 0; draw < kDraws; ++draw) {
    const auto micros = static_cast<std::int64_t>(random.below(1ULL << 37U)) * kMicrosPerSecond;
    REQUIRE(parse_timestamp(timestamp_text(micros), {}) == micros);
    const std::string text = with_a_letter_changed(random, timestamp_text(micros));
    INFO(text);
    REQUIRE(fixed.format(micros) == general.format(micros));
    REQUIRE(parse_timestamp(text, {}) == parse_timestamp(" " + text, {}));
    REQUIRE(parse_date(text.substr(0, 10)) == parse_date(" " + text.substr(0, 10)));
    REQUIRE(fixed.parse(text).transform(micros_of) == general.parse(text).transform(micros_of));
  }
}

TEST_CASE("The calendar is the standard library's, and repeats every 400 years") {
  RandomStream random(7);
  for (int days = 0; days < 146'097; ++days) {
    const std::chrono::year_month_day known(std::chrono::sys_days{std::chrono::days(days)});
    const std::int64_t eras = static_cast<std::int64_t>(random.below(28'000)) - 14'000;
    const CivilDate date = CivilDate::of(days + eras * 146'097);
    REQUIRE((date.year == int{known.year()} + eras * 400 &&
             std::cmp_equal(date.month, unsigned{known.month()}) &&
             std::cmp_equal(date.day, unsigned{known.day()}) && date.days() == days + eras * 146'097));
  }
}

TEST_CASE("Searches by blocks find what the standard library finds") {
  RandomStream random(4);
  for (int draw = 0; draw < kDraws / 10; ++draw) {
    const std::string part = drawn_text(random, "aab", draw % 8 == 0 ? 20 : 5);
    ColumnBuilder builder(TypeKind::String);
    for (int row = 0; row < 8; ++row)
      builder.append(drawn_text(random, "aaaaaaab\xC3", row % 2 == 0 ? 17 : 130));
    const Column texts = builder.finish().slice(1, 1 + draw % 7);
    const Column found = contains_text(texts, part);
    for (std::int64_t row = 0; row < texts.size(); ++row) {
      const std::string_view text = texts.text(row);
      const std::size_t from = random.below(text.size() + 2);
      REQUIRE(found.at<bool>(row) == text.contains(part));
      REQUIRE(find_text(text, part, from) == text.find(part, from));
      REQUIRE(utf8::is_ascii(text) == !text.contains('\xC3'));
    }
  }
}

TEST_CASE("A CSV record splits as it does under an option that takes the general way") {
  RandomStream random(5);
  const CsvOptions options({}, Conf(), CsvOptions::Use::Read);
  const CsvOptions trimming({{"ignoreleadingwhitespace", "true"}}, Conf(), CsvOptions::Use::Read);
  CsvTokenizer quick(options);
  CsvTokenizer general(trimming);
  for (int draw = 0; draw < kDraws; ++draw) {
    const std::string record = drawn_text(random, draw % 4 == 0 ? "abcdef,,,\"" : "ab,", 70);
    const std::size_t most = draw % 3 == 0 ? SIZE_MAX : random.below(12);
    INFO(record);
    REQUIRE(std::ranges::equal(quick.split(record, most), general.split(record, most)));
  }
}

TEST_CASE("Snappy's blocks decompress as in its library, damaged ones too") {
  RandomStream random(6);
  const auto codec = arrow::util::Codec::Create(arrow::Compression::SNAPPY).ValueOrDie();
  BufferBuilder output;
  for (int draw = 0; draw < kDraws / 10; ++draw) {
    std::vector<std::uint8_t> plain{1};
    for (std::uint64_t piece = random.below(30); piece > 0; --piece) {
      const std::size_t back = 1 + random.below(std::min(plain.size(), piece % 2 == 0 ? 20UZ : 5000UZ));
      for (std::uint64_t left = random.below(piece % 5 == 0 ? 400 : 40); left > 0; --left)
        plain.push_back(piece % 3 == 0 ? static_cast<std::uint8_t>(random.next())
                                       : plain[plain.size() - back]);
    }
    std::vector<std::uint8_t> block(codec->MaxCompressedLen(std::ssize(plain), nullptr) + kSnappySlack);
    const std::int64_t size =
        *codec->Compress(std::ssize(plain), plain.data(), std::ssize(block), block.data());
    const std::size_t damaged = random.below(size);
    if (draw % 2 == 1) block[damaged] = random.next();
    plain.resize(1U << 16U);
    const auto expected = codec->Decompress(size, block.data(), std::ssize(plain), plain.data());
    REQUIRE(decompress_snappy(std::span(block).first(size), output) == expected.ok());
    if (!expected.ok()) continue;
    REQUIRE(std::ranges::equal(std::span(output.as<std::uint8_t>(), output.size()),
                               std::span(plain).first(*expected)));
  }
}

}  // namespace
}  // namespace firedrill
