#pragma once

#include "engine/catalog/catalog.hpp"
#include "engine/session/session.hpp"

// A streaming DataFrame is a plan over a relation that has columns, but no files until a batch gives it some.
namespace firedrill::streaming {

PlanPtr read_files(Session& session, ReadRequest request);
PlanPtr read_table(Session& session, const ast::Path& name, const Options& options);

bool is_streaming(const PlanPtr& plan);
// The one source of a plan. Refuses a plan whose batches would need to know of one another.
FileTablePtr stateless_source(const PlanPtr& plan);
FileTablePtr list_source(Session& session, const FileTable& source);  // Its files now, under its columns.

}  // namespace firedrill::streaming
