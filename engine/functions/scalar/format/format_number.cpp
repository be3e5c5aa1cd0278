#include <algorithm>
#include <cmath>

#include "engine/functions/scalar/families.hpp"
#include "engine/functions/scalar/format/digit_groups.hpp"
#include "engine/functions/scalar/prepared.hpp"
#include "engine/values/decimal.hpp"

namespace firedrill::scalars {
namespace {

// A java.text.DecimalFormat pattern without an exponent or a negative form.
struct DecimalLayout {
  std::string prefix;
  std::string suffix;
  std::size_t group_size = 3;  // 0 for none.
  std::int64_t least_whole = 1;
  std::int64_t least_places = 0;
  std::int64_t most_places = 0;
};

DecimalLayout parse_decimal_layout(Text pattern) {
  if (pattern.empty()) return {};
  const std::size_t first = pattern.find_first_of("#0,.");
  const std::size_t last = pattern.find_last_of("#0,.");
  const Text digits = first == Text::npos ? Text() : pattern.substr(first, last + 1 - first);
  if (digits.empty() || digits.find_first_not_of("#0,.") != Text::npos ||
      pattern.find_first_of(";'") != Text::npos)
    not_supported("the pattern '" + std::string(pattern) + "' in format_number");
  const Text whole = digits.substr(0, digits.find('.'));
  const Text places = digits.substr(std::min(whole.size() + 1, digits.size()));
  return {.prefix = std::string(pattern.substr(0, first)),
          .suffix = std::string(pattern.substr(last + 1)),
          .group_size = whole.contains(',') ? whole.size() - whole.rfind(',') - 1 : 0,
          .least_whole = !digits.contains('0') && digits.contains('.') && !whole.empty()
                             ? 1
                             : std::ranges::count(whole, '0'),
          .least_places = std::ranges::count(places, '0'),
          .most_places = std::ssize(places)};
}

std::string lay_out_digits(const BigDecimal& number, const DecimalLayout& layout) {
  BigDecimal rounded = number.rounded(layout.most_places, Rounding::HalfEven);
  rounded.negative = false;
  std::string text = rounded.text();
  for (std::int64_t places = layout.most_places; places > layout.least_places && text.ends_with('0');
       --places)
    text.pop_back();
  if (text.ends_with('.')) text.pop_back();
  if (layout.least_whole == 0 && text.starts_with("0.")) text.erase(0, 1);
  const auto whole = static_cast<std::int64_t>(std::min(text.find('.'), text.size()));
  text.insert(0, std::max<std::int64_t>(layout.least_whole - whole, 0), '0');
  return layout.group_size == 0 ? text : with_digit_groups(std::move(text), layout.group_size);
}

std::string lay_out_number(const Column& values, std::int64_t row, const DecimalLayout& layout) {
  const bool percent = layout.prefix.contains('%') || layout.suffix.contains('%');
  const DataType& type = values.type();
  BigDecimal number;
  if (type.is_floating()) {
    const double value =
        (type.is(Float) ? values.at<float>(row) : values.at<double>(row)) * (percent ? 100 : 1);
    if (std::isnan(value)) return "NaN";
    if (std::isinf(value)) return (value < 0 ? "-" : "") + layout.prefix + "∞" + layout.suffix;
    // The shortest digits are printed, but a tie among them is settled by the exact value.
    number = BigDecimal::shortest(value);
    if (number.scale == layout.most_places + 1 && number.digits.ends_with('5'))
      number = BigDecimal::exact(value);
  } else {
    number = type.is(Decimal) ? BigDecimal::of(values.at<Int128>(row), type.scale())
                              : BigDecimal::of(values.integer(row), 0);
    number.scale -= percent ? 2 : 0;
  }
  return (number.negative ? "-" : "") + layout.prefix + lay_out_digits(number, layout) + layout.suffix;
}

Column format_to_places(const Arguments& args) {
  return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
    const std::int64_t places = std::min(args[1].at<std::int32_t>(row), 340);
    places < 0 ? out.append_null()
               : out.append(lay_out_number(args[0], row, {.least_places = places, .most_places = places}));
  });
}

ExprPtr bind_format_number(CallSite& site) {
  site.expect_count(2);
  require_number(site, 0);
  site.coerce(1, {Integer, String});
  if (site.type(1).is(Integer))
    return site.scalar(String, {.kernel = format_to_places, .nulls = Nulls::PropagateOrProduce});
  const auto kernel = [layouts =
                           Prepared<DecimalLayout>(site, 1, parse_decimal_layout)](const Arguments& args) {
    return build_texts(args, [&](std::string& text, std::int64_t row) {
      text = lay_out_number(args[0], row, layouts.at(args, row));
    });
  };
  return site.scalar(String, {.kernel = kernel, .nulls = Nulls::PropagateOrProduce});
}

}  // namespace

void add_number_formats(FunctionRegistry& registry) {
  registry.add({"format_number", "col, d:lit",
                "A number with commas and some places, or in a pattern such as #,##0.0.",
                bind_format_number});
}

}  // namespace firedrill::scalars
