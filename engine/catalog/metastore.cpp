#include "engine/catalog/metastore.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "engine/tables/table_log.hpp"

namespace firedrill {

std::string DatabaseName::quoted() const { return backquoted(ast::Path{catalog, database}); }
std::string TableName::text() const { return fmt::format("{}", fmt::join(path(), ".")); }
std::string TableName::quoted() const { return backquoted(path()); }

void Metastore::attach(const ast::Path& name, std::string location) {
  FD_CHECK(!name.empty() && name.size() <= 3);
  DatabaseName within;
  if (name.size() == 3) within.catalog = to_lower(name[0]);
  if (name.size() >= 2) within.database = to_lower(name[name.size() - 2]);
  given_locations.insert(location);
  databases[within].tables[to_lower(name.back())] = {.format = std::string(tables::kLastingFormat),
                                                     .location = std::move(location)};
}

bool Metastore::has_catalog(const std::string& catalog) const {
  return std::ranges::any_of(databases, [&](const auto& entry) { return entry.first.catalog == catalog; });
}

Database* Metastore::find(const DatabaseName& name) {
  const auto found = databases.find(name);
  return found == databases.end() ? nullptr : &found->second;
}

TableDefinition* Metastore::find(const TableName& name) {
  Database* database = find(name.within);
  return database != nullptr && database->tables.contains(name.table) ? &database->tables[name.table]
                                                                      : nullptr;
}

}  // namespace firedrill
