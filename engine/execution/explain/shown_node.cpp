#include "engine/execution/explain/shown_node.hpp"

#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/expr/display.hpp"

namespace firedrill {
namespace {

void gather_codegen_run(ShownNode& node, std::vector<ShownNode*>& run, std::vector<ShownNode*>& inputs) {
  run.push_back(&node);
  for (ShownNode& child : node.children) {
    if (node.in_codegen && child.in_codegen && !node.starts_codegen_below) {
      gather_codegen_run(child, run, inputs);
    } else {
      inputs.push_back(&child);
    }
  }
}

void number_codegen_runs(ShownNode& node, int& last_id) {
  std::vector<ShownNode*> run;
  std::vector<ShownNode*> inputs;
  gather_codegen_run(node, run, inputs);
  for (ShownNode* input : inputs) number_codegen_runs(*input, last_id);
  if (!node.in_codegen) return;
  ++last_id;
  for (ShownNode* member : run) member->codegen_id = last_id;
}

void write_tree(const ShownNode& node, const std::string& lead, const std::string& indent,
                std::string& text) {
  text += lead + (node.codegen_id > 0 ? fmt::format("*({}) ", node.codegen_id) : "") + node.line + '\n';
  if (node.is_heading) return write_tree(node.children[0], indent, indent, text);
  const auto write_branches = [&](const std::vector<ShownNode>& branches, const std::string& stem) {
    for (const ShownNode& branch : branches) {
      const bool is_last = &branch == &branches.back() || branch.is_heading;
      write_tree(branch, stem + (is_last ? "+- " : ":- "), stem + (is_last ? "   " : ":  "), text);
    }
  };
  write_branches(node.nested, indent + (node.children.empty() ? "   " : ":  "));
  write_branches(node.children, indent);
}

// Shortens each line to a name and a number, and adds the numbered paragraphs.
void move_details_out(ShownNode& node, int& last_id, std::string& paragraphs) {
  for (ShownNode& child : node.children) move_details_out(child, last_id, paragraphs);
  for (ShownNode& nested : node.nested) move_details_out(nested, last_id, paragraphs);
  if (node.is_heading) return;
  const int codegen_id = std::exchange(node.codegen_id, 0);
  node.line = fmt::format("{}{} ({}){}", codegen_id > 0 ? "* " : "", node.name, ++last_id, node.note);
  paragraphs += fmt::format("({}) {}{}\n{}\n\n", last_id, node.name,
                            codegen_id > 0 ? fmt::format(" [codegen id : {}]", codegen_id) : "",
                            fmt::join(node.details, "\n"));
}

}  // namespace

void number_codegen_stages(ShownNode& root) {
  int last_id = 0;
  number_codegen_runs(root, last_id);
}

std::string tree_text(const ShownNode& root) {
  std::string text;
  write_tree(root, "", "", text);
  return text;
}

std::string formatted_text(const ShownNode& root) {
  ShownNode outline = root;
  int last_id = 0;
  std::string paragraphs;
  move_details_out(outline, last_id, paragraphs);
  return tree_text(outline) + "\n\n" + paragraphs;
}

std::string listed(const Exprs& exprs, std::string_view separator) {
  constexpr std::ptrdiff_t kMostFields = 25;  // spark.sql.debug.maxToStringFields
  std::vector<std::string> texts;
  for (const ExprPtr& expr : exprs | std::views::take(kMostFields)) texts.push_back(plan_text(expr));
  if (std::ssize(exprs) > kMostFields)
    texts.push_back(fmt::format("... {} more fields", std::ssize(exprs) - kMostFields));
  return fmt::format("[{}]", fmt::join(texts, separator));
}

std::string counted(std::string_view title, const Exprs& exprs) {
  return exprs.empty() ? fmt::format("{}: []", title)
                       : fmt::format("{} [{}]: {}", title, exprs.size(), listed(exprs));
}

}  // namespace firedrill
