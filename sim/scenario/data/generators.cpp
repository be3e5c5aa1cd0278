#include "sim/scenario/data/generators.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <ranges>
#include <set>

#include "engine/column/builder.hpp"
#include "engine/column/validity.hpp"
#include "engine/expr/evaluator.hpp"
#include "sim/scenario/data/values.hpp"

namespace firedrill::sim {
namespace {

// How many of `domain` equally likely values turn up in so many draws.
double distinct_values(std::int64_t domain, std::int64_t draws) {
  const auto size = static_cast<double>(domain);
  return -size * std::expm1(-static_cast<double>(draws) / size);
}

Generator with_spread(Generator column, const Shape& shape, std::int64_t each, std::int64_t domain) {
  if (shape.weight() == 1) return column;
  const Column spreads = repeat(scalar(TypeKind::Long, each), 0, std::min(shape.rows, kBatchRows));
  column.values = [values = std::move(column.values), spreads, domain](RowIds rows) {
    const std::int64_t size = std::ssize(rows);
    Column per_row = size <= spreads.size() ? spreads.slice(0, size) : repeat(spreads, 0, size);
    return values(rows).with_spread(std::make_shared<const Spread>(std::move(per_row), domain));
  };
  return column;
}

// For values drawn evenly: the rows that exist may not exhaust a domain that the full table would.
Generator with_domain(Generator column, const Shape& shape, std::int64_t domain) {
  constexpr std::int64_t kAlwaysExhausted = 32;
  if (domain <= kAlwaysExhausted || shape.weight() == 1) return column;
  const double full = distinct_values(domain, shape.full_rows);
  const std::int64_t each = std::llround(full / distinct_values(domain, shape.rows));
  // Values that repeat are categories: each matches its one partner in a join, and groups count by the
  // domain.
  return with_spread(std::move(column), shape, 10 * each >= 9 * shape.weight() ? shape.weight() : 1,
                     std::llround(full));
}

Generator all_distinct(Generator column, const Shape& shape) {
  return with_spread(std::move(column), shape, shape.weight(), shape.full_rows);
}

// Gives each row the spread `adjust(row, spread)`, if the column has a spread at all.
Column respread(const Column& values, const auto& adjust) {
  const Spread* spread = values.spread();
  if (spread == nullptr) return values;
  Column per_row = generate_column<std::int64_t>(TypeKind::Long, values.size(), [&](std::int64_t row) {
    return adjust(row, spread->per_row.at<std::int64_t>(row));
  });
  return values.with_spread(std::make_shared<const Spread>(std::move(per_row), spread->domain));
}

// Zipf draws of ranks in a domain of which only `existing` values exist. The first ranks stand for
// themselves. The rest are scattered, so that no block of frequent ranks poses as one hot key.
struct ScaledRanks {
  std::int64_t existing;
  [[nodiscard]] std::int64_t head() const { return existing / 4; }
  [[nodiscard]] std::int64_t place_of(std::int64_t rank) const {
    return rank < head() ? rank : head() + within(mix_bits(rank), existing - head());
  }
};

// Eight characters out of a-z and 2-7.
std::uint64_t random_characters(std::uint64_t bits) {
  constexpr std::uint64_t kEachByte = 0x0101010101010101U;
  const std::uint64_t symbols = bits & (31 * kEachByte);
  const std::uint64_t is_digit = ((symbols + (128 - 26) * kEachByte) >> 7U) & kEachByte;
  return symbols + 'a' * kEachByte - is_digit * ('a' + 26 - '2');
}

}  // namespace

Generator sequence_column(const ColumnSite& site, std::int64_t start, const Integers& pinned) {
  const Shape shape = site.shape;
  const std::int64_t weight = shape.weight();
  const auto block_start = [=, longer = shape.longer_blocks()](std::int64_t row) {
    return start + row * weight + std::min(row, longer);
  };
  std::map<std::int64_t, std::int64_t> pins;  // By row. Values of one block take the rows that follow.
  std::set<std::int64_t> wanted(pinned.begin(), pinned.end());
  wanted.insert(start);
  for (const std::int64_t value : wanted) {
    if (weight == 1 || value < start || value >= start + shape.full_rows) continue;
    const auto rows = std::views::iota(std::int64_t{0}, shape.rows);
    std::int64_t row = std::ranges::upper_bound(rows, value, {}, block_start) - rows.begin() - 1;
    if (!pins.empty()) row = std::max(row, pins.rbegin()->first + 1);
    pins[row] = value;
  }

  Generator column{.type = TypeKind::Long};
  column.values = [=, random = site.random](RowIds rows) {
    const std::int64_t last_pin = pins.empty() ? -1 : pins.rbegin()->first;
    return generate_column<std::int64_t>(TypeKind::Long, std::ssize(rows), [&](std::int64_t at) {
      const std::int64_t row = rows[at];
      if (row <= last_pin && pins.contains(row)) return pins.at(row);
      return block_start(row) + within(random.at(row), weight);
    });
  };
  column.min_max = [=](std::int64_t first, std::int64_t count) {
    const std::int64_t least =
        pins.contains(first) ? std::min(pins.at(first), block_start(first)) : block_start(first);
    return from_integers(TypeKind::Long, std::array{least, block_start(first + count) - 1});
  };
  return all_distinct(std::move(column), shape);
}

Generator stepped_column(const ColumnSite& site, const DataType& type, std::int64_t first, std::int64_t step,
                         std::int64_t count) {
  const Draw draw = site.zipf ? zipf_draw(site.random, count, *site.zipf) : uniform_draw(site.random, count);
  Generator column{.type = type};
  column.values = [=](RowIds rows) {
    Integers values = draw(rows);
    for (std::int64_t& value : values) value = first + value * step;
    return from_integers(type, values);
  };
  column.min_max = [ends = from_integers(type, std::array{first, first + (count - 1) * step})](
                       std::int64_t, std::int64_t) { return ends; };
  column = with_domain(std::move(column), site.shape, count);
  if (!site.zipf) return column;

  // The values that are frequent enough to turn up among the rows that exist stand for themselves.
  const auto head =
      std::llround(std::pow(static_cast<double>(site.shape.rows), 1 / std::max(*site.zipf, 1.0)) / 8);
  column.values = [values = std::move(column.values), draw, head](RowIds rows) {
    const Integers ranks = draw(rows);
    return respread(values(rows),
                    [&](std::int64_t at, std::int64_t each) { return ranks[at] <= head ? 1 : each; });
  };
  return column;
}

Generator uniform_double_column(const ColumnSite& site, double least, double most) {
  const auto values = [=, random = site.random](RowIds rows) {
    return generate_column<double>(TypeKind::Double, std::ssize(rows), [&](std::int64_t at) {
      const double share = static_cast<double>(random.at(rows[at]) >> 11U) * 0x1p-53;
      return std::min(most, least + share * (most - least));
    });
  };
  return all_distinct({.type = TypeKind::Double, .values = values}, site.shape);
}

Generator normal_column(const ColumnSite& site, double mean, double deviation, bool whole) {
  const auto values = [=, random = site.random](RowIds rows) {
    return generate_column<double>(TypeKind::Double, std::ssize(rows), [&](std::int64_t at) {
      const double value = mean + deviation * bell_curve(random, rows[at]);
      return whole ? std::round(value) : value;
    });
  };
  Generator column{.type = TypeKind::Double, .values = values};
  if (whole) return with_domain(std::move(column), site.shape, std::llround(6 * deviation) + 1);
  return all_distinct(std::move(column), site.shape);
}

Generator choice_column(const ColumnSite& site, const Column& options, std::vector<double> weights) {
  for (std::size_t rank = 0; site.zipf && rank < weights.size(); ++rank) {
    weights[rank] *= std::pow(static_cast<double>(rank + 1), -*site.zipf);
  }
  const auto values = [options, draw = weighted_draw(site.random, weights)](RowIds rows) {
    const Integers places = draw(rows);
    return take(options, Rows(places.begin(), places.end()));
  };
  return {.type = options.type(), .values = values};
}

Generator text_column(const ColumnSite& site, std::int64_t shortest, std::int64_t longest) {
  const Draw extra_lengths = uniform_draw(site.random.derive("length"), longest - shortest + 1);
  const auto values = [=, random = site.random](RowIds rows) {
    constexpr std::int64_t kWord = sizeof(std::uint64_t);
    const Integers extras = extra_lengths(rows);
    ColumnBuilder builder(TypeKind::String, std::ssize(rows));
    std::string text(longest + kWord, ' ');
    for (std::size_t at = 0; at < rows.size(); ++at) {
      RandomStream letters = random.derive(rows[at]);
      const std::int64_t length = shortest + extras[at];
      for (std::int64_t done = 0; done < length; done += kWord) {
        const std::uint64_t word = random_characters(letters.next());
        std::memcpy(text.data() + done, &word, kWord);
      }
      builder.append(std::string_view(text.data(), length));
    }
    return builder.finish();
  };
  const std::int64_t domain = std::int64_t{1} << std::min<std::int64_t>(5 * longest, 60);
  return with_domain({.type = TypeKind::String, .values = values}, site.shape, domain);
}

Generator reference_column(const ColumnSite& site, const Generator& parent, const Shape& parent_shape) {
  const bool ranked = site.zipf && parent_shape.weight() > 1;
  const Draw draw = site.zipf ? zipf_draw(site.random, parent_shape.full_rows, *site.zipf)
                              : uniform_draw(site.random, parent_shape.rows);
  const std::int64_t weight = site.shape.weight();
  Generator column{.type = parent.type, .steps = parent.steps + 1};
  column.values = [=](RowIds rows) {
    const ScaledRanks ranks{parent_shape.rows};
    Integers parents = draw(rows);
    if (ranked)
      std::ranges::transform(parents, parents.begin(), [&](auto rank) { return ranks.place_of(rank); });
    if (!ranked && weight >= parent_shape.weight()) return parent.values(parents);
    return respread(parent.values(parents), [&](std::int64_t at, std::int64_t each) {
      return ranked && parents[at] < ranks.head() ? 1 : std::min(each, weight);
    });
  };
  if (parent.min_max) {
    column.min_max = [ends = parent.min_max(0, parent_shape.rows)](std::int64_t, std::int64_t) {
      return ends;
    };
  }
  if (parent_shape.weight() > 1 || site.zipf) return column;
  return with_domain(std::move(column), site.shape, parent_shape.rows);
}

Generator computed_column(const ExprPtr& expression, const Exprs& attributes, std::vector<Generator> inputs) {
  // Shared, or a chain of computed columns would copy all those before it at each step.
  const auto shared = std::make_shared<const std::vector<Generator>>(std::move(inputs));
  const auto values = [=](RowIds rows) {
    Batch batch{.rows = std::ssize(rows)};
    for (const Generator& input : *shared) batch.columns.push_back(input.values(rows));
    const EvalContext context;
    return Evaluator({expression}, attributes, context).evaluate(batch).front();
  };
  Generator column{.type = expression->type, .values = values};
  for (const Generator& input : *shared) column.steps += input.steps;
  return column;
}

Generator with_type(Generator column, const DataType& type) {
  if (column.type == type) return column;
  Generator cast{.type = type, .steps = column.steps};
  cast.values = [values = std::move(column.values), type](RowIds rows) {
    const Column plain = values(rows);
    return converted(plain, type).with_spread(plain.layout().spread);
  };
  if (column.min_max && column.type.is_numeric() && type.is_numeric()) {
    cast.min_max = [min_max = std::move(column.min_max), type](std::int64_t first, std::int64_t count) {
      return converted(min_max(first, count), type);
    };
  }
  return cast;
}

Generator with_nulls(Generator column, RandomStream random, double share) {
  constexpr std::int64_t kShares = std::int64_t{1} << 40;
  column.values = [values = std::move(column.values), random,
                   cut = std::llround(share * kShares)](RowIds rows) {
    Column::Layout mask{.type = TypeKind::Boolean, .size = std::ssize(rows)};
    mask.validity = make_validity(
        mask.size, [&](std::int64_t at) { return within(random.at(rows[at]), kShares) >= cut; });
    return values(rows).with_nulls_of(Column(std::move(mask)));
  };
  return column;
}

}  // namespace firedrill::sim
