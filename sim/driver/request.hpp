#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/ast/relation.hpp"
#include "engine/expr/python_function.hpp"
#include "sim/driver/python_process.hpp"

namespace firedrill::sim {

// What the program holds by number.
struct Handles {
  std::map<std::int64_t, PlanPtr> plans;
  std::map<std::int64_t, std::shared_ptr<const PythonFunction>> functions;
  std::int64_t next_plan = 0;
};

// One message from the driver. Its expressions come as a flat table in which each refers to earlier ones
// by index, so that neither side recurses over them and a shared subtree is sent once.
class Request {
 public:
  Request(const Json& message, std::string_view payload, const Handles& handles, const Conf& conf);

  [[nodiscard]] const Json& operator[](std::string_view key) const;  // Null if absent.
  [[nodiscard]] std::string text(std::string_view key) const;
  [[nodiscard]] bool flag(std::string_view key) const;  // False if absent.
  [[nodiscard]] std::string_view payload() const { return payload_; }

  [[nodiscard]] PlanPtr plan() const;  // The DataFrame that the request is about.
  [[nodiscard]] PlanPtr plan(const Json& handle) const;
  [[nodiscard]] std::shared_ptr<const PythonFunction> function(const Json& handle) const;
  [[nodiscard]] ast::ExpressionPtr expression(const Json& index) const;  // Null for null.
  [[nodiscard]] ast::ExpressionPtr needed_expression(const Json& index) const;
  [[nodiscard]] ast::Expressions expressions(const Json& indexes) const;
  [[nodiscard]] ast::RelationPtr relation(const Json& node) const;

 private:
  [[nodiscard]] ast::ExpressionPtr decode_expression(const Json& node, const Conf& conf) const;

  const Json& message_;
  std::string_view payload_;
  const Handles& handles_;
  ast::Expressions expressions_;
};

// None unless the text is a JSON object of a depth that is safe to recurse over.
std::optional<Json> parse_message(std::string_view text);

// The engine trusts the shape of a syntax tree, and a program can write anything to its socket.
void require_shape(bool holds, std::string_view what);

const Json& member(const Json& object, std::string_view key);  // Null if absent.
bool is_true(const Json& object, std::string_view key);

}  // namespace firedrill::sim
