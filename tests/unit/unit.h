/* cmocka, with the headers that it needs before it, and a seeded source of test data. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The library has a fail() of its own. Tests use fail_msg(). */
#undef fail
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), _fail(__FILE__, __LINE__), __builtin_abort())

/* Like assert_true(), but the analyser sees that it does not return on failure. */
#define require(condition) ((condition) ? (void)0 : fail_msg("%s\n", #condition))

#define TEST(name) static void name(__attribute__((unused)) void **state)

static inline uint64_t next_random(uint64_t *seed)
{
	*seed = *seed * 6364136223846793005U + 1442695040888963407U;
	return *seed >> 32 ^ *seed << 32;
}

#endif
