#include "sim/scenario/document.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "sim/scenario/drills.hpp"
#include "sim/scenario/format/format.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/vary.hpp"

namespace firedrill::sim {
namespace {

constexpr int kMaxExtendsDepth = 16;

std::filesystem::path find_base(const yaml::Node& name, const Confinement& confinement) {
  const bool looks_like_a_file = name.text().find_first_of("./") != std::string::npos;
  if (looks_like_a_file) return confinement.resolve(name.text(), name.place);
  if (auto drill = find_drill(name.text())) return *drill;
  yaml::reject_unknown(name, "drill", drill_names());
}

yaml::NodePtr read_with_bases(const std::filesystem::path& file, const Confinement& confinement,
                              int depth = 0) {
  yaml::NodePtr root = yaml::parse_file(file);
  if (root->is(yaml::Node::Kind::Null))
    reject(root->place, "the file is empty; a scenario needs a 'program'");
  if (!root->is(yaml::Node::Kind::Map))
    root->reject_as_not("a scenario, with keys such as 'program' and 'data'");
  root = yaml::checked(root, forms::kScenario);
  const yaml::NodePtr base = yaml::find_path(root, {"extends"});
  if (!base) return root;
  if (depth == kMaxExtendsDepth) {
    reject(base->place,
           fmt::format("'extends' runs in a circle, or beyond the limit of {} files", kMaxExtendsDepth));
  }
  return yaml::merge(read_with_bases(find_base(*base, confinement), confinement, depth + 1), root);
}

std::string text_at(const yaml::NodePtr& map, std::string_view key) {
  return map->at(key) ? std::string(trim(map->at(key)->scalar)) : "";
}

Outline read_outline(const yaml::NodePtr& root) {
  Outline outline{text_at(root, "title"), text_at(root, "about")};
  yaml::Fields(*root, "the scenario").with("variants", [&](const yaml::Node& variants) {
    for (const auto& [name, variant] : variants.present_entries()) {
      if (name->text().empty() || name->text().find_first_of("\r\n") != std::string::npos)
        name->reject_as_not("a name of one line");
      if (variant->is(yaml::Node::Kind::Map))
        outline.variants.push_back({name->text(), text_at(variant, "about")});
    }
  });
  return outline;
}

yaml::NodePtr with_variant(const yaml::NodePtr& root, const Outline& outline, const std::string& name) {
  if (name.empty()) return root;
  yaml::Keys names;
  for (const VariantOutline& variant : outline.variants) names.push_back(variant.name);
  const yaml::NodePtr variants = root->at("variants");
  if (std::ranges::contains(names, name)) return yaml::merge(root, variants->at(name));
  reject((variants ? variants : root)->place,
         fmt::format("there is no variant {}{}", in_quotes(name), yaml::suggestion(name, names)));
}

}  // namespace

Document::Document(const std::filesystem::path& file, const Confinement& confinement)
    : root(read_with_bases(file, confinement)), outline(read_outline(root)) {}

yaml::NodePtr Document::with(const Overrides& overrides) const {
  const yaml::NodePtr varied = vary_for(with_variant(root, outline, overrides.variant), overrides.student);
  const yaml::NodePtr edited = overrides.edit ? overrides.edit(varied) : varied;
  return overrides.edit || root->at("exercise") ? yaml::checked(edited, forms::kScenario) : edited;
}

}  // namespace firedrill::sim
