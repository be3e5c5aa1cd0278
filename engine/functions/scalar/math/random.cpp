#include <cmath>
#include <random>

#include <fmt/format.h>

#include "engine/base/spark_random.hpp"
#include "engine/expr/build.hpp"
#include "engine/expr/display.hpp"
#include "engine/expr/traverse.hpp"
#include "engine/functions/cast/converter.hpp"
#include "engine/functions/scalar/families.hpp"

// Each partition draws from its own generator, seeded as Spark's is, so a seed gives Spark's values.
namespace firedrill::scalars {
namespace {

// The seed at `index`. If the call has none, the session draws one.
std::int64_t seed_at(CallSite& site, std::size_t index) {
  site.expect_count(index, index + 1);
  if (site.size() == index) return site.draw_seed ? site.draw_seed() : 0;
  if (!is_constant(site[index])) {
    fail_analysis("SEED_EXPRESSION_IS_UNFOLDABLE",
                  fmt::format(R"(The seed expression "{}" of the expression "{}" must be foldable.)",
                              pretty_name(site[index]), site.text()));
  }
  if (!site.type(index).is(Integer) && !site.type(index).is(Long) && !site.type(index).is(Null))
    site.wrong_type(index, R"(("INT" or "BIGINT"))");
  const Column seed = site.constant(index);
  return seed.is_valid(0) ? seed.integer(0) : 0;
}

template <class Generator>
Generator& generator_of(const Arguments& args, std::int64_t seed) {
  if (!args.state.has_value()) args.state.emplace<Generator>(seed + args.context.partition);
  return *std::any_cast<Generator>(&args.state);
}

ExprPtr random_call(const CallSite& site, const DataType& type, std::int64_t seed, Kernel kernel,
                    Nulls nulls = Nulls::Never) {
  return site.scalar(type, {.kernel = std::move(kernel),
                            .nulls = nulls,
                            .deterministic = false,
                            .constant_foldable = false,
                            .variant = std::to_string(seed)});
}

ExprPtr bind_rand(CallSite& site) {
  const std::int64_t seed = seed_at(site, 0);
  const bool normal = site.name == "randn";
  site.name = normal ? "randn" : "rand";
  if (site.size() == 0 && !is_written_in_sql(site)) site.arguments.push_back(long_literal(seed));
  return random_call(site, Double, seed, [=](const Arguments& args) {
    auto& random = generator_of<XorShiftRandom>(args, seed);
    return generate_column<double>(Double, args.rows, [&](std::int64_t) {
      return normal ? random.next_gaussian() : random.next_double();
    });
  });
}

ExprPtr bind_uniform(CallSite& site) {
  const std::int64_t seed = seed_at(site, 2);
  for (const std::size_t side : {0, 1}) coerce_to_number(site, side);
  const DataType type = site.type(0).kind() >= site.type(1).kind() ? site.type(0) : site.type(1);
  const Column low = Converter{}.convert(site.constant(0), Double);
  const Column high = Converter{}.convert(site.constant(1), Double);
  return random_call(
      site, type, seed,
      [=](const Arguments& args) {
        auto& random = generator_of<XorShiftRandom>(args, seed);
        const Column draws = generate_column<double>(Double, args.rows, [&](std::int64_t) {
          return low.at<double>(0) + (high.at<double>(0) - low.at<double>(0)) * random.next_double();
        });
        return Converter{}.convert(draws, args.result_type).with_nulls_of(args[0]).with_nulls_of(args[1]);
      },
      Nulls::WhenAnyIs);
}

ExprPtr bind_randstr(CallSite& site) {
  const std::int64_t seed = seed_at(site, 1);
  site.coerce(0, Integer);
  const Column constant = site.constant(0);
  const std::int64_t length = constant.is_valid(0) ? constant.integer(0) : 0;
  if (length < 0) {
    fail_parameter(ErrorClass::Runtime, "LENGTH", "length", "randstr",
                   fmt::format("Expects `length` greater than or equal to 0, but got {}.", length));
  }
  return random_call(site, String, seed, [=](const Arguments& args) {
    constexpr Text kAlphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    auto& random = generator_of<XorShiftRandom>(args, seed);
    return build_texts({{}, args.rows, args.result_type, args.context, args.state},
                       [&](std::string& text, std::int64_t) {
                         while (std::ssize(text) < length)
                           text += kAlphabet[std::abs(random.next_bits(32) % 62)];
                       });
  });
}

// Commons Math's Mersenne Twister, which takes a long seed as an array of two words.
class UuidGenerator {
 public:
  explicit UuidGenerator(std::int64_t seed) {
    ArraySeed words{{static_cast<std::uint32_t>(seed >> 32), static_cast<std::uint32_t>(seed)}};
    twister_.seed(words);
  }

  std::string next() {
    const std::uint64_t high = (next_long() & 0xFFFFFFFFFFFF0FFFULL) | 0x4000U;
    const std::uint64_t low = (next_long() | 0x8000000000000000ULL) & 0xBFFFFFFFFFFFFFFFULL;
    return fmt::format("{:08x}-{:04x}-{:04x}-{:04x}-{:012x}", high >> 32U, (high >> 16U) & 0xFFFFU,
                       high & 0xFFFFU, low >> 48U, low & 0xFFFFFFFFFFFFU);
  }

 private:
  // The twister's original way to spread a key over its state, as a seed sequence.
  struct ArraySeed {
    using result_type = std::uint32_t;
    std::array<std::uint32_t, 2> key;

    void generate(std::uint32_t* state, const std::uint32_t* end) const {
      const auto size = static_cast<std::uint32_t>(end - state);
      const auto folded = [&](std::uint32_t at) { return state[at - 1] ^ (state[at - 1] >> 30U); };
      state[0] = 19'650'218;
      for (std::uint32_t at = 1; at < size; ++at) state[at] = 1'812'433'253U * folded(at) + at;
      for (std::uint32_t step = 0, at = 1; step < 2 * size - 1; ++step) {
        state[at] = step < size ? (state[at] ^ (folded(at) * 1'664'525U)) + key[step % 2] + step % 2
                                : (state[at] ^ (folded(at) * 1'566'083'941U)) - at;
        if (++at < size) continue;
        state[0] = state[size - 1];
        at = 1;
      }
      state[0] = 0x80000000U;
    }
  };

  std::uint64_t next_long() {
    const std::uint64_t high = twister_();
    return high << 32U | twister_();
  }

  std::mt19937 twister_;
};

ExprPtr bind_uuid(CallSite& site) {
  const std::int64_t seed = seed_at(site, 0);
  site.arguments.clear();
  return random_call(site, String, seed, [seed](const Arguments& args) {
    auto& random = generator_of<UuidGenerator>(args, seed);
    return build_texts(args, [&](std::string& text, std::int64_t) { text = random.next(); });
  });
}

}  // namespace

void add_random_functions(FunctionRegistry& registry) {
  registry.add({"rand", "seed:lit=None", "A random double from 0 up to 1.", bind_rand, {"random"}});
  registry.add(
      {"randn", "seed:lit=None", "A random double from the standard normal distribution.", bind_rand});
  registry.add(
      {"uniform", "min:lit, max:lit, seed:lit=None", "A random number between two constants.", bind_uniform});
  registry.add(
      {"randstr", "length:lit, seed:lit=None", "A random string of letters and digits.", bind_randstr});
  registry.add({"uuid", "seed:lit=None", "A random UUID.", bind_uuid});
}

}  // namespace firedrill::scalars
