/* Spends its time in a function named by -DHOT, through two inlined calls. Takes milliseconds. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifndef HOT
#define HOT first_build
#endif

static volatile unsigned int sink;

static inline __attribute__((always_inline)) void innermost(unsigned int value)
{
	sink = sink * 31 + value;
}

static inline __attribute__((always_inline)) void middle(unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		innermost(i);
}

static __attribute__((noinline)) void HOT(unsigned int count)
{
	middle(count);
	sink++;
}

int main(int argc, char **argv)
{
	long limit = argc > 1 ? strtol(argv[1], NULL, 10) * (CLOCKS_PER_SEC / 1000) : 0;

	while (clock() < limit)
		HOT(200000 + argc);
	return puts("done") < 0;
}
