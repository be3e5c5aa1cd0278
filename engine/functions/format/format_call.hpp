#pragma once

#include <memory>
#include <string>

#include "engine/functions/registry.hpp"
#include "engine/io/text/parse_mode.hpp"
#include "engine/values/text_buffer.hpp"

// What the JSON and CSV functions share.
namespace firedrill::formats {

void add_json_functions(FunctionRegistry& registry);
void add_json_lookups(FunctionRegistry& registry);
void add_csv_functions(FunctionRegistry& registry);

// These two remove their argument from the call, since Spark does not show it. So take the options first.
Options take_options(CallSite& site, std::size_t index);
DataType take_schema(CallSite& site);  // The second argument: DDL or JSON. Nullable at every depth.

void expect_text(CallSite& site, std::size_t index);  // Nothing but a NULL is cast.
std::string variant_of(const Options& options, const Conf& conf);

// The call that parses its argument into `type`. The parser is made for that type less the corrupt-record
// column.
using MakeParser = std::function<std::shared_ptr<RecordParser>(const DataType& row_type)>;
ExprPtr parsing_call(CallSite& site, const DataType& type, const Options& options, Nulls nulls,
                     MakeParser make_parser);

// The call that describes its constant argument, which Spark's errors name `parameter`.
ExprPtr schema_call(CallSite& site, std::string_view parameter, const Options& options,
                    std::function<DataType(std::string_view)> infer);

// The call that writes its argument. A Writer has load(values) and write_row(row, out).
template <class Writer, class Load>
ExprPtr writing_call(const CallSite& site, const Options& options, Writer writer, Load load) {
  const auto kernel = [writer = std::move(writer), load, type = site.type(0)](const Arguments& args) {
    if (!args.state.has_value()) args.state = writer;
    auto& own = std::any_cast<Writer&>(args.state);
    load(own, args[0].with_type(type));
    ColumnBuilder texts(TypeKind::String, args.rows);
    TextBuffer text;
    for (std::int64_t row = 0; row < args.rows; ++row) {
      text.clear();
      if (args[0].is_valid(row)) own.write_row(row, text);
      args[0].is_valid(row) ? texts.append(text.view()) : texts.append_null();
    }
    return texts.finish();
  };
  return site.scalar(
      TypeKind::String,
      {.kernel = kernel, .nulls = Nulls::PropagateOrProduce, .variant = variant_of(options, site.conf)});
}

}  // namespace firedrill::formats
