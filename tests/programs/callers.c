/* Spends three parts of its time in work() under heavy() and one under light(), in one thread,
 * and then one more part in a second thread called "second". */
#include <pthread.h>
#include <sys/prctl.h>

#define KEEP_APART __attribute__((noinline))

#ifndef STEPS_PER_PART
#define STEPS_PER_PART (40L * 1000 * 1000)
#endif

static volatile unsigned long sink;

static inline __attribute__((always_inline)) void spin(long steps)
{
	unsigned long value = sink;

	for (long i = 0; i < steps; i++)
		value = value * value + 1;
	sink = value;
}

/* It calls nothing, because perf misnames PLT entries and cannot unwind through them. */
static KEEP_APART void work(long parts)
{
	spin(parts * STEPS_PER_PART);
}

static KEEP_APART void heavy(void)
{
	work(3);
	sink++;
}

static KEEP_APART void light(void)
{
	work(1);
	sink--;
}

static void *second(void *name)
{
	prctl(PR_SET_NAME, name);
	work(1);
	return NULL;
}

int main(int argc, char **argv)
{
	char name[] = "second";
	pthread_t thread;

	heavy();
	light();
	return pthread_create(&thread, NULL, second, argc > 1 ? argv[1] : name) ||
	       pthread_join(thread, NULL);
}
