#include "sim/scenario/vary.hpp"

#include <map>
#include <ranges>

#include <fmt/format.h>

#include "engine/base/random.hpp"
#include "engine/base/text.hpp"
#include "sim/scenario/format/format.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

std::string draw_figure(const yaml::Node& rule, RandomStream random) {
  const yaml::Fields fields(rule, "what varies");
  const yaml::Entry* kind = fields.one_of(forms::kVaryRule.kinds());
  if (kind == nullptr || kind->value->items().empty()) rule.reject_as_not(forms::kVaryRule.example);
  const std::vector<yaml::NodePtr>& items = kind->value->items();
  if (kind->key->scalar == "choice") return items[random.below(items.size())]->text();
  if (items.size() != 2) kind->value->reject_as_not("[LOW, HIGH]");
  constexpr std::int64_t kLargest = INT64_MAX / 2;
  const std::int64_t low = yaml::read_integer(*items[0], -kLargest, kLargest);
  const std::int64_t high = yaml::read_integer(*items[1], low, kLargest);
  return std::to_string(low + static_cast<std::int64_t>(random.below(high - low + 1)));
}

class Varier {
 public:
  explicit Varier(std::map<std::string, std::string> figures) : figures_(std::move(figures)) {}

  // A node that aliases repeat is filled in once.
  yaml::NodePtr fill(const yaml::NodePtr& node) {
    yaml::NodePtr& known = filled_[node.get()];
    if (known) return known;
    yaml::Node copy = *node;
    if (!attempt([&] { copy.scalar = filled_text(*node); })) excuse(node->place);
    for (yaml::NodePtr& item : copy.list) item = fill(item);
    for (yaml::Entry& entry : copy.map) entry.value = fill(entry.value);
    return known = std::make_shared<const yaml::Node>(std::move(copy));
  }

 private:
  [[nodiscard]] std::string filled_text(const yaml::Node& node) const {
    constexpr std::string_view kOpening = "${vary.";
    std::string text;
    for (std::string_view rest = node.scalar;;) {
      const std::size_t open = rest.find(kOpening);
      const std::size_t close = rest.find('}', open);
      if (close == std::string_view::npos) return text.append(rest);
      const std::string name(rest.substr(open + kOpening.size(), close - open - kOpening.size()));
      if (!figures_.contains(name)) {
        const auto names = std::views::keys(figures_);
        reject_use_of(name, node.place,
                      fmt::format("exercise.vary has no {}{}", in_quotes(name),
                                  yaml::suggestion(name, yaml::Keys(names.begin(), names.end()))));
      }
      text.append(rest.substr(0, open)).append(figures_.at(name));
      rest.remove_prefix(close + 1);
    }
  }

  std::map<std::string, std::string> figures_;
  std::map<const yaml::Node*, yaml::NodePtr> filled_;
};

}  // namespace

yaml::NodePtr vary_for(const yaml::NodePtr& root, std::string_view student) {
  const yaml::NodePtr rules = yaml::find_path(root, {"exercise", "vary"});
  if (!rules || !rules->is(yaml::Node::Kind::Map)) return root;
  const RandomStream random = RandomStream(0).derive(to_lower(trim(student)));
  std::map<std::string, std::string> figures;
  for (const auto& [name, rule] : rules->present_entries()) {
    if (!attempt([&] { figures[name->text()] = draw_figure(*rule, random.derive(name->text())); }))
      doubt(name->scalar);
  }
  return Varier(std::move(figures)).fill(root);
}

}  // namespace firedrill::sim
