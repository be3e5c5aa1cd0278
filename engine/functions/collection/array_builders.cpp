// Arrays made of values and of other arrays, and text made of an array.
#include <algorithm>

#include "engine/functions/collection/array_overloads.hpp"
#include "engine/functions/collection/lists.hpp"
#include "engine/functions/map_rows.hpp"

namespace firedrill {
namespace lists {
namespace {

ExprPtr bind_array(CallSite& site) {
  const DataType element = site.unify();
  const bool holds_null =
      std::ranges::any_of(site.arguments, [](const ExprPtr& value) { return value->nullable; });
  return site.scalar(
      DataType::array(element, holds_null),
      {.kernel = [](const Arguments& args) { return interleave(args.result_type, args.rows, args.columns); },
       .nulls = Nulls::Never});
}

ExprPtr bind_array_repeat(CallSite& site) {
  site.expect_count(2);
  site.coerce(1, TypeKind::Integer);
  const auto kernel = [](const Arguments& args) {
    return pick(args.result_type, args.rows, args.columns.first(1), [&](RowIndex row, Rows& elements) {
      if (args[1].is_null(row)) return false;
      const std::int32_t count = std::max(args[1].at<std::int32_t>(row), 0);
      limit_elements(std::ssize(elements) + count, "array_repeat");
      elements.insert(elements.end(), count, row);
      return true;
    });
  };
  return site.scalar(DataType::array(site.type(0), site[0]->nullable),
                     {.kernel = kernel, .nulls = null_with(site[1])});
}

ExprPtr bind_flatten(CallSite& site) {
  site.expect({TypeKind::Array});
  if (!site.type(0).element().is(TypeKind::Array)) site.wrong_type(0, R"("ARRAY" of "ARRAY")");
  const auto kernel = [](const Arguments& args) {
    const Column& inner = args[0].child();
    return pick(args.result_type, args.rows, inner.layout().children, [&](RowIndex row, Rows& elements) {
      for (std::int64_t at = args[0].begin(row); at < args[0].end(row); ++at) {
        if (inner.is_null(at)) return false;
        append_range(elements, inner.begin(at), inner.end(at));
      }
      return args[0].is_valid(row);
    });
  };
  return site.scalar(site.type(0).element(),
                     {.kernel = kernel,
                      .nulls = site.type(0).contains_null() ? Nulls::PropagateOrProduce : Nulls::Propagate});
}

std::string zipped_name(const ExprPtr& array, std::size_t index) {
  if (array->is<Attribute>() || array->is<Alias>()) return name_of(array);
  if (!array->is_call("get_field") && !array->is_call("get_array_field")) return std::to_string(index);
  const DataType& parent = array->children[0]->type;
  const Schema& fields = (parent.is(TypeKind::Array) ? parent.element() : parent).fields();
  return fields[std::stoul(array->as<Call>()->function->variant)].name;
}

ExprPtr bind_arrays_zip(CallSite& site) {
  Schema fields;
  for (std::size_t index = 0; index < site.size(); ++index) {
    site.coerce(index, TypeKind::Array);
    fields.push_back({zipped_name(site[index], index), site.type(index).element()});
  }
  return site.scalar(DataType::array(DataType::struct_of(fields), false),
                     [](const Arguments& args) { return zip(args.result_type, args.rows, args.columns); });
}

ExprPtr bind_array_join(CallSite& site) {
  site.expect({DataType::array(TypeKind::String), TypeKind::String, TypeKind::String}, 1);
  return site.scalar(TypeKind::String, [](const Arguments& args) {
    const Column& texts = args[0].child();
    return build_rows(args, [&](ColumnBuilder& result, std::int64_t row) {
      std::string_view separator;
      for (std::int64_t at = args[0].begin(row); at < args[0].end(row); ++at) {
        if (texts.is_null(at) && args.size() == 2) continue;
        result.append_bytes(std::exchange(separator, args[1].text(row)));
        result.append_bytes(texts.is_null(at) ? args[2].text(row) : texts.text(at));
      }
      result.end_string();
    });
  });
}

}  // namespace

Column interleave(const DataType& type, std::int64_t rows, std::span<const Column> values) {
  const std::size_t width = type.fields().size();
  std::vector<Column> children;
  for (std::size_t child = 0; child < width; ++child) {
    std::vector<Column> parts{Column::nulls(type.fields()[child].type, 0)};
    for (std::size_t at = child; at < values.size(); at += width) parts.push_back(values[at]);
    children.push_back(concat(parts));
  }
  return pick(type, rows, children, [&](RowIndex row, Rows& elements) {
    for (std::size_t at = 0; at < values.size() / width; ++at)
      elements.push_back(static_cast<RowIndex>(at * rows + row));
    return true;
  });
}

Column zip(const DataType& type, std::int64_t rows, std::span<const Column> arrays) {
  std::vector<Rows> chosen(arrays.size());
  std::int64_t total = 0;
  const Column shape = pick(type, rows, {}, [&](RowIndex row, Rows& elements) {
    std::int64_t longest = 0;
    for (const Column& array : arrays) {
      if (array.is_null(row)) return false;
      longest = std::max(longest, array.length(row));
    }
    elements.resize(total += longest);
    for (std::size_t index = 0; index < arrays.size(); ++index) {
      append_range(chosen[index], arrays[index].begin(row), arrays[index].end(row));
      chosen[index].resize(total, -1);
    }
    return true;
  });
  std::vector<Column> fields;
  for (std::size_t index = 0; index < arrays.size(); ++index)
    fields.push_back(take(arrays[index].child(), chosen[index]));
  return shape.with_children(type, {Column::of_fields(type.element(), std::move(fields), total)});
}

Column concatenate(const Arguments& args) {
  const std::vector<Column> sources = compacted(args.columns);
  const Pool pool = Pool::of(sources);
  return pick(args.result_type, args.rows, pool.children, [&](RowIndex row, Rows& elements) {
    for (std::size_t index = 0; index < sources.size(); ++index) {
      if (sources[index].is_null(row)) return false;
      append_range(elements, pool.starts[index] + sources[index].begin(row),
                   pool.starts[index] + sources[index].end(row));
    }
    return true;
  });
}

void add_array_builders(FunctionRegistry& registry) {
  registry.add({"array", "*cols", "An array of the arguments.", bind_array});
  registry.add(
      {"array_repeat", "col, count", "An array that holds a value `count` times.", bind_array_repeat});
  registry.add({"flatten", "col", "The elements of an array of arrays, in one array.", bind_flatten});
  registry.add(
      {"arrays_zip", "*cols", "An array of structs, one for each place in the arrays.", bind_arrays_zip});
  registry.add({"array_join", "col, delimiter:lit, null_replacement:lit=None",
                "The elements as one text. NULLs are skipped unless they have a replacement.",
                bind_array_join});
}

}  // namespace lists

ExprPtr bind_array_concat(CallSite& site) {
  const DataType type = site.unify();
  return site.scalar(type, lists::concatenate);
}

}  // namespace firedrill
