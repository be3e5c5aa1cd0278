#pragma once

#include <exception>
#include <memory>
#include <string>
#include <string_view>

namespace firedrill {

// Where an expression was written: a call in a program, or a stretch of SQL text.
struct Origin {
  std::string call;  // "cast", "__truediv__"
  std::string file;
  int line = 0;

  std::shared_ptr<const std::string> sql;
  std::size_t begin = 0;  // Byte offsets into `sql`.
  std::size_t end = 0;
};
using OriginPtr = std::shared_ptr<const Origin>;

// Spark's "== DataFrame ==" or "== SQL (line 1, position 8) ==" note.
std::string origin_note(const Origin& origin);

// The class that a PySpark program sees.
enum class ErrorClass {
  Analysis,
  Parse,
  Arithmetic,
  NumberFormat,
  DateTime,
  ArrayIndexOutOfBounds,
  IllegalArgument,
  UnsupportedOperation,
  Runtime,        // SparkRuntimeException
  Upgrade,        // SparkUpgradeException
  NoSuchElement,  // SparkNoSuchElementException
  Python,         // A UDF raised; the message is its traceback.
  Spark,          // Any other JVM exception: Py4JJavaError.
  NotSupported,   // Spark would do it; we do not.
};
std::string_view python_class_name(ErrorClass type);

// An error that Spark would raise too. It ends a statement or a task, never the process.
class SparkError : public std::exception {
 public:
  // The condition may be empty, as it is for Spark's legacy errors.
  SparkError(ErrorClass type, std::string condition, std::string message);

  [[nodiscard]] ErrorClass type() const { return detail_->type; }
  [[nodiscard]] const std::string& condition() const { return detail_->condition; }
  [[nodiscard]] const std::string& message() const { return detail_->message; }
  [[nodiscard]] const OriginPtr& origin() const { return detail_->origin; }
  [[nodiscard]] std::string_view sql_state() const;
  // "[CONDITION] message SQLSTATE: 22018", then the origin's note.
  [[nodiscard]] const char* what() const noexcept override { return detail_->text.c_str(); }

  // Keeps the innermost origin: no change if the error already has one.
  void locate(const OriginPtr& origin);

 private:
  struct Detail {
    ErrorClass type;
    std::string condition;
    std::string message;
    OriginPtr origin;
    std::string text;
  };
  void set(Detail detail);

  std::shared_ptr<const Detail> detail_;
};

[[noreturn]] void fail(ErrorClass type, std::string condition, std::string message);
[[noreturn]] void fail_analysis(std::string condition, std::string message);
// "[NOT_SUPPORTED] firedrill does not support <what>."
[[noreturn]] void not_supported(std::string_view what);

}  // namespace firedrill
