#include "engine/catalog/grants.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/catalog/metastore.hpp"
#include "engine/io/store/paths.hpp"

namespace firedrill {
namespace {

[[noreturn]] void deny(const std::string& principal, std::string_view privilege, std::string_view kind,
                       const std::string& object) {
  fail_analysis(
      "INSUFFICIENT_PERMISSIONS",
      fmt::format("Insufficient privileges: PERMISSION_DENIED: User {} does not have {} on {} '{}'.",
                  principal, privilege, kind, object));
}

[[noreturn]] void deny_name(const std::string& principal, const ast::Path& name, Access access) {
  const std::string object = fmt::to_string(fmt::join(name, "."));
  if (name.size() == 1) deny(principal, "USE CATALOG", "Catalog", object);
  if (name.size() == 2) deny(principal, "USE SCHEMA", "Schema", object);
  deny(principal, access == Access::Read ? "SELECT" : "MODIFY", "Table", object);
}

// A rule may leave out the session's own catalog, and its default schema, as a program may.
bool rule_covers(const ast::Path& rule, std::span<const std::string> name) {
  if (rule.empty() || rule.size() > name.size()) return false;
  if (std::ranges::equal(rule, name.first(rule.size()))) return true;
  return (name[0] == kSessionCatalog || name[0] == "default") && rule_covers(rule, name.subspan(1));
}

}  // namespace

void Grants::check_name(const std::string& principal, const ast::Path& name, Access access) const {
  const bool is_system = name.front() == kSystemCatalog;
  if (is_system && access != Access::Read) deny_name(principal.empty() ? "admin" : principal, name, access);
  if (principal.empty()) return;
  for (const Rule& rule : rules_ | std::views::reverse) {
    if (rule.principal != principal || !rule_covers(rule.name, name)) continue;
    if (rule.allows) return;
    const auto last =
        std::ranges::find(name.begin() + std::ssize(rule.name) - 1, name.end(), rule.name.back());
    deny_name(principal, rule.name.front() == name.front() ? rule.name : ast::Path(name.begin(), last + 1),
              access);
  }
  if (is_system) deny_name(principal, {name[0], name.at(1)}, access);
}

void Grants::check_path(const std::string& principal, const std::string& path, Access access) const {
  for (const Rule& rule : rules_ | std::views::reverse) {
    if (rule.principal != principal || rule.path.empty() || !is_within(path, rule.path)) continue;
    if (rule.allows) return;
    deny(principal, access == Access::Read ? "READ FILES" : "WRITE FILES", "External Location", rule.path);
  }
}

void Grants::check_tree(const std::string& principal, const std::string& path) const {
  check_path(principal, path, Access::Write);
  for (const Rule& rule : rules_) {
    if (!rule.path.empty() && is_within(rule.path, path)) check_path(principal, rule.path, Access::Write);
  }
}

}  // namespace firedrill
