#pragma once

namespace firedrill::host {

// For `main`. Gives later threads the stack that the deepest allowed plan needs, whatever `ulimit -s` says.
void use_deep_stacks();

}  // namespace firedrill::host
