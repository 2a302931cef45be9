// An assertion states a contract, so it is kept under NDEBUG too.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include_next <assert.h>
#pragma pop_macro("NDEBUG")
