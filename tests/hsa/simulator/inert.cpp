// The functions that the runtime imports and that copies do not depend on. Their arguments go unread, so they
// are declared without any.
#define ANSWER(status, name) \
  extern "C" int hsaKmt##name() { return status; }

constexpr int success = 0, not_supported = 11;

ANSWER(success, CloseKFD)
ANSWER(success, GetNodeCacheProperties)
ANSWER(success, ReleaseSystemProperties)
ANSWER(success, RuntimeDisable)
ANSWER(success, SetMemoryPolicy)
ANSWER(success, SetTrapHandler)
ANSWER(success, SetXNACKMode)
ANSWER(not_supported, AllocQueueGWS)
ANSWER(not_supported, GetTileConfig)
ANSWER(not_supported, MapMemoryToGPU)
ANSWER(not_supported, RegisterGraphicsHandleToNodes)
ANSWER(not_supported, RegisterSharedHandle)
ANSWER(not_supported, RegisterSharedHandleToNodes)
ANSWER(not_supported, RuntimeEnable)
ANSWER(not_supported, SVMGetAttr)
ANSWER(not_supported, SVMSetAttr)
ANSWER(not_supported, SetMemoryUserData)
ANSWER(not_supported, SetQueueCUMask)
ANSWER(not_supported, ShareMemory)
ANSWER(not_supported, UpdateQueue)
