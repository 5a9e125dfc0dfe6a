/* Usage: mixed_work MODE MS. Work whose shares a sampler can get wrong.
 *
 * threads  three threads spend 1/6, 2/6 and 3/6 of the CPU time in light, medium and heavy
 * calls    short stretches of light between system calls, and as much of heavy without any
 * naps     short stretches of light between sleeps
 * brief    MS processes that each spend a millisecond in light
 * names    half in a thread before it is renamed, and half after
 * plugins  in the function `plugged` of each library that follows MS, one after the other
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define WORKER(name)                                        \
	__attribute__((noipa)) static void name(long steps) \
	{                                                   \
		volatile long sink;                         \
		while (steps--)                             \
			sink = steps;                       \
		(void)sink;                                 \
	}

WORKER(light)
WORKER(medium)
WORKER(heavy)

enum {
	STRETCH = 1000000,
	SHORT_STRETCH = 40000
};

struct job {
	void (*work)(long steps);
	long duration_ms;
};

static long cpu_time_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void *run_job(void *argument)
{
	const struct job *job = argument;

	for (long end_us = cpu_time_us() + job->duration_ms * 1000; cpu_time_us() < end_us;)
		job->work(STRETCH);
	return NULL;
}

static void between_calls(long steps)
{
	for (long done = 0; done < steps; done += SHORT_STRETCH) {
		light(SHORT_STRETCH);
		getppid();
	}
	heavy(steps);
}

static void between_naps(long steps)
{
	light(steps);
	usleep(100);
}

static void run_threads(long duration_ms)
{
	struct job jobs[] = { { light, duration_ms / 6 },
			      { medium, duration_ms / 3 },
			      { heavy, duration_ms / 2 } };
	pthread_t threads[3];

	for (int i = 0; i < 3; i++)
		pthread_create(&threads[i], NULL, run_job, &jobs[i]);
	for (int i = 0; i < 3; i++)
		pthread_join(threads[i], NULL);
}

static void run_brief(long count)
{
	while (count--) {
		if (!fork())
			_exit(run_job(&(struct job){ light, 1 }) != NULL);
		wait(NULL);
	}
}

static void *run_renamed(void *job)
{
	run_job(job);
	prctl(PR_SET_NAME, "renamed) R (");
	return run_job(job);
}

static void run_plugin(const char *path, long duration_ms)
{
	void *library = dlopen(path, RTLD_NOW);

	if (!library)
		exit(1);
	run_job(&(struct job){ (void (*)(long))dlsym(library, "plugged"), duration_ms });
	dlclose(library);
}

int main(int argc, char **argv)
{
	long duration_ms = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
	const char *mode = argc > 1 ? argv[1] : "";
	struct job half = { light, duration_ms / 2 };
	pthread_t thread;

	if (!strcmp(mode, "threads"))
		run_threads(duration_ms);
	else if (!strcmp(mode, "calls"))
		run_job(&(struct job){ between_calls, duration_ms });
	else if (!strcmp(mode, "naps"))
		run_job(&(struct job){ between_naps, duration_ms });
	else if (!strcmp(mode, "brief"))
		run_brief(duration_ms);
	else if (!strcmp(mode, "names") && !pthread_create(&thread, NULL, run_renamed, &half))
		pthread_join(thread, NULL);
	for (int i = 3; !strcmp(mode, "plugins") && i < argc; i++)
		run_plugin(argv[i], duration_ms);
	return 0;
}
