// Hints to the optimiser. None changes what the code means.
#pragma once

#if defined(__GNUC__)
#define CLTX_INLINE __attribute__((always_inline))
#define CLTX_FLATTEN __attribute__((flatten))
#define CLTX_OUTLINE __attribute__((noinline))
#else
#define CLTX_INLINE
#define CLTX_FLATTEN
#define CLTX_OUTLINE
#endif
