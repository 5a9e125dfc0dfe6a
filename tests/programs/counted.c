/* Code whose counts are known. Tests find a line by the comment at its end. With -DBARE it needs no
 * C library, on x86-64. */
#define APART __attribute__((noinline))

static volatile int sink;
static volatile int rounds = 100;

APART static void often(int value)
{
	sink += value; /* often */
}

APART static void seldom(int value)
{
	sink -= value; /* seldom */
}

APART static void never(int value)
{
	sink *= value; /* never */
}

static void (*volatile choices[])(int) = { often, seldom, never };

static inline __attribute__((always_inline)) void inlined(int value)
{
	sink ^= value; /* inlined */
}

APART static void recurse(int depth)
{
	if (depth)
		recurse(depth - 1); /* recursion */
	sink = depth;
}

/* When optimised, its loop goes back to its first instruction. */
APART static void drain(volatile int *left)
{
	do
		*left = *left - 1; /* drain */
	while (*left);
}

int main(void)
{
	for (int i = 0; i < rounds; i++) {
		choices[i % 10 == 0](i); /* choice */
		if (i % 4 == 0)
			inlined(i); /* first copy */
	}
	inlined(rounds); /* second copy */
	if (rounds < 0)
		sink = 1; /* not reached */
	recurse(rounds / 20);
	sink = 30;
	drain(&sink);
	return 0;
}

#ifdef BARE
__asm__(".text\n .globl _start\n .type _start, @function\n"
	"_start: call main\n mov %eax, %edi\n mov $60, %eax\n syscall\n .size _start, . - _start");
#endif
