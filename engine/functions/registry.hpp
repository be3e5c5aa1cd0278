#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/functions/call_site.hpp"

namespace firedrill {

// One built-in function. This entry serves SQL, `pyspark.sql.functions` and the reference page.
struct FunctionSpec {
  std::string_view name;
  // Its parameters in `pyspark.sql.functions`, under PySpark's names. The plain form takes a Column or a
  // column's name; `:lit` takes a Column or a Python value, so that a str is text; `:fn` takes a Python
  // function; `:type` takes a DataType or DDL text; `:options` takes a dict. `=DEFAULT` is a Python
  // literal that is passed if the argument is left out, but `=None` passes nothing. `*cols` takes the
  // rest, or one list of them. `@N` after a name moves it to place N of the SQL call, counted from 0.
  // `kSqlOnly` keeps the function out of Python. Example: "str, pattern:lit, limit:lit=-1".
  std::string_view parameters;
  std::string_view summary;  // One sentence, for the reference page.
  // Checks and casts the arguments, and returns what computes the call.
  std::function<ExprPtr(CallSite&)> bind;
  // Other names for it. Spark names a column after the name that was used.
  std::vector<std::string_view> aliases;
  // Names that only Python has, such as `toDegrees`. They call it by `name`.
  std::vector<std::string_view> python_aliases;
};
inline constexpr std::string_view kSqlOnly = "-";

class FunctionRegistry {
 public:
  struct Entry {
    std::string_view family;
    FunctionSpec spec;
  };

  void begin_family(std::string_view title) { family_ = title; }
  void add(FunctionSpec spec);

  [[nodiscard]] const FunctionSpec* find(std::string_view name) const;  // In any case; also by alias.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::string_view family_;
  std::vector<Entry> entries_;
  std::map<std::string, std::size_t, std::less<>> by_name_;
};

const FunctionRegistry& builtin_functions();

// Runs the binder, and gives the result and any error the site's origin.
ExprPtr bind_function(const FunctionSpec& spec, CallSite& site);

// Each folder of functions adds its own.
void add_scalar_functions(FunctionRegistry& registry);
void add_collection_functions(FunctionRegistry& registry);
void add_aggregate_functions(FunctionRegistry& registry);
void add_format_functions(FunctionRegistry& registry);

}  // namespace firedrill
