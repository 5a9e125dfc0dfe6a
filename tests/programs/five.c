/* Five callers of one function. With an argument, the third does twice its work. */
#define KEEP_APART __attribute__((noinline))

static volatile unsigned long sink;

static KEEP_APART void work(long steps)
{
	unsigned long value = sink;

	while (steps--)
		value = value * value + 1;
	sink = value;
}

#define CALLER(name)                            \
	static KEEP_APART void name(long steps) \
	{                                       \
		work(steps);                    \
		sink += __LINE__;               \
	}

CALLER(first)
CALLER(second)
CALLER(third)
CALLER(fourth)
CALLER(fifth)

int main(int argc, char **argv)
{
	const long steps = 700001;

	(void)argv;
	for (int round = 0; round < 60; round++) {
		first(steps);
		second(steps);
		third(steps * argc);
		fourth(steps);
		fifth(steps);
	}
	return 0;
}
