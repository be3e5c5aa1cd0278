#include "engine/host/stacks.hpp"

#include <pthread.h>

#include "engine/base/limits.hpp"

namespace firedrill::host {

void use_deep_stacks() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, limits::kStackBytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

}  // namespace firedrill::host
