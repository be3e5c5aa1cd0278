// Variance, correlation and their kin, by Welford's and Pébay's one-pass updates. The operations are in
// Spark's order, so the last digit is Spark's too.
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "engine/functions/aggregate/fold.hpp"
#include "engine/functions/cast/errors.hpp"

namespace firedrill::aggregates {
namespace {

using Statistic = std::optional<double>;

// Sums of the powers of distances from the mean.
struct Moments {
  double n = 0;
  double avg = 0;
  double m2 = 0;
  double m3 = 0;
  double m4 = 0;

  static constexpr std::array kFields{&Moments::n, &Moments::avg, &Moments::m2, &Moments::m3, &Moments::m4};
  static constexpr std::array kNames{"n", "avg", "m2", "m3", "m4"};

  void add(double x, double /*other*/, std::size_t fields) {
    n += 1;
    const double delta = x - avg;
    const double step = delta / n;
    avg += step;
    m2 += delta * (delta - step);
    if (fields <= 3) return;
    const double delta2 = delta * delta;
    const double step2 = step * step;
    m3 = m3 - 3 * step * m2 + delta * (delta2 - step2);
    m4 = m4 - 4 * step * m3 - 6 * step2 * m2 + delta * (delta * delta2 - step * step2);
  }

  void merge(const Moments& other) {
    const double n1 = n;
    const double n2 = other.n;
    n += n2;
    const double delta = other.avg - avg;
    const double step = n == 0 ? 0 : delta / n;
    avg += step * n2;
    m4 = m4 + other.m4 + step * step * step * delta * n1 * n2 * (n1 * n1 - n1 * n2 + n2 * n2) +
         6 * step * step * (n1 * n1 * other.m2 + n2 * n2 * m2) + 4 * step * (n1 * other.m3 - n2 * m3);
    m3 = m3 + other.m3 + step * step * delta * n1 * n2 * (n1 - n2) + 3 * step * (n1 * other.m2 - n2 * m2);
    m2 = m2 + other.m2 + delta * step * n1 * n2;
  }
};

struct CoMoments {
  double n = 0;
  double x_avg = 0;
  double y_avg = 0;
  double xy = 0;
  double xx = 0;
  double yy = 0;

  static constexpr std::array kFields{&CoMoments::n,  &CoMoments::x_avg, &CoMoments::y_avg,
                                      &CoMoments::xy, &CoMoments::xx,    &CoMoments::yy};
  static constexpr std::array kNames{"n", "xAvg", "yAvg", "ck", "xMk", "yMk"};

  void add(double x, double y, std::size_t /*fields*/) {
    n += 1;
    const double dx = x - x_avg;
    const double dy = y - y_avg;
    x_avg += dx / n;
    y_avg += dy / n;
    xy += dx * (y - y_avg);
    xx += dx * (x - x_avg);
    yy += dy * (y - y_avg);
  }

  void merge(const CoMoments& other) {
    const double n1 = n;
    const double n2 = other.n;
    n += n2;
    const double dx = other.x_avg - x_avg;
    const double dy = other.y_avg - y_avg;
    const double x_step = n == 0 ? 0 : dx / n;
    const double y_step = n == 0 ? 0 : dy / n;
    x_avg += x_step * n2;
    y_avg += y_step * n2;
    xy = xy + other.xy + dx * y_step * n1 * n2;
    xx = xx + other.xx + dx * x_step * n1 * n2;
    yy = yy + other.yy + dy * y_step * n1 * n2;
  }
};

template <class Sums>
struct FromSums {
  using State = Sums;
  std::size_t fields;  // That the result needs.
  std::function<Statistic(const Sums&)> finish;
  std::size_t x = 0;  // The argument that is x. The other, if there is one, is y.

  static bool any_order() { return false; }
  [[nodiscard]] auto adder(const Batch& arguments) const {
    const double* ys = arguments.columns[arguments.columns.size() - 1 - x].data<double>();
    return [xs = where_all_valid(arguments, x), ys, count = fields](Sums& sums, std::int64_t row) {
      if (xs.is_valid(row)) sums.add(xs.template at<double>(row), ys[row], count);
    };
  }
  [[nodiscard]] auto merger(const Batch& buffers) const {
    return [&buffers](Sums& sums, std::int64_t row) {
      Sums other;
      for (std::size_t field = 0; field < buffers.columns.size(); ++field)
        other.*Sums::kFields[field] = buffers.columns[field].at<double>(row);
      sums.merge(other);
    };
  }
  [[nodiscard]] std::vector<Column> buffers(std::span<Sums> states) const {
    std::vector<Column> columns;
    for (std::size_t field = 0; field < fields; ++field)
      columns.push_back(column_of<double>(Double, states, Sums::kFields[field]));
    return columns;
  }
  [[nodiscard]] Column results(std::span<Sums> states) const {
    return column_of<double>(Double, states,
                             [&](const Sums& sums) { return sums.n == 0 ? std::nullopt : finish(sums); });
  }
};

template <class Sums>
ExprPtr bind_sums(CallSite& site, const FromSums<Sums>& op, std::size_t arguments) {
  arguments == 1 ? site.expect({Double}) : site.expect({Double, Double});
  Schema buffers;
  for (std::size_t field = 0; field < op.fields; ++field)
    buffers.push_back({Sums::kNames[field], Double, false});
  return bind_aggregate(site, {.result = Double,
                               .buffers = buffers,
                               .start = folding(op),
                               .order_matters = true,
                               .variant = site.conf.ansi() ? "ansi" : ""});
}

Binder of_moments(std::size_t fields, Statistic (*finish)(const Moments&), std::size_t arguments = 1,
                  std::size_t x = 0) {
  return [=](CallSite& site) { return bind_sums(site, FromSums<Moments>{fields, finish, x}, arguments); };
}

Binder of_pairs(std::size_t fields, Statistic (*finish)(const CoMoments&), std::size_t x = 0) {
  return [=](CallSite& site) { return bind_sums(site, FromSums<CoMoments>{fields, finish, x}, 2); };
}

Statistic unless(bool undefined, double value) { return undefined ? std::nullopt : Statistic(value); }

Statistic sample_variance(const Moments& m) { return unless(m.n == 1, m.m2 / (m.n - 1)); }
Statistic sample_deviation(const Moments& m) { return unless(m.n == 1, std::sqrt(m.m2 / (m.n - 1))); }
Statistic population_variance(const Moments& m) { return m.m2 / m.n; }
Statistic population_deviation(const Moments& m) { return std::sqrt(m.m2 / m.n); }
Statistic skewness_of(const Moments& m) {
  return unless(m.m2 == 0, std::sqrt(m.n) * m.m3 / std::sqrt(m.m2 * m.m2 * m.m2));
}
Statistic kurtosis_of(const Moments& m) { return unless(m.m2 == 0, m.n * m.m4 / (m.m2 * m.m2) - 3); }
Statistic squares_of(const Moments& m) { return m.m2; }

Statistic sample_covariance(const CoMoments& m) { return unless(m.n == 1, m.xy / (m.n - 1)); }
Statistic population_covariance(const CoMoments& m) { return m.xy / m.n; }
Statistic products_of(const CoMoments& m) { return m.xy; }
Statistic slope_of(const CoMoments& m) { return unless(m.xx == 0, m.xy / m.xx); }
Statistic intercept_of(const CoMoments& m) { return unless(m.xx == 0, m.y_avg - m.xy / m.xx * m.x_avg); }
Statistic determination_of(const CoMoments& m) {
  const double correlation = m.xy / std::sqrt(m.xx * m.yy);
  return unless(m.xx == 0, m.yy == 0 ? 1 : correlation * correlation);
}

ExprPtr bind_correlation(CallSite& site) {
  const auto finish = [ansi = site.conf.ansi()](const CoMoments& m) {
    const double divisor = std::sqrt(m.xx * m.yy);
    if (m.n > 1 && divisor == 0 && ansi) {
      fail(ErrorClass::Arithmetic, "DIVIDE_BY_ZERO",
           fmt::format(
               "Division by zero. Use `try_divide` to tolerate divisor being 0 and return NULL instead. {}",
               kAnsiAdvice));
    }
    return unless(m.n == 1 || divisor == 0, m.xy / divisor);
  };
  return bind_sums(site, FromSums<CoMoments>{6, finish}, 2);
}

}  // namespace

void add_statistics(FunctionRegistry& registry) {
  registry.add({"var_samp", "col", "The sample variance.", of_moments(3, sample_variance), {"variance"}});
  registry.add({"var_pop", "col", "The population variance.", of_moments(3, population_variance)});
  registry.add({"stddev_samp",
                "col",
                "The sample standard deviation.",
                of_moments(3, sample_deviation),
                {"stddev", "std"}});
  registry.add(
      {"stddev_pop", "col", "The population standard deviation.", of_moments(3, population_deviation)});
  registry.add({"skewness", "col", "The skewness.", of_moments(4, skewness_of)});
  registry.add({"kurtosis", "col", "The excess kurtosis.", of_moments(5, kurtosis_of)});
  registry.add({"corr", "col1, col2", "Pearson's correlation coefficient.", bind_correlation});
  registry.add({"covar_samp", "col1, col2", "The sample covariance.", of_pairs(4, sample_covariance)});
  registry.add({"covar_pop", "col1, col2", "The population covariance.", of_pairs(4, population_covariance)});
  registry.add({"regr_slope", "y, x", "The slope of the least-squares line.", of_pairs(5, slope_of, 1)});
  registry.add(
      {"regr_intercept", "y, x", "The intercept of the least-squares line.", of_pairs(5, intercept_of, 1)});
  registry.add({"regr_r2", "y, x", "The coefficient of determination.", of_pairs(6, determination_of, 1)});
  registry.add({"regr_sxx", "y, x", "The sum of squared deviations of x.", of_moments(3, squares_of, 2, 1)});
  registry.add({"regr_syy", "y, x", "The sum of squared deviations of y.", of_moments(3, squares_of, 2)});
  registry.add(
      {"regr_sxy", "y, x", "The sum of products of the deviations of x and y.", of_pairs(4, products_of)});
}

}  // namespace firedrill::aggregates
