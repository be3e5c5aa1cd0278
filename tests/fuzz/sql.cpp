#include "engine/sql/statement.hpp"
#include "tests/fuzz/targets.hpp"

namespace firedrill::fuzz {

// A query is analysed too, since that is where a tree of an unexpected shape would do harm.
void fuzz_sql(std::string_view bytes) {
  may_refuse([&] { sql::split_script(bytes); });
  may_refuse([&] { sql::parse_expression(bytes); });
  may_refuse([&] { sql::parse_data_type(bytes); });
  may_refuse([&] { sql::parse_table_name(bytes); });
  may_refuse([&] { sql::parse_column_name(bytes); });
  may_refuse([&] {
    const sql::Statement statement = sql::parse_statement(bytes, {}, {});
    if (const auto* query = std::get_if<sql::Query>(&statement)) empty_session().analyze(query->relation);
  });
}

}  // namespace firedrill::fuzz
