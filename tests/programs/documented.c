/* Stands in for "./program" in the manual: busy in parse() for so many milliseconds. */
#include <stdlib.h>
#include <time.h>

static volatile long sink;

static __attribute__((noinline)) void parse(void)
{
	for (int i = 0; i < 20000; i++)
		sink += i;
}

int main(int argc, char **argv)
{
	long milliseconds = argc > 1 ? strtol(argv[1], NULL, 10) : 20;

	do
		parse();
	while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000));
	return 0;
}
