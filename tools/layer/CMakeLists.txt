cltx_add_plugin(cltx_layer events.cpp layer.cpp objects.cpp)
set_target_properties(cltx_layer PROPERTIES UNITY_BUILD ON)
