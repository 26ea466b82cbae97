// Takes back the macros of check_begin.hpp, so that they never reach a user.
#undef CLTX_CHECK
#undef CLTX_CHECK_GROUP
