#include "engine/io/text/schema_scan.hpp"

#include <fmt/format.h>

#include "engine/base/spark_random.hpp"
#include "engine/column/builder.hpp"
#include "engine/io/driver_job.hpp"
#include "engine/io/read_errors.hpp"
#include "engine/values/number_text.hpp"

namespace firedrill {
namespace {

class RecordScan {
 public:
  RecordScan(const FileTable& table, Runtime& runtime, OpenRecords open)
      : table_(table), conf_(runtime.conf), files_(runtime.files), open_(std::move(open)) {
    const std::vector<std::size_t> all(std::from_range, std::views::iota(std::size_t{0}, table.files.size()));
    tasks_ = pack_splits(table, all, conf_, runtime.jobs.default_parallelism());
  }

  [[nodiscard]] int tasks() const { return static_cast<int>(tasks_.size()); }
  [[nodiscard]] std::string name() const { return "Scan " + table_.format; }

  // Until `visit` returns false.
  void run(int task, WorkProfile& profile, const std::function<bool(std::string_view)>& visit) const {
    const ReadFailures failures(table_.options, conf_, ReadFailures::Purpose::Schema);
    bool wants_more = true;
    for (auto split = tasks_[task].begin(); split != tasks_[task].end() && wants_more; ++split) {
      const std::string& path = table_.files[split->file].path;
      const std::optional<FileContent> content = failures.open(*files_, path, profile);
      if (!content) continue;
      failures.attempt(path, [&] {
        const RecordSourcePtr records = open_({table_, *split, *content, conf_, profile});
        std::int64_t count = 0;
        for (std::optional<std::string_view> record; wants_more && (record = records->next()); ++count) {
          wants_more = visit(*record);
        }
        const std::int64_t weight = wants_more ? content->weight : 1;
        const Bytes bytes = records->take_bytes_read() * weight;
        profile.read(bytes, count * weight);
        profile.compute(work::Operation::ParseText, count * weight, bytes);
      });
    }
  }

 private:
  FileTable table_;
  Conf conf_;
  std::shared_ptr<const FileSystem> files_;
  OpenRecords open_;
  std::vector<std::vector<FileSplit>> tasks_;
};

double sampling_ratio(const Options& options) {
  const std::string text = OptionReader(options).text("samplingRatio", "1");
  const std::optional<double> ratio = parse_double(text);
  if (ratio > 0) return *ratio;
  fail(ErrorClass::IllegalArgument, "",
       fmt::format("requirement failed: samplingRatio ({}) should be greater than 0", text));
}

}  // namespace

std::optional<std::string> find_first_record(const FileTable& table, Runtime& runtime,
                                             const OpenRecords& open) {
  const auto scan = std::make_shared<const RecordScan>(table, runtime, open);
  for (int task = 0; task < scan->tasks(); ++task) {
    const auto search = [scan, task](int /*only_task*/, WorkProfile& profile) {
      Column found;
      scan->run(task, profile, [&](std::string_view record) {
        found = scalar(TypeKind::String, record);
        return false;
      });
      return found;
    };
    const Column found = run_driver_job(runtime, scan->name(), 1, search)[0];
    if (found.size() > 0) return std::string(found.text(0));
  }
  return std::nullopt;
}

std::vector<DataType> learn_types(const FileTable& table, Runtime& runtime, const OpenRecords& open,
                                  const std::function<std::unique_ptr<TypeLearner>()>& make_learner) {
  const auto scan = std::make_shared<const RecordScan>(table, runtime, open);
  const auto learn = [scan, make_learner, ratio = sampling_ratio(table.options)](int task,
                                                                                 WorkProfile& profile) {
    const std::unique_ptr<TypeLearner> learner = make_learner();
    XorShiftRandom sampler(1 + task);
    scan->run(task, profile, [&](std::string_view record) {
      if (ratio > 0.99 || sampler.next_double() < ratio) learner->learn(record);
      return true;
    });
    return type_as_answer(learner->type());
  };
  std::vector<DataType> types;
  for (const Column& answer : run_driver_job(runtime, scan->name(), scan->tasks(), learn)) {
    types.push_back(answer.type());
  }
  return types;
}

}  // namespace firedrill
