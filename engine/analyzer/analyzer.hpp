#pragma once

#include <functional>
#include <memory>
#include <string>

#include "engine/ast/relation.hpp"
#include "engine/base/conf.hpp"
#include "engine/expr/python_function.hpp"

namespace firedrill {

struct AnalysisContext {
  const Conf& conf;
  // A view's or table's plan, with columns qualified by its name. The same view gives the same column ids.
  // Throws TABLE_OR_VIEW_NOT_FOUND.
  std::function<PlanPtr(const ast::Path&)> find_table;
  // A registered UDF, or null.
  std::function<std::shared_ptr<const PythonFunction>(const std::string&)> find_function;
  std::function<std::int64_t()> draw_seed;
  std::string current_database = "default";
};

// Binds names, checks types and throws Spark's analysis errors. It does not look into resolved inputs
// again, so a chain of transformations costs what its steps do.
PlanPtr analyze(const ast::RelationPtr& relation, const AnalysisContext& context);

}  // namespace firedrill
