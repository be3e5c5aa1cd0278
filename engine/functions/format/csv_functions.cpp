#include <fmt/format.h>

#include "engine/functions/format/format_call.hpp"
#include "engine/io/csv/csv_inference.hpp"
#include "engine/io/csv/csv_parser.hpp"
#include "engine/io/csv/csv_writer.hpp"

namespace firedrill::formats {
namespace {

ExprPtr bind_from_csv(CallSite& site) {
  site.expect_count(2, 3);
  const Options options = take_options(site, 2);
  const DataType type = take_schema(site);
  if (!type.is(TypeKind::Struct)) {
    fail_analysis(
        "INVALID_SCHEMA.NON_STRUCT_TYPE",
        fmt::format("The input schema \"{}\" is not a valid schema string. The input expression should be "
                    "evaluated to struct type, but got \"{}\".",
                    type.simple_name(), type.sql_name()));
  }
  for (const Field& field : type.fields()) {
    if (!field.type.is_nested()) continue;
    fail(ErrorClass::UnsupportedOperation, "UNSUPPORTED_DATATYPE",
         fmt::format("Unsupported data type \"{}\".", field.type.sql_name()));
  }
  const CsvOptions csv(options, site.conf, CsvOptions::Use::Read);
  return parsing_call(site, type, options, Nulls::Propagate, [csv](const DataType& row_type) {
    return std::make_shared<CsvParser>(csv, row_type.fields(), row_type.fields());
  });
}

ExprPtr bind_to_csv(CallSite& site) {
  site.expect_count(1, 2);
  const Options options = take_options(site, 1);
  if (!site.type(0).is(TypeKind::Struct)) {
    site.mismatch("UNSUPPORTED_INPUT_TYPE",
                  fmt::format("The input of `to_csv` can't be \"{}\" type data.", site.type(0).sql_name()));
  }
  return writing_call(site, options, CsvWriter({options, site.conf, CsvOptions::Use::Write}),
                      [](CsvWriter& writer, const Column& rows) { writer.load(rows.layout().children); });
}

ExprPtr bind_schema_of_csv(CallSite& site) {
  site.expect_count(1, 2);
  const Options options = take_options(site, 1);
  CsvOptions csv(options, site.conf, CsvOptions::Use::Read);
  csv.header = false;
  return schema_call(site, "csv", options, [csv, conf = site.conf](std::string_view record) {
    CsvTypeLearner learner(csv, csv_columns(record, csv, conf));
    learner.learn(record);
    return DataType::struct_of(learner.schema());
  });
}

}  // namespace

void add_csv_functions(FunctionRegistry& registry) {
  registry.add({"from_csv", "col, schema:type, options:options=None", "Parses one CSV record into a struct.",
                bind_from_csv});
  registry.add({"to_csv", "col, options:options=None", "A struct as one CSV record.", bind_to_csv});
  registry.add({"schema_of_csv", "csv:lit, options:options=None",
                "The type that inference gives a constant CSV record, as DDL.", bind_schema_of_csv});
}

}  // namespace firedrill::formats
