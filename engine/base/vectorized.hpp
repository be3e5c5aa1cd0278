#pragma once

// Compiles a function's loops once for each width of vector, and picks one when the program loads.
// Not for templates, nor for a span's iterators, which Clang then fails to link.
// A sanitizer is not ready at the time of that choice.
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
#define FD_VECTORIZED [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define FD_VECTORIZED
#endif
