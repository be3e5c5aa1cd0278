#include "engine/expr/steps.hpp"

#include <algorithm>

#include "engine/column/builder.hpp"
#include "engine/expr/display.hpp"
#include "engine/expr/row_set.hpp"

namespace firedrill::evaluation {
namespace {

// A column whose rows come from several others. Rows that none gives are NULL.
class Patchwork {
 public:
  explicit Patchwork(std::int64_t size) : sources_(size, -1) {}

  // The piece has one value for them all, or one for each row of the whole.
  void add_aligned(Column piece, const RowSet& rows) {
    rows.assign(sources_, filled_, piece.size() == 1 ? 0 : 1);
    add(std::move(piece));
  }
  // The piece has one value for each of `rows`.
  void add_dense(Column piece, const Rows& rows) {
    for (RowIndex at = 0; at < std::ssize(rows); ++at) sources_[rows[at]] = filled_ + at;
    add(std::move(piece));
  }

  Column finish(const DataType& type) {
    if (pieces_.empty()) return Column::nulls(type, std::ssize(sources_));
    return take(joined(type), sources_);
  }
  // If every row has a source, and every batch has the same pieces, which `dictionary` keeps.
  Column finish_coded(const DataType& type, Column& dictionary) {
    if (dictionary.size() == 0) dictionary = joined(type);
    const Column codes = generate_column<RowIndex>(TypeKind::Integer, std::ssize(sources_),
                                                   [&](std::int64_t row) { return sources_[row]; });
    return take(dictionary, sources_).with_coding(std::make_shared<Coding>(dictionary, codes));
  }

 private:
  void add(Column piece) {
    filled_ += static_cast<RowIndex>(piece.size());
    pieces_.push_back(std::move(piece));
  }
  Column joined(const DataType& type) {
    for (Column& piece : pieces_) piece = piece.with_type(type);
    return concat(pieces_);
  }

  Rows sources_;
  RowIndex filled_ = 0;
  std::vector<Column> pieces_;
};

class Machine {
 public:
  explicit Machine(const EvalContext& context) : context_(context) {}

  Column run(Step& step, Frame& frame) {
    if (const auto* constant = step.expr->as<Literal>()) {
      if (step.repeated.size() < frame.size) step.repeated = repeat(constant->value, 0, frame.size);
      return step.repeated.slice(0, frame.size);
    }
    if (step.function == nullptr || step.uses > 1) {
      if (const Column* known = frame.find(&step)) return *known;
    }
    if (step.function == nullptr) invariant_broken("a value for " + plan_text(step.expr));
    std::optional<Column> result = run_by_dictionary(step, frame);
    if (!result) result = run_call(step, frame);
    FD_CHECK(result->size() == frame.size);
    if (step.uses > 1) frame.values.emplace(&step, *result);
    return *std::move(result);
  }

 private:
  // Computes each entry of a column's dictionary once, as soon as that is less work than the rows so far.
  std::optional<Column> run_by_dictionary(Step& step, Frame& frame) {
    // A test for NULL is quicker than any look-up.
    if (step.sole_column == nullptr || step.expr->is_call("isnotnull")) return std::nullopt;
    const Column* column = frame.find(step.sole_column);
    if (column == nullptr || column->coding() == nullptr || column->spread() != nullptr) return std::nullopt;
    const Coding& coding = *column->coding();
    DictionaryResults& known = step.by_entry;
    if (&known.dictionary.layout() != &coding.dictionary.layout()) known = {.dictionary = coding.dictionary};
    known.rows_seen += frame.size;
    if (!known.tried && known.rows_seen >= known.dictionary.size()) {
      known.tried = true;
      Frame entries{.size = known.dictionary.size()};
      entries.values.emplace(step.sole_column, known.dictionary.with_coding(nullptr));
      try {
        known.values = run_call(step, entries).with_coding(nullptr);
      } catch (const SparkError&) {
        return std::nullopt;  // It counts only if a row has that entry.
      }
    }
    if (!known.values) return std::nullopt;
    const Column values = take(*known.values, coding.rows());
    if (!values.type().is_bytes()) return values;
    return values.with_coding(std::make_shared<Coding>(*known.values, coding.codes));
  }

  // The values of all rows, if that is the quickest way to `needed` of them and nothing shows.
  std::optional<Column> run_for_all(Step& step, Frame& frame, std::int64_t needed) {
    if (needed == frame.size) return run(step, frame);
    const std::int64_t worth = step.cheap ? 16 : step.harmless ? 2 : 0;
    if (needed * worth <= frame.size) return std::nullopt;
    try {
      return run(step, frame);
    } catch (const SparkError&) {
      step.cheap = step.harmless = false;
      return std::nullopt;
    }
  }

  void run_part(Step& step, Frame& frame, const RowSet& needed, Patchwork& whole) {
    const Rows rows = needed.rows();
    Frame part{.size = std::ssize(rows), .parent = &frame, .parent_rows = rows};
    if (!rows.empty()) whole.add_dense(run(step, part), rows);
  }

  // One value for each row of the frame, of which only `needed` mean anything.
  Column run_where(Step& step, Frame& frame, const RowSet& needed) {
    if (std::optional<Column> values = run_for_all(step, frame, needed.count())) return *std::move(values);
    Patchwork whole(frame.size);
    run_part(step, frame, needed, whole);
    return whole.finish(step.expr->type);
  }

  void run_into(Step& step, Frame& frame, const RowSet& needed, Patchwork& whole) {
    if (const auto* constant = step.expr->as<Literal>()) return whole.add_aligned(constant->value, needed);
    const std::optional<Column> values = run_for_all(step, frame, needed.count());
    values ? whole.add_aligned(*values, needed) : run_part(step, frame, needed, whole);
  }

  Column run_call(Step& step, Frame& frame) {
    const Form form = step.function->form;
    const Column values = form == Form::Eager      ? run_kernel(step, frame)
                          : form == Form::When     ? run_when(step, frame)
                          : form == Form::Coalesce ? run_coalesce(step, frame)
                                                   : run_logic(step, frame, form == Form::Or);
    return values.with_type(step.expr->type);
  }

  // `decisive` is the value of one side that settles the result.
  Column run_logic(Step& step, Frame& frame, bool decisive) {
    const Column left = run(*step.children[0], frame);
    RowSet decided = RowSet::where(left, decisive);
    const Column right = run_where(*step.children[1], frame, ~decided);
    decided |= RowSet::where(right, decisive);
    Column values = (decisive ? decided : ~decided).as_booleans();
    if (!left.may_have_nulls() && !right.may_have_nulls()) return values;
    RowSet valid = RowSet::valid_in(left);
    valid &= RowSet::valid_in(right);
    valid |= decided;
    Column::Layout layout = values.layout();
    layout.validity = valid.as_validity();
    return Column(std::move(layout));
  }

  Column run_when(Step& step, Frame& frame) {
    const DataType& type = step.expr->type;
    Patchwork whole(frame.size);
    RowSet open(frame.size, true);
    bool chooses_a_word = type.is_bytes();
    for (std::size_t at = 0; at < step.children.size(); at += 2) {
      const bool is_else = at + 1 == step.children.size();
      RowSet chosen = open;
      if (!is_else) chosen &= RowSet::where(run_where(*step.children[at], frame, open), true);
      Step& value = *step.children[is_else ? at : at + 1];
      run_into(value, frame, chosen, whole);
      open -= chosen;
      chooses_a_word = chooses_a_word && value.expr->is<Literal>();
      if (!chooses_a_word && open.count() == 0) break;
    }
    if (!chooses_a_word) return whole.finish(type);
    if (step.children.size() % 2 == 0) whole.add_aligned(Column::nulls(type, 1), open);
    return whole.finish_coded(type, step.choices);
  }

  Column run_coalesce(Step& step, Frame& frame) {
    Patchwork whole(frame.size);
    RowSet open(frame.size, true);
    for (Step* child : step.children) {
      const std::int64_t needed = open.count();
      if (needed == 0) break;
      const auto* constant = child->expr->as<Literal>();
      if (constant != nullptr && constant->value.is_valid(0)) {
        run_into(*child, frame, open, whole);
        break;
      }
      Column values = run_where(*child, frame, open);
      if (needed == frame.size && !values.may_have_nulls()) return values;
      RowSet found = RowSet::valid_in(values);
      found &= open;
      whole.add_aligned(std::move(values), found);
      open -= found;
    }
    return whole.finish(step.expr->type);
  }

  // Spark skips the other arguments once one is NULL, so they cannot fail there. A divisor comes first.
  std::vector<Column> run_arguments(Step& step, Frame& frame) {
    const std::string& name = step.expr->as<Call>()->name;
    // The kernel of a set has its constants already.
    if (name == "in" && step.function->variant == "set") return {run(*step.children[0], frame)};
    const bool divides = name == "/" || name == "%" || name == "div" || name == "pmod" ||
                         name == "try_divide" || name == "try_mod";
    const bool skips = step.function->nulls <= Nulls::PropagateOrProduce && name != "concat";
    std::vector<Column> arguments(step.children.size());
    std::vector<const Column*> with_nulls;
    for (std::size_t turn = 0; turn < arguments.size(); ++turn) {
      const std::size_t index = divides ? arguments.size() - 1 - turn : turn;
      Step& child = *step.children[index];
      if (child.expr->is<Lambda>()) continue;
      try {
        arguments[index] = run(child, frame);
      } catch (const SparkError&) {
        if (!skips || with_nulls.empty()) throw;
        RowSet needed(frame.size, true);
        for (const Column* earlier : with_nulls) needed &= RowSet::valid_in(*earlier);
        arguments[index] = run_where(child, frame, needed);
      }
      if (arguments[index].may_have_nulls()) with_nulls.push_back(&arguments[index]);
    }
    return arguments;
  }

  Column run_kernel(Step& step, Frame& frame) {
    const std::vector<Column> arguments = run_arguments(step, frame);
    const auto apply = [&](std::size_t index, std::span<const Column> parameters, const Rows& parents) {
      Step& lambda = *step.children[index];
      if (parents.empty()) return Column::nulls(lambda.expr->type, 0);
      Frame inner{.size = std::ssize(parents), .parent = &frame, .parent_rows = parents};
      for (std::size_t at = 0; at < lambda.parameters.size(); ++at)
        inner.values.emplace(lambda.parameters[at], parameters[at]);
      return run(*lambda.children[0], inner);
    };
    try {
      Column result = step.function->kernel(
          {arguments, frame.size, step.expr->type, context_, step.state, std::cref(apply)});
      const auto source = std::ranges::find_if(arguments, &Column::spread);
      if (step.function->one_to_one && source != arguments.end())
        return result.with_spread(source->layout().spread);
      return result;
    } catch (SparkError& error) {
      error.locate(step.expr->origin);
      throw;
    }
  }

  const EvalContext& context_;
};

}  // namespace

Column run_step(Step& step, Frame& frame, const EvalContext& context) {
  return Machine(context).run(step, frame);
}

}  // namespace firedrill::evaluation
