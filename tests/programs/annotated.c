/* One function with a loop, calls and, on Arm, a pool of literals. It runs for about a second for
 * each argument, and first takes the last one as its name. */
#include <stdio.h>
#include <sys/prctl.h>

volatile unsigned long sink;

__attribute__((noinline)) void helper(unsigned long value)
{
	sink = value;
}

__attribute__((noinline)) void crunch(long steps)
{
	unsigned long value = sink;

	for (long i = 0; i < steps; i++)
		value = value * value + 0x12345677;
	helper(value);
	if (steps < 0)
		puts("never");
	sink++;
}

int main(int argc, char **argv)
{
	if (argc > 1)
		prctl(PR_SET_NAME, argv[argc - 1]);
	for (int round = 0; round < 1 + 10 * (argc - 1); round++)
		crunch(80L * 1000 * 1000);
	return 0;
}
