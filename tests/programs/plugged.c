/* A library whose time goes to a function named by -DWORK=NAME. */
#ifndef WORK
#define WORK work
#endif

void plugged(long steps);

static volatile long sink;

__attribute__((noipa)) static void WORK(long steps)
{
	while (steps--)
		sink = steps;
}

void plugged(long steps)
{
	WORK(steps);
}
