#include "sim/record/system/system_tables.hpp"

#include "engine/catalog/catalog.hpp"
#include "sim/record/system/rows.hpp"

namespace firedrill::sim {

void add_system_tables(Session& session, const Record& record) {
  for (const auto family : {lakeflow_tables, billing_tables, spark_tables}) {
    for (const SystemTable& table : family()) {
      const auto rows = [table, &record, &jobs = session.runtime().jobs] {
        const Instant now{std::chrono::microseconds{jobs.now_micros() - record.start_micros}};
        SystemRows filled(record, now, sql::parse_data_type(table.columns).fields());
        table.fill(filled);
        return filled.finish();
      };
      session.catalog().add_system_table(std::string(table.schema), std::string(table.name), rows);
    }
  }
}

}  // namespace firedrill::sim
