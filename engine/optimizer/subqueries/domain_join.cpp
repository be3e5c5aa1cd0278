// The domain of a subquery is the distinct values of its parameters. Each of its uncorrelated inputs is
// crossed with the domain, and every step above keeps the rows of different values apart.
#include "engine/optimizer/rewriting.hpp"
#include "engine/optimizer/subqueries/decorrelation.hpp"

namespace firedrill::rules {
namespace {

struct OverDomain {
  PlanPtr plan;
  Exprs domain;  // A column of `plan` for each parameter.
};

class DomainJoiner {
 public:
  explicit DomainJoiner(const OuterQuery& outer) : outer_(outer) {}

  [[nodiscard]] OverDomain rewrite(const PlanPtr& plan) const {
    if (!is_correlated(plan)) {
      const PlanPtr domain = new_domain();
      return {make_plan(Join{JoinType::Cross}, {plan, domain}), domain->output()};
    }
    if (plan->is<Join>()) return rewrite_join(plan);
    if (plan->is<Union>()) return rewrite_union(plan);
    if (plan->is<Limit>()) return rewrite_limit(plan);
    if (plan->is<Aggregate>() && plan->as<Aggregate>()->keys.empty()) {
      const PlanPtr domain = new_domain();
      return {join_aggregate_of_all(with_values(domain, domain->output()), plan), domain->output()};
    }
    const OverDomain below = rewrite(plan->child());
    return {handing_on_domain(resolved(plan, below.domain), below), below.domain};
  }

 private:
  [[nodiscard]] PlanPtr new_domain() const {
    const Exprs values = attributes_of(outer_.parameters);
    return with_all_ids_new(make_plan(Aggregate{values, values}, {project(outer_.parameters, outer_.plan)}));
  }

  [[nodiscard]] OuterQuery with_values(const PlanPtr& plan, const Exprs& values) const {
    Exprs parameters;
    for (const ExprPtr& parameter : outer_.parameters)
      parameters.push_back(redefined(parameter, values[parameters.size()]));
    return {plan, parameters};
  }

  [[nodiscard]] PlanPtr resolved(const PlanPtr& node, const Exprs& domain) const {
    return with_expressions(
        node, [values = with_values(nullptr, domain)](const ExprPtr& expr) { return values.resolve(expr); });
  }

  static PlanPtr handing_on_domain(const PlanPtr& node, const OverDomain& below) {
    const auto& [input, domain] = below;
    if (const auto* projection = node->as<Project>()) return project(projection->items + domain, input);
    if (const auto* aggregate = node->as<Aggregate>())
      return make_plan(Aggregate{aggregate->keys + domain, aggregate->items + domain}, {input});
    if (const auto* window = node->as<Window>())
      return make_plan(Window{window->functions, window->partition_by + domain, window->order_by}, {input});
    if (const auto* generator = node->as<Generate>())
      return generate(generator->generator, generator->columns, input);
    if (const auto* expand = node->as<Expand>()) {
      Exprs projections;
      for (const auto row : expand->projections | std::views::chunk(expand->columns.size()))
        projections = std::move(projections) + Exprs(row.begin(), row.end()) + domain;
      return make_plan(Expand{std::move(projections), expand->columns + domain}, {input});
    }
    if (node->is<MapInPython>())
      not_supported("a Python function of groups or partitions in a correlated subquery");
    return with_children(node, {input});
  }

  [[nodiscard]] OverDomain rewrite_join(const PlanPtr& plan) const {
    const JoinType type = plan->as<Join>()->type;
    const OverDomain left = rewrite(plan->child(0));
    const bool keeps_right = type == JoinType::RightOuter || type == JoinType::FullOuter;
    const OverDomain right =
        keeps_right || is_correlated(plan->child(1)) ? rewrite(plan->child(1)) : OverDomain{plan->child(1)};
    Exprs conditions = with_values(nullptr, left.domain).resolve(conjuncts(plan->as<Join>()->condition));
    for (std::size_t index = 0; index < right.domain.size(); ++index)
      conditions.push_back(call("<=>", {left.domain[index], right.domain[index]}));
    const PlanPtr joined = with_join(plan, type, conjunction(conditions), {left.plan, right.plan});
    if (!keeps_right) return {joined, left.domain};
    Exprs either;
    for (std::size_t index = 0; index < right.domain.size(); ++index)
      either.push_back(alias(call("coalesce", {with_nullability(left.domain[index], true),
                                               with_nullability(right.domain[index], true)}),
                             "domain"));
    return {project(joined->output() + either, joined), attributes_of(either)};
  }

  [[nodiscard]] OverDomain rewrite_union(const PlanPtr& plan) const {
    Plans inputs;
    for (const PlanPtr& child : plan->children()) {
      const OverDomain input = rewrite(child);
      inputs.push_back(project(child->output() + input.domain, input.plan));
    }
    const PlanPtr all = make_plan(Union{}, std::move(inputs));
    return {all, {all->output().begin() + std::ssize(plan->output()), all->output().end()}};
  }

  // Numbers the rows of each value, in the order of the sort below.
  [[nodiscard]] OverDomain rewrite_limit(const PlanPtr& plan) const {
    const PlanPtr& child = plan->child();
    if (child->is<Project>()) return rewrite(with_children(child, {with_children(plan, child->children())}));
    Limit limit = *plan->as<Limit>();
    PlanPtr rows = child;
    if (const auto* lower = child->as<Limit>(); lower != nullptr && !lower->count) {
      limit.offset += lower->offset;
      return rewrite(make_plan(limit, child->children()));
    }
    Exprs order;
    if (child->is<Sort>()) {
      order = child->as<Sort>()->keys;
      rows = child->child();
    }
    const auto [input, domain] = rewrite(rows);
    const ExprPtr number =
        alias(make_expr({.node = Windowed{true, FrameBound::UnboundedPreceding, FrameBound::CurrentRow},
                         .children = {call("row_number", {})},
                         .type = TypeKind::Integer,
                         .nullable = false}),
              "row_number");
    Exprs kept{call(">", {attribute_of(number), long_literal(limit.offset)})};
    if (limit.count)
      kept.push_back(call("<=", {attribute_of(number), long_literal(limit.offset + *limit.count)}));
    order = order.empty() ? Exprs{sort_key(domain[0])} : with_values(nullptr, domain).resolve(order);
    return {filter(kept, make_plan(Window{{number}, domain, order}, {input})), domain};
  }

  const OuterQuery& outer_;
};

}  // namespace

Decorrelated join_with_domain(const PlanPtr& query, const OuterQuery& outer) {
  const auto [plan, domain] = DomainJoiner(outer).rewrite(query);
  Exprs conditions;
  for (const ExprPtr& parameter : outer.parameters) {
    const ExprPtr value =
        make_expr({.node = OuterReference{id_of(parameter), name_of(parameter)}, .type = parameter->type});
    conditions.push_back(call("<=>", {domain[conditions.size()], value}));
  }
  return {plan, conditions};
}

}  // namespace firedrill::rules
