#include "engine/host/thread.hpp"

#include <system_error>

#include <malloc.h>

#include "engine/base/limits.hpp"

namespace firedrill::host {
namespace {

int with_stack(std::size_t bytes, const std::function<int(const pthread_attr_t*)>& use) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  const int error = use(&attributes);
  pthread_attr_destroy(&attributes);
  return error;
}

}  // namespace

void set_up_threads() {
  with_stack(limits::kStackBytes, pthread_setattr_default_np);
  mallopt(M_ARENA_MAX, 4);  // NOLINT(concurrency-mt-unsafe): there is no other thread yet.
}

Thread::Thread(std::size_t stack_bytes, std::function<void()> body) : body_(std::move(body)) {
  const auto run = [](void* self) -> void* {
    static_cast<Thread*>(self)->body_();
    return nullptr;
  };
  const int error = with_stack(stack_bytes, [&](const pthread_attr_t* attributes) {
    return pthread_create(&thread_, attributes, run, this);
  });
  if (error == 0) return;
  throw std::system_error(error, std::generic_category(),
                          "firedrill cannot start another thread within this computer's limits of memory and "
                          "processes; run fewer tasks at once");
}

Thread::~Thread() { pthread_join(thread_, nullptr); }

}  // namespace firedrill::host
