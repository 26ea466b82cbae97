// Hints to the optimiser. None changes what the code means.
#pragma once

#if defined(__GNUC__)
#define CLTX_INLINE __attribute__((always_inline))
#define CLTX_FLATTEN __attribute__((flatten))
#define CLTX_OUTLINE __attribute__((noinline))
#define CLTX_UNROLL _Pragma("GCC unroll 4")
#else
#define CLTX_INLINE
#define CLTX_FLATTEN
#define CLTX_OUTLINE
#define CLTX_UNROLL
#endif

// For a large function that is reached only from CLTX_FLATTEN ones. GCC flattens to any depth, and would
// copy a CLTX_INLINE body into every caller on the way up. Clang flattens one level.
#if defined(__clang__)
#define CLTX_FLATTENED CLTX_INLINE
#else
#define CLTX_FLATTENED
#endif
