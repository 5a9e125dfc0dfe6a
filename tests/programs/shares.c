/* Three functions that run the same loop, 1, 2 and 3 times as long. With a second argument they run
 * at once: in the main thread, in another thread and in a child. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define SPINNER(name, times)                                        \
	static __attribute__((noinline)) void *name(void *steps)    \
	{                                                           \
		for (long left = *(long *)steps * (times); left--;) \
			__asm__ volatile("nop; nop; nop");          \
		return NULL;                                        \
	}

SPINNER(once, 1)
SPINNER(twice, 2)
SPINNER(thrice, 3)

int main(int argc, char **argv)
{
	long steps = strtol(argv[1], NULL, 0);
	pthread_t thread;

	if (argc == 2)
		return once(&steps) || twice(&steps) || thrice(&steps);
	if (!fork())
		return thrice(&steps) != NULL;
	if (pthread_create(&thread, NULL, twice, &steps))
		return 1;
	once(&steps);
	return pthread_join(thread, NULL) || wait(NULL) < 0;
}
