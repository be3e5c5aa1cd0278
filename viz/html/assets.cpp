#include "viz/html/assets.hpp"

namespace firedrill::viz {
namespace {

// clang-format off
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc23-extensions"
#endif
constexpr unsigned char kStyle[] = {
#embed "assets/style/frame.css" suffix(,)
#embed "assets/style/parts.css" suffix(,)
#embed "assets/style/jobs.css" suffix(,)
#embed "assets/style/spark.css" suffix(,)
};

constexpr unsigned char kScript[] = {
#embed "assets/core/dom.js" suffix(,)
#embed "assets/core/format.js" suffix(,)
#embed "assets/core/model.js" suffix(,)
#embed "assets/core/parts.js" suffix(,)
#embed "assets/views/overview.js" suffix(,)
#embed "assets/views/findings.js" suffix(,)
#embed "assets/views/runs.js" suffix(,)
#embed "assets/views/graph.js" suffix(,)
#embed "assets/views/run.js" suffix(,)
#embed "assets/views/task.js" suffix(,)
#embed "assets/views/program.js" suffix(,)
#embed "assets/views/jobs.js" suffix(,)
#embed "assets/views/stage.js" suffix(,)
#embed "assets/views/histogram.js" suffix(,)
#embed "assets/views/lanes.js" suffix(,)
#embed "assets/views/timeline.js" suffix(,)
#embed "assets/views/task_table.js" suffix(,)
#embed "assets/views/executors.js" suffix(,)
#embed "assets/views/plan.js" suffix(,)
#embed "assets/views/clusters.js" suffix(,)
#embed "assets/views/notifications.js" suffix(,)
#embed "assets/views/variants.js" suffix(,)
#embed "assets/main.js" suffix(,)
};
#ifdef __clang__
#pragma clang diagnostic pop
#endif
// clang-format on

}  // namespace

std::string_view page_style() { return {reinterpret_cast<const char*>(kStyle), sizeof kStyle}; }
std::string_view page_script() { return {reinterpret_cast<const char*>(kScript), sizeof kScript}; }

}  // namespace firedrill::viz
