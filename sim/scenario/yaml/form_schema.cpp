#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/base/check.hpp"
#include "sim/scenario/yaml/form.hpp"

namespace firedrill::sim::yaml {
namespace {

using SchemaJson = nlohmann::ordered_json;

constexpr std::string_view kReferencePattern = R"(\$\{)";  // Such as ${vary.rows}, which is filled in later.

// Of the scalar as text. YAML parsers differ on whether 2e6 and 2_000 are numbers or text.
std::string text_pattern(Scalar scalar) {
  const std::string number = "[+-]?[0-9.][0-9_.]*([eE][+-]?[0-9]+)?";
  const std::string size = "[0-9_.]+ *([kKmMgGtTpP]([iI]?[bB])?|[bB])";
  const std::string duration = "0|([0-9_.]+ *([mM][sS]|[mM][iI][nN]|[sSmMhHdD]) *)+";
  const std::string timestamp = "[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}(:[0-9]{2})?)?Z?";
  const std::map<Scalar, std::string> patterns{
      {Scalar::Integer, number},
      {Scalar::Number, number},
      {Scalar::Share, number + "%?"},
      {Scalar::Flag, "true|True|TRUE|false|False|FALSE"},
      {Scalar::Size, "0|" + size},
      {Scalar::Rate, size + "/[sS]|[0-9_.]+ *[kKmMgG][bB][iI][tT]/[sS]"},
      {Scalar::Duration, duration},
      {Scalar::Timestamp, timestamp},
      {Scalar::Moment, duration + "|" + timestamp},
  };
  return fmt::format("^({})$|{}", patterns.at(scalar), kReferencePattern);
}

void describe_types(const Form& form, SchemaJson& schema) {
  const bool is_list = form.items != nullptr;
  const bool is_map = form.values != nullptr || form.has_fixed_keys();
  // Some parsers make a date of 2024-03-11, for which JSON has no type. So these say what is not allowed.
  if (form.scalar == Scalar::Text || form.scalar == Scalar::Timestamp || form.scalar == Scalar::Moment) {
    if (!is_list) schema["not"]["type"].push_back("array");
    if (!is_map) schema["not"]["type"].push_back("object");
    return;
  }
  SchemaJson& types = schema["type"];
  if (is_map) types.push_back("object");
  if (is_list) types.push_back("array");
  if (form.scalar != Scalar::None) {
    if (form.scalar != Scalar::Rate)
      types.push_back(form.scalar == Scalar::Flag      ? "boolean"
                      : form.scalar == Scalar::Integer ? "integer"
                                                       : "number");
    types.push_back("string");
  }
  types.push_back("null");
}

void describe_scalar(const Form& form, SchemaJson& schema) {
  if (!form.choices.empty()) {
    SchemaJson choices = form.choices;
    choices.push_back(nullptr);
    schema["anyOf"] = {{{"enum", choices}}, {{"type", "string"}, {"pattern", kReferencePattern}}};
  }
  if (form.scalar == Scalar::None || form.scalar == Scalar::Text) return;
  schema["pattern"] = text_pattern(form.scalar);
  if (form.scalar == Scalar::Integer || form.scalar == Scalar::Number || form.scalar == Scalar::Flag) return;
  schema["minimum"] = 0;
  schema["maximum"] = form.scalar == Scalar::Share ? 1 : 0;  // Any other number needs a unit.
}

class SchemaWriter {
 public:
  SchemaJson describe(const Form& form) {
    SchemaJson schema = SchemaJson::object();
    if (&form == &kAnything) return schema;
    describe_types(form, schema);
    describe_scalar(form, schema);
    if (form.items != nullptr) schema["items"] = refer_to(*form.items);
    if (form.values != nullptr) schema["additionalProperties"] = refer_to(*form.values);
    if (!form.has_fixed_keys()) return schema;
    for (const Key* key : form.all_keys()) {
      SchemaJson property{{"description", key->about}};
      const SchemaJson value = refer_to(*key->form);
      // Draft 7 ignores whatever stands beside a $ref.
      property.update(value.contains("$ref") ? SchemaJson{{"allOf", SchemaJson::array({value})}} : value);
      schema["properties"][key->name] = std::move(property);
      if (key->role == Key::Role::Required) schema["required"].push_back(key->name);
    }
    schema["additionalProperties"] = false;
    return schema;
  }

  [[nodiscard]] const std::map<std::string, SchemaJson>& definitions() const { return definitions_; }

 private:
  SchemaJson refer_to(const Form& form) {
    if (!form.has_fixed_keys()) return describe(form);
    std::string name(form.what);
    for (const std::string_view article : {"a ", "an ", "the "}) {
      if (name.starts_with(article)) name.erase(0, article.size());
    }
    std::erase(name, '\'');
    std::ranges::replace(name, ' ', '_');
    const auto [named, is_new] = forms_.emplace(name, &form);
    FD_CHECK(named->second == &form);
    if (is_new) definitions_[name] = describe(form);
    return {{"$ref", "#/definitions/" + name}};
  }

  std::map<std::string, const Form*> forms_;
  std::map<std::string, SchemaJson> definitions_;
};

}  // namespace

std::string json_schema(const Form& form, std::string_view title, std::string_view about) {
  SchemaJson schema{
      {"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}, {"description", about}};
  SchemaWriter writer;
  schema.update(writer.describe(form));
  schema["type"] = "object";
  schema["definitions"] = writer.definitions();
  return schema.dump(2) + '\n';
}

}  // namespace firedrill::sim::yaml
