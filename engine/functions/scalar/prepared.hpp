#pragma once

#include <any>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "engine/functions/scalar/binding.hpp"

namespace firedrill::scalars {

// What is made of a string argument before it can be used, such as a compiled pattern. A constant is
// prepared once, when the call is bound. Otherwise the task keeps the last one in the call's state.
template <class Value>
class Prepared {
 public:
  Prepared(const CallSite& site, std::size_t index, std::function<Value(Text)> prepare)
      : index_(index), prepare_(std::move(prepare)) {
    const std::optional<Column> text = site.try_constant(index);
    try {
      if (text && text->is_valid(0)) constant_ = prepare_(text->text(0));
    } catch (const SparkError& error) {
      // A bad one fails only if a row reaches it.
      if (error.type() == ErrorClass::NotSupported) throw;
    }
  }

  [[nodiscard]] bool can_fail() const { return !constant_; }

  [[nodiscard]] const Value& at(const Arguments& args, std::int64_t row) const {
    if (constant_) return *constant_;
    using Entry = std::pair<std::string, Value>;
    const Text text = args[index_].text(row);
    const auto* entry = std::any_cast<Entry>(&args.state);
    if (entry == nullptr || entry->first != text) entry = &args.state.emplace<Entry>(text, prepare_(text));
    return entry->second;
  }

 private:
  std::size_t index_;
  std::function<Value(Text)> prepare_;
  std::optional<Value> constant_;
};

}  // namespace firedrill::scalars
