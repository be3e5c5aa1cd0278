#pragma once

#include <string>
#include <vector>

#include "engine/ast/expression.hpp"

namespace firedrill {

inline constexpr std::string_view kSystemCatalog = "system";

enum class Access { Read, Write };

// Who may use what. Of the rules that cover an object, the latest holds. With none, all is allowed but the
// system tables. An empty principal is the workspace's administrator.
class Grants {
 public:
  struct Rule {
    std::string principal;
    ast::Path name;    // A catalog, a schema or a table, in lower case.
    std::string path;  // Qualified. In place of a name.
    bool allows = false;
  };
  void add(Rule rule) { rules_.push_back(std::move(rule)); }

  // Both throw INSUFFICIENT_PERMISSIONS.
  void check_name(const std::string& principal, const ast::Path& name, Access access) const;
  void check_path(const std::string& principal, const std::string& path, Access access) const;
  // For what changes all below a folder.
  void check_tree(const std::string& principal, const std::string& path) const;

 private:
  std::vector<Rule> rules_;
};

}  // namespace firedrill
