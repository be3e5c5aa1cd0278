#include "engine/io/csv/csv_options.hpp"

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/io/text/record_source.hpp"

namespace firedrill {
namespace {

// The option may spell a tab as a backslash and a "t".
std::string unescape_separator(std::string_view text) {
  if (text.empty()) fail(ErrorClass::IllegalArgument, "", "Delimiter cannot be empty");
  if (text == "\\u0000") return {'\0'};
  constexpr std::string_view kLetters = "trbf\"'\\";
  constexpr std::string_view kMeanings = "\t\r\b\f\"'\\";
  std::string separator;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\') {
      separator += text[at];
    } else if (++at < text.size() && kLetters.contains(text[at])) {
      separator += kMeanings[kLetters.find(text[at])];
    } else {
      fail(ErrorClass::IllegalArgument, "",
           fmt::format("Unsupported special character for delimiter: {}", text));
    }
  }
  return separator;
}

}  // namespace

CsvOptions::CsvOptions(const Options& options, const Conf& conf, Use use) : formats(options, conf) {
  const OptionReader reader(options);
  const bool writing = use == Use::Write;
  separator = unescape_separator(reader.find("sep", "delimiter").value_or(","));
  line_separator = line_separator_option(options);
  quote = reader.character("quote", '"');
  escape = reader.character("escape", '\\');
  escape_of_escape = reader.character("charToEscapeQuoteEscaping", escape == quote ? '\0' : escape);
  comment = reader.character("comment", '\0');
  header = reader.flag("header", false);
  multi_line = reader.flag("multiLine", false);
  trim_leading = reader.flag("ignoreLeadingWhiteSpace", writing);
  trim_trailing = reader.flag("ignoreTrailingWhiteSpace", writing);
  null_value = reader.text("nullValue", "");
  empty_value = reader.text("emptyValue", writing ? "\"\"" : "");
  charset = find_charset(reader.find("encoding", "charset").value_or("UTF-8"), "CSVOptions");

  infer_schema = reader.flag("inferSchema", false);
  prefer_date = reader.flag("preferDate", true);
  enforce_schema = reader.flag("enforceSchema", true);
  prune_columns =
      reader.flag("columnPruning", !multi_line && conf.flag("spark.sql.csv.parser.columnPruning.enabled"));
  reader.refuse("singleVariantColumn");
  reader.refuse_unless("unescapedQuoteHandling", {"STOP_AT_DELIMITER", "STOP_AT_CLOSING_QUOTE"});
  stop_at_closing_quote =
      equals_ignoring_case(reader.text("unescapedQuoteHandling", ""), "STOP_AT_CLOSING_QUOTE");
  max_columns = reader.integer("maxColumns", 20480);
  max_characters = reader.integer("maxCharsPerColumn", -1);
  nan = reader.text("nanValue", "NaN");
  positive_infinity = reader.text("positiveInf", "Inf");
  negative_infinity = reader.text("negativeInf", "-Inf");

  quote_all = reader.flag("quoteAll", false);
  quote_if_quoted = reader.flag("escapeQuotes", true);
}

}  // namespace firedrill
