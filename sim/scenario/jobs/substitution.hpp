#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sim/scenario/yaml/node.hpp"

namespace firedrill::sim {

inline constexpr std::string_view kBundleUser = "user";  // Who deploys a bundle.

// Fills in a bundle's ${...}. A reference that is a whole value may stand for a list or a map.
class Substitution {
 public:
  // `declarations` is the bundle before its target is merged in. Without a root file, its folder is that of
  // `home`.
  Substitution(const yaml::NodePtr& declarations, std::string target, Place home,
               std::vector<std::string>& notices);

  void set_variables(const yaml::Node* values);  // Over those that it has. May be null.
  // A copy whose keys are marked as foreign. References other than variables are looked up in `root`.
  yaml::NodePtr apply(const yaml::NodePtr& node, const yaml::NodePtr& root);

 private:
  yaml::NodePtr filled(const yaml::NodePtr& node);
  yaml::NodePtr filled_text(const yaml::NodePtr& node);
  yaml::NodePtr value_of(const std::string& reference, const Place& place);
  yaml::NodePtr variable(const std::string& name, const Place& place);
  [[nodiscard]] yaml::NodePtr deployed_value(const std::vector<std::string>& path, const Place& place) const;

  yaml::NodePtr root_;
  std::string target_;
  Place home_;
  std::vector<std::string>& notices_;
  bool has_root_file_ = false;                      // So that every variable must be declared.
  std::map<std::string, yaml::NodePtr> variables_;  // Null for one without a value.
  int depth_ = 0;
  std::int64_t size_ = 0;  // Of all that has been made, in bytes, roughly.
};

}  // namespace firedrill::sim
