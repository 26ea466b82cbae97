/* The version of cltx, and the namespace that carries it. C99 and C++. */
#ifndef CLTX_VERSION_H
#define CLTX_VERSION_H

#define CLTX_VERSION_MAJOR 0
#define CLTX_VERSION_MINOR 2
#define CLTX_VERSION_PATCH 0

/* One number to compare: 200 is 0.2.0. */
#define CLTX_VERSION (CLTX_VERSION_MAJOR * 10000 + CLTX_VERSION_MINOR * 100 + CLTX_VERSION_PATCH)

#ifdef __cplusplus
/* Every symbol's name holds the version, so drivers with different versions share nothing in one process. */
#define CLTX_JOIN_VERSION(major, minor, patch) v##major##_##minor##_##patch
#define CLTX_NAME_VERSION(major, minor, patch) CLTX_JOIN_VERSION(major, minor, patch)
#define CLTX_BEGIN_NAMESPACE \
  namespace cltx {           \
  inline namespace CLTX_NAME_VERSION(CLTX_VERSION_MAJOR, CLTX_VERSION_MINOR, CLTX_VERSION_PATCH) {
#define CLTX_END_NAMESPACE \
  }                        \
  }
#endif

#endif
