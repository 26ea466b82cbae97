cltx_add_plugin(cltx_layer creation.cpp device_traits.cpp events.cpp extensions.cpp layer.cpp memories.cpp
                native_probe.cpp queues.cpp svm.cpp)
set_target_properties(cltx_layer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
