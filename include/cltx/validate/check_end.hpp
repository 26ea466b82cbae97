// Takes back the macro of check_begin.hpp, so that it never reaches a user.
#undef CLTX_CHECK
