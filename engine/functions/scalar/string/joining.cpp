#include <algorithm>

#include <fmt/format.h>

#include "engine/expr/build.hpp"
#include "engine/functions/collection/array_overloads.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/functions/text_columns.hpp"
#include "engine/values/utf8.hpp"

// Functions that put strings together.
namespace firedrill::scalars {
namespace {

// Binary if every argument from `first` on is, else string.
DataType coerce_to_bytes(CallSite& site, std::size_t first) {
  const auto is_binary = [](const ExprPtr& argument) { return argument->type.is(Binary); };
  if (site.size() > first && std::ranges::all_of(std::span(site.arguments).subspan(first), is_binary))
    return Binary;
  for (std::size_t index = first; index < site.size(); ++index) site.coerce(index, String);
  return String;
}

Column concatenate(const Arguments& args) {
  std::size_t room = 0;
  for (const Column& part : args.columns) room += all_bytes(part).size();
  return write_texts(args.result_type, nulls_among(args), room,
                     [parts = args.columns](char* out, std::int64_t row) {
                       for (const Column& part : parts) out = write_text(out, part.text(row));
                       return out;
                     });
}

ExprPtr bind_concat(CallSite& site) {
  if (site.name == "||") site.name = "concat";
  if (std::ranges::any_of(site.arguments, [](const ExprPtr& argument) { return argument->type.is(Array); }))
    return bind_array_concat(site);
  return site.scalar(coerce_to_bytes(site, 0), {.kernel = concatenate, .one_to_one = true});
}

Column join_with_separator(const Arguments& args) {
  const std::span<const Column> parts = args.columns.subspan(1);
  const auto is_whole_text = [](const Column& part) {
    return part.type().is(String) && !part.may_have_nulls();
  };
  if (!parts.empty() && std::ranges::all_of(args.columns, is_whole_text)) {
    std::vector<Column> pieces;
    for (const Column& part : parts) pieces.insert(pieces.end(), {args[0], part});
    return concatenate({std::span(pieces).subspan(1), args.rows, args.result_type, args.context, args.state});
  }
  ColumnBuilder out(String, args.rows);
  for (std::int64_t row = 0; row < args.rows; ++row) {
    Text separator;
    const auto add = [&](const Column& texts, std::int64_t at) {
      if (texts.is_null(at)) return;
      out.append_bytes(std::exchange(separator, args[0].text(row)));
      out.append_bytes(texts.text(at));
    };
    for (const Column& part : parts) {
      if (part.type().is(String)) {
        add(part, row);
      } else if (part.is_valid(row)) {
        for (std::int64_t at = part.begin(row); at < part.end(row); ++at) add(part.child(), at);
      }
    }
    out.end_string();
  }
  return out.finish().with_nulls_of(args[0]);
}

ExprPtr bind_concat_ws(CallSite& site) {
  site.expect_count(1, CallSite::kAny);
  site.coerce(0, String);
  for (std::size_t index = 1; index < site.size(); ++index)
    site.coerce(index, {DataType::array(String), String});
  return site.scalar(String, {.kernel = join_with_separator,
                              .nulls = site[0]->nullable ? Nulls::WhenAnyIs : Nulls::Never,
                              .one_to_one = true});
}

ExprPtr bind_elt(CallSite& site) {
  site.expect_count(2, CallSite::kAny);
  site.coerce(0, Integer);
  const bool ansi = site.conf.ansi();
  const auto kernel = [ansi](const Arguments& args) {
    ColumnBuilder out(args.result_type, args.rows);
    for (std::int64_t row = 0; row < args.rows; ++row) {
      const auto index = args[0].at<std::int32_t>(row);
      const bool in_range = index >= 1 && index < std::ssize(args.columns);
      if (ansi && args[0].is_valid(row) && !in_range) {
        fail(
            ErrorClass::ArrayIndexOutOfBounds, "INVALID_ARRAY_INDEX",
            fmt::format("The index {} is out of bounds. The array has {} elements.", index, args.size() - 1));
      }
      args[0].is_valid(row) && in_range ? out.append_from(args[index], row) : out.append_null();
    }
    return out.finish();
  };
  return site.scalar(coerce_to_bytes(site, 1),
                     {.kernel = kernel, .nulls = Nulls::Possible, .can_fail = ansi});
}

std::string repeated(Text text, std::int32_t times) {
  if (std::ssize(text) * times > INT32_MAX) fail(ErrorClass::Arithmetic, "", "integer overflow");
  std::string result;
  for (; times > 0 && !text.empty(); --times) result += text;
  return result;
}

template <bool kCharacters, bool kLeft>
void append_padded(ColumnBuilder& out, Text text, std::int32_t length, Text filler) {
  const auto size_of = [](Text part) { return kCharacters ? utf8::length(part) : std::ssize(part); };
  const auto start_of = [](Text part, std::int64_t count) {
    return part.substr(0, kCharacters ? utf8::offset(part, count) : std::max<std::int64_t>(count, 0));
  };
  const std::int64_t missing = length - size_of(text);
  if (missing <= 0 || filler.empty()) return out.append(start_of(text, length));
  if (!kLeft) out.append_bytes(text);
  if (filler.size() == 1) {
    out.append_written(missing, [&](char* first) { return std::fill_n(first, missing, filler[0]); });
  } else {
    out.append_bytes(repeated(filler, static_cast<std::int32_t>(missing / size_of(filler))));
    out.append_bytes(start_of(filler, missing % size_of(filler)));
  }
  out.append(kLeft ? text : Text());
}

template <bool kLeft>
Column pad_rows(const Arguments& args) {
  const bool by_bytes = args.result_type.is(Binary) || (is_all_ascii(args[0]) && is_all_ascii(args[2]));
  const auto append = by_bytes ? append_padded<false, kLeft> : append_padded<true, kLeft>;
  return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
    append(out, args[0].text(row), args[1].at<std::int32_t>(row), args[2].text(row));
  });
}

template <bool kLeft>
ExprPtr bind_pad(CallSite& site) {
  site.expect_count(2, 3);
  if (!site.type(0).is(Binary) || (site.size() == 3 && !site.type(2).is(Binary)))
    return with_kernel(
        {.inputs = {String, Integer, String}, .result = String, .defaults = {" "}, .one_to_one = true},
        pad_rows<kLeft>)(site);
  add_defaults(site, 2, {literal(scalar(Binary, Text("\0", 1)))});
  return with_kernel({{Binary, Integer, Binary}, Binary}, pad_rows<kLeft>)(site);
}

// Leaves the string open.
void append_replaced(ColumnBuilder& out, Text text, Text old_part, Text new_part) {
  std::size_t copied = 0;
  for (std::size_t at = 0; !old_part.empty() && (at = find_text(text, old_part, copied)) != Text::npos;
       copied = at + old_part.size()) {
    out.append_bytes(text.substr(copied, at - copied));
    out.append_bytes(new_part);
  }
  out.append_bytes(text.substr(copied));
}

Column replace_rows(const Arguments& args) {
  return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
    append_replaced(out, args[0].text(row), args[1].text(row), args[2].text(row));
    out.end_string();
  });
}

Column quote_rows(const Arguments& args) {
  return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
    out.append_bytes("'");
    append_replaced(out, args[0].text(row), "'", "\\'");
    out.append(Text("'"));
  });
}

Column reverse_rows(const Arguments& args) {
  const Column& texts = args[0];
  const auto write = [&, by_bytes = is_all_ascii(texts)](char* out, std::int64_t row) {
    const Text text = texts.text(row);
    if (by_bytes) return std::ranges::reverse_copy(text, out).out;
    for (std::size_t at = 0, next = 0; at < text.size(); at = next) {
      next = utf8::next(text, at);
      text.copy(out + (text.size() - next), next - at, at);
    }
    return out + text.size();
  };
  return write_texts(String, texts, all_bytes(texts).size(), write);
}

ExprPtr bind_reverse(CallSite& site) {
  if (site.size() == 1 && site.type(0).is(Array)) return bind_array_reverse(site);
  return with_kernel({.inputs = {String}, .result = String, .one_to_one = true}, reverse_rows)(site);
}

}  // namespace

void add_joining_functions(FunctionRegistry& registry) {
  registry.add({"concat", "*cols", "Joins strings or arrays. NULL if any is.", bind_concat, {"||"}});
  registry.add(
      {"concat_ws", "sep:lit, *cols", "Joins strings with a separator, and skips NULLs.", bind_concat_ws});
  registry.add({"elt", "*inputs", "The nth of the arguments after the first.", bind_elt});
  registry.add(
      {"repeat", "col, n", "A string several times over.", plain({{String, Integer}, String}, repeated)});
  registry.add({"space", kSqlOnly, "Some spaces.",
                plain({{Integer}, String}, +[](std::int32_t count) { return repeated(" ", count); })});
  registry.add({"lpad", "col, len:lit, pad:lit", "Pads on the left, or cuts, to a length.", bind_pad<true>});
  registry.add(
      {"rpad", "col, len:lit, pad:lit", "Pads on the right, or cuts, to a length.", bind_pad<false>});
  registry.add({"replace", "src, search, replace=None", "Replaces each occurrence of a substring.",
                with_kernel({{String, String, String}, String, {""}}, replace_rows)});
  registry.add({"reverse", "col", "A string or an array backwards.", bind_reverse});
  registry.add({"quote", "col", "In single quotes, with a backslash before each one inside.",
                with_kernel({.inputs = {String}, .result = String, .nullable = true}, quote_rows)});
}

}  // namespace firedrill::scalars
