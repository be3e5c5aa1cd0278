#include "engine/column/arrow_bridge.hpp"

#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/extension_type.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/bitmap_ops.h>

#include "engine/base/error.hpp"
#include "engine/column/builder.hpp"
#include "engine/column/validity.hpp"

namespace firedrill {
namespace {

template <class T>
T arrow_value(arrow::Result<T> result) {
  if (!result.ok()) fail(ErrorClass::Spark, "", result.status().message());
  return std::move(result).MoveValueUnsafe();
}

class LentBuffer final : public arrow::Buffer {
 public:
  LentBuffer(firedrill::Buffer owner, std::int64_t size)
      : arrow::Buffer(reinterpret_cast<const std::uint8_t*>(owner.get()), size), owner_(std::move(owner)) {}

 private:
  firedrill::Buffer owner_;
};

std::shared_ptr<arrow::Buffer> lend(const Buffer& buffer, std::int64_t size) {
  return buffer ? std::make_shared<LentBuffer>(buffer, size) : nullptr;
}

Buffer borrow(const std::shared_ptr<arrow::Buffer>& buffer, std::int64_t skipped_bytes) {
  if (buffer == nullptr || buffer->data() == nullptr) return BufferBuilder().finish();
  return {buffer, reinterpret_cast<const std::byte*>(buffer->data()) + skipped_bytes};
}

arrow::FieldVector arrow_fields(const Schema& schema) {
  arrow::FieldVector fields;
  for (const Field& field : schema) {
    fields.push_back(
        arrow::field(field.name, to_arrow(field.type), field.nullable || field.type.is(TypeKind::Null)));
  }
  return fields;
}

template <class From, class To>
Buffer converted(const From* values, std::int64_t count) {
  BufferBuilder buffer(count * sizeof(To));
  std::copy_n(values, count, buffer.as<To>());
  return buffer.finish();
}

Buffer offsets_of(const arrow::ArrayData& data) {
  if (data.type->id() == arrow::Type::LARGE_LIST || arrow::is_large_binary_like(data.type->id())) {
    return borrow(data.buffers[1], data.offset * 8);
  }
  return converted<std::int32_t, std::int64_t>(data.GetValues<std::int32_t>(1), data.length + 1);
}

// Whether the values can be taken as they are, but for widening offsets.
bool has_our_layout(const arrow::DataType& actual, const DataType& type) {
  if (type.is_bytes()) return arrow::is_base_binary_like(actual.id());
  if (type.is_nested()) return actual.id() != arrow::Type::FIXED_SIZE_LIST;
  if (type.is(TypeKind::Timestamp) || type.is(TypeKind::TimestampNtz)) {
    return actual.id() == arrow::Type::TIMESTAMP &&
           static_cast<const arrow::TimestampType&>(actual).unit() == arrow::TimeUnit::MICRO;
  }
  return actual.Equals(*to_arrow(type));
}

}  // namespace

std::shared_ptr<arrow::DataType> to_arrow(const DataType& type) {
  using enum TypeKind;
  switch (type.kind()) {
    case Null:
      return arrow::null();
    case Boolean:
      return arrow::boolean();
    case Byte:
      return arrow::int8();
    case Short:
      return arrow::int16();
    case Integer:
    case YearMonthInterval:
      return arrow::int32();
    case Long:
      return arrow::int64();
    case Float:
      return arrow::float32();
    case Double:
      return arrow::float64();
    case Decimal:
      return arrow::decimal128(type.precision(), type.scale());
    case String:
      return arrow::large_utf8();
    case Binary:
      return arrow::large_binary();
    case Date:
      return arrow::date32();
    case Timestamp:
      return arrow::timestamp(arrow::TimeUnit::MICRO, "UTC");
    case TimestampNtz:
      return arrow::timestamp(arrow::TimeUnit::MICRO);
    case DayTimeInterval:
      return arrow::duration(arrow::TimeUnit::MICRO);
    case CalendarInterval:
      return arrow::fixed_size_binary(type.fixed_width());
    case Array:
      return arrow::large_list(arrow_fields(type.fields())[0]);
    case Map:
      return arrow::map(to_arrow(type.key()), arrow_fields(type.fields())[1]);
    case Struct:
      return arrow::struct_(arrow_fields(type.fields()));
  }
  std::unreachable();
}

std::shared_ptr<arrow::Schema> to_arrow(const Schema& schema) { return arrow::schema(arrow_fields(schema)); }

std::shared_ptr<arrow::Array> to_arrow(const Column& column) {
  const DataType& type = column.type();
  const std::int64_t size = column.size();
  if (type.is(TypeKind::Null)) return std::make_shared<arrow::NullArray>(size);
  const Column source = type.is_list() ? column.compacted() : column;
  const Column::Layout& layout = source.layout();
  auto data = arrow::ArrayData::Make(to_arrow(type), size, {lend(layout.validity, (size + 7) / 8)});
  for (std::size_t index = 0; index < layout.children.size(); ++index) {
    data->child_data.push_back(to_arrow(source.child(index).with_type(type.fields()[index].type))->data());
  }
  if (type.is(TypeKind::Map)) {
    const auto* offsets = reinterpret_cast<const std::int64_t*>(layout.offsets.get());
    data->buffers.push_back(lend(converted<std::int64_t, std::int32_t>(offsets, size + 1), (size + 1) * 4));
    data->child_data = {arrow::ArrayData::Make(data->type->field(0)->type(), source.child().size(), {nullptr},
                                               data->child_data, 0)};
  } else if (type.is_bytes() || type.is_list()) {
    data->buffers.push_back(lend(layout.offsets, (size + 1) * 8));
    if (type.is_bytes()) data->buffers.push_back(lend(layout.values, source.begin(size)));
  } else if (type.is(TypeKind::Boolean)) {
    // One more bit, which is clear, so that there is a bitmap even if all values are true.
    const Buffer bits = make_validity(
        size + 1, [&](std::int64_t row) { return row < size && source.at<std::uint8_t>(row) != 0; });
    data->buffers.push_back(lend(bits, (size + 7) / 8));
  } else if (!type.is_nested()) {
    data->buffers.push_back(lend(layout.values, size * type.fixed_width()));
  }
  return arrow::MakeArray(data);
}

std::shared_ptr<arrow::RecordBatch> to_arrow(const Schema& schema, const Batch& batch) {
  arrow::ArrayVector arrays;
  for (std::size_t index = 0; index < schema.size(); ++index) {
    arrays.push_back(to_arrow(batch.columns[index].with_type(schema[index].type)));
  }
  return arrow::RecordBatch::Make(to_arrow(schema), batch.rows, std::move(arrays));
}

DataType from_arrow(const arrow::DataType& type) {
  using Id = arrow::Type;
  const auto fields_of = [](const arrow::DataType& parent) {
    Schema fields;
    for (const auto& field : parent.fields())
      fields.push_back({field->name(), from_arrow(*field->type()), field->nullable()});
    return fields;
  };
  if (arrow::is_decimal(type.id())) {
    const auto& decimal = static_cast<const arrow::DecimalType&>(type);
    return DataType::decimal(decimal.precision(), decimal.scale());
  }
  switch (type.id()) {
    case Id::NA:
      return TypeKind::Null;
    case Id::BOOL:
      return TypeKind::Boolean;
    case Id::INT8:
      return TypeKind::Byte;
    case Id::INT16:
    case Id::UINT8:
      return TypeKind::Short;
    case Id::INT32:
    case Id::UINT16:
      return TypeKind::Integer;
    case Id::INT64:
    case Id::UINT32:
      return TypeKind::Long;
    case Id::UINT64:
      return DataType::decimal(20, 0);
    case Id::FLOAT:
      return TypeKind::Float;
    case Id::DOUBLE:
      return TypeKind::Double;
    case Id::STRING:
    case Id::LARGE_STRING:
    case Id::STRING_VIEW:
      return TypeKind::String;
    case Id::BINARY:
    case Id::LARGE_BINARY:
    case Id::BINARY_VIEW:
    case Id::FIXED_SIZE_BINARY:
      return TypeKind::Binary;
    case Id::DATE32:
    case Id::DATE64:
      return TypeKind::Date;
    case Id::DURATION:
      return TypeKind::DayTimeInterval;
    case Id::TIMESTAMP:
      return static_cast<const arrow::TimestampType&>(type).timezone().empty() ? TypeKind::TimestampNtz
                                                                               : TypeKind::Timestamp;
    case Id::DICTIONARY:
      return from_arrow(*static_cast<const arrow::DictionaryType&>(type).value_type());
    case Id::EXTENSION:
      return from_arrow(*static_cast<const arrow::ExtensionType&>(type).storage_type());
    case Id::LIST:
    case Id::LARGE_LIST:
    case Id::FIXED_SIZE_LIST:
      return DataType::array(from_arrow(*type.field(0)->type()), type.field(0)->nullable());
    case Id::MAP: {
      const Schema entry = fields_of(*type.field(0)->type());
      return DataType::map(entry[0].type, entry[1].type, entry[1].nullable);
    }
    case Id::STRUCT:
      return DataType::struct_of(fields_of(type));
    default:
      not_supported("values of Arrow's type " + type.ToString());
  }
}

Column from_arrow(const arrow::Array& array, const DataType& type) {
  const std::int64_t size = array.length();
  if (size == 0 || array.type_id() == arrow::Type::NA || type.is(TypeKind::Null))
    return Column::nulls(type, size);
  if (array.type_id() == arrow::Type::EXTENSION) {
    return from_arrow(*static_cast<const arrow::ExtensionArray&>(array).storage(), type);
  }
  if (!has_our_layout(*array.type(), type)) {
    return from_arrow(
        *arrow_value(arrow::compute::Cast(array, to_arrow(type), arrow::compute::CastOptions::Unsafe())),
        type);
  }
  const arrow::ArrayData& data = *array.data();
  Column::Layout layout{.type = type, .size = size};
  if (array.null_count() > 0) {
    layout.validity = data.offset % 8 == 0
                          ? borrow(data.buffers[0], data.offset / 8)
                          : make_validity(size, [&](std::int64_t row) { return array.IsValid(row); });
  }
  if (type.is_bytes() || type.is_list()) layout.offsets = offsets_of(data);
  if (type.is_nested()) {
    const auto entries = type.is(TypeKind::Map) ? arrow::MakeArray(data.child_data[0]) : nullptr;
    const Column nulls({.size = size, .validity = layout.validity});
    for (int index = 0; index < std::ssize(type.fields()); ++index) {
      const auto child =
          type.is(TypeKind::Array)
              ? arrow::MakeArray(data.child_data[0])
              : static_cast<const arrow::StructArray&>(entries ? *entries : array).field(index);
      const Column values = from_arrow(*child, type.fields()[index].type);
      layout.children.push_back(type.is_list() ? values : values.with_nulls_of(nulls));
    }
  } else if (type.is(TypeKind::Boolean)) {
    const auto& flags = static_cast<const arrow::BooleanArray&>(array);
    layout.values =
        generate_column<bool>(type, size, [&](std::int64_t row) { return flags.Value(row); }).layout().values;
  } else {
    layout.values = type.is_bytes() ? borrow(data.buffers[2], 0)
                                    : borrow(data.buffers[1], data.offset * type.fixed_width());
  }
  return Column(std::move(layout));
}

}  // namespace firedrill
