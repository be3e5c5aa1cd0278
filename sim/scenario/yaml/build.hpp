#pragma once

#include <string>
#include <vector>

#include "sim/scenario/yaml/node.hpp"

// YAML that a command makes, to lay over a scenario or to write out.
namespace firedrill::sim::yaml {

NodePtr list_node(std::vector<NodePtr> items, const Place& place);
NodePtr without_keys(const NodePtr& map, std::initializer_list<std::string_view> keys);

// `root` with the value at a dotted path such as data.s3://shop/orders/.rows or events.0.hot_key.rows.
// A list's item is named by its position or its task_key. Missing maps are made. Throws InputError.
NodePtr with_value(const NodePtr& root, std::string_view path, const NodePtr& value);

std::string to_yaml(const Node& node);  // Ends in a newline.

}  // namespace firedrill::sim::yaml
