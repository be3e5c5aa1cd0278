// Arrays in another order, and their least and greatest elements.
#include <algorithm>

#include "engine/base/random.hpp"
#include "engine/column/compare.hpp"
#include "engine/expr/build.hpp"
#include "engine/functions/collection/array_overloads.hpp"
#include "engine/functions/collection/lists.hpp"
#include "engine/rows/sort_rows.hpp"

namespace firedrill {
namespace lists {
namespace {

// `arrange` permutes the numbers of one row's elements.
Column rearranged(const Column& array, const std::function<void(std::span<RowIndex>)>& arrange) {
  return pick(array.type(), array.size(), array.layout().children, [&](RowIndex row, Rows& elements) {
    if (array.is_null(row)) return false;
    append_range(elements, array.begin(row), array.end(row));
    arrange(std::span(elements).last(array.length(row)));
    return true;
  });
}

Kernel sorting_kernel(SortKey key) {
  return [key](const Arguments& args) {
    const RowOrder order{{args[0].child()}, {key}};
    return rearranged(args[0], [&](std::span<RowIndex> elements) {
      std::ranges::sort(elements, [&](RowIndex a, RowIndex b) {
        const int comparison = order.compare(a, order.columns, b);
        return comparison != 0 ? comparison < 0 : a < b;
      });
    });
  };
}

ExprPtr bind_sort_array(CallSite& site) {
  if (site.size() == 1) site.arguments.push_back(boolean_literal(true));
  site.expect({TypeKind::Array, TypeKind::Boolean});
  require_ordering(site, site.type(0).element());
  const Column direction = site.constant(1);
  if (direction.is_null(0)) site.wrong_type(1, "BOOLEAN");
  const bool ascending = direction.at<bool>(0);
  return site.scalar(site.type(0), sorting_kernel({.ascending = ascending, .nulls_first = ascending}));
}

// Two neighbouring sorted runs of one row, on their way to being one.
struct RunMerge {
  RowIndex row;
  RowIndex left;
  RowIndex middle;
  RowIndex right;
  RowIndex end;
};

// Every merge of every row takes its next step in one call of the comparator.
Rows merge_runs(const Arguments& args, const Column& values, const Rows& order,
                std::vector<RunMerge> merges) {
  Rows merged = order;
  while (!merges.empty()) {
    Rows lefts;
    Rows rights;
    Rows parents;
    for (const RunMerge& merge : merges) {
      lefts.push_back(order[merge.left]);
      rights.push_back(order[merge.right]);
      parents.push_back(merge.row);
    }
    const Column verdicts = args.apply(1, std::array{take(values, rights), take(values, lefts)}, parents);
    for (std::size_t at = 0; at < merges.size(); ++at) {
      auto& [row, left, middle, right, end] = merges[at];
      if (verdicts.is_null(at)) {
        fail(ErrorClass::Runtime, "COMPARATOR_RETURNS_NULL",
             "The comparator has returned a NULL for a comparison of two elements.");
      }
      const RowIndex out = left + right - middle;
      merged[out] = order[verdicts.at<std::int32_t>(at) < 0 ? right++ : left++];
      if (right == end) std::copy(order.begin() + left, order.begin() + middle, merged.begin() + out + 1);
    }
    std::erase_if(
        merges, [](const RunMerge& merge) { return merge.left == merge.middle || merge.right == merge.end; });
  }
  return merged;
}

Column sort_by_comparator(const Arguments& args) {
  const Column array = args[0].compacted();
  Rows order = all_rows(array.child().size());
  for (RowIndex width = 1;; width *= 2) {
    std::vector<RunMerge> merges;
    for (RowIndex row = 0; row < args.rows; ++row) {
      const auto end = static_cast<RowIndex>(array.end(row));
      for (auto left = static_cast<RowIndex>(array.begin(row)); left + width < end; left += 2 * width) {
        merges.push_back({row, left, left + width, left + width, std::min(left + 2 * width, end)});
      }
    }
    if (merges.empty()) return array.with_children(array.type(), {take(array.child(), order)});
    order = merge_runs(args, array.child(), order, std::move(merges));
  }
}

ExprPtr bind_array_sort(CallSite& site) {
  site.expect_count(1, 2);
  site.coerce(0, TypeKind::Array);
  const Field element{"", site.type(0).element(), site.type(0).contains_null()};
  if (site.size() == 2) {
    if (!site.lambda(1, {element, element})->type.is(TypeKind::Integer)) {
      site.mismatch("UNEXPECTED_RETURN_TYPE", R"(The `lambdafunction` requires return "INT" type.)");
    }
    return site.scalar(site.type(0),
                       {.kernel = sort_by_comparator, .nulls = null_with(site[0]), .can_fail = true});
  }
  require_ordering(site, element.type);
  // Spark names the column after the comparator that it supplies.
  site.display = [](std::span<const std::string> text) {
    const std::string x = "namedlambdavariable()";
    return "array_sort(" + text[0] + ", lambdafunction((IF(((" + x + " IS NULL) AND (" + x +
           " IS NULL)), 0, (IF((" + x + " IS NULL), 1, (IF((" + x + " IS NULL), -1, (IF((" + x + " < " + x +
           "), -1, (IF((" + x + " > " + x + "), 1, 0)))))))))), " + x + ", " + x + "))";
  };
  return site.scalar(site.type(0), sorting_kernel({.nulls_first = false}));
}

ExprPtr bind_shuffle(CallSite& site) {
  site.expect({TypeKind::Array, TypeKind::Long}, 1);
  if (site.size() == 2) not_supported("shuffle with a seed");
  const std::int64_t seed = site.draw_seed();
  const auto kernel = [seed](const Arguments& args) {
    if (!args.state.has_value()) args.state = RandomStream(seed).derive(args.context.partition);
    auto& random = std::any_cast<RandomStream&>(args.state);
    return rearranged(args[0], [&](std::span<RowIndex> elements) {
      for (std::size_t size = elements.size(); size > 1; --size)
        std::swap(elements[size - 1], elements[random.below(size)]);
    });
  };
  return site.scalar(site.type(0),
                     {.kernel = kernel, .deterministic = false, .variant = std::to_string(seed)});
}

auto extreme_binder(int direction) {
  return [direction](CallSite& site) {
    site.expect({TypeKind::Array});
    require_ordering(site, site.type(0).element());
    const auto kernel = [direction](const Arguments& args) {
      const Column& values = args[0].child();
      return pick_one(values, args.rows, [&](RowIndex row) {
        std::int64_t best = -1;
        for (std::int64_t at = args[0].begin(row); args[0].is_valid(row) && at < args[0].end(row); ++at) {
          if (values.is_valid(at) && (best < 0 || direction * compare_rows(values, at, values, best) > 0))
            best = at;
        }
        return best;
      });
    };
    return site.scalar(site.type(0).element(), {.kernel = kernel, .nulls = Nulls::PropagateOrProduce});
  };
}

}  // namespace

void add_array_orders(FunctionRegistry& registry) {
  registry.add({"sort_array", "col, asc:lit=True",
                "An array in ascending or descending order. NULL is least.", bind_sort_array});
  registry.add({"array_sort", "col, comparator:fn=None",
                "An array in ascending order with NULLs last, or by a comparator.", bind_array_sort});
  registry.add({"shuffle", "col, seed:lit=None", "An array in random order.", bind_shuffle});
  registry.add({"array_min", "col", "The least element that is not NULL.", extreme_binder(-1)});
  registry.add({"array_max", "col", "The greatest element that is not NULL.", extreme_binder(1)});
}

}  // namespace lists

ExprPtr bind_array_reverse(CallSite& site) {
  return site.scalar(site.type(0), [](const Arguments& args) {
    return lists::rearranged(args[0], [](std::span<RowIndex> elements) { std::ranges::reverse(elements); });
  });
}

}  // namespace firedrill
