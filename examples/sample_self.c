/* Takes SIGIO at every hundredth of its own page faults, and reads the sample in the handler. */
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include <sonde/overflow.h>

enum {
	PAGES = 10000
};

/* Each thread can have a sampler of its own, and gets the signals of that one alone. */
static _Thread_local struct sonde_sampler *volatile sampler;
static struct sigaction previous;
static volatile sig_atomic_t signals;
static volatile uintptr_t last_address;

static void on_overflow(int signal, siginfo_t *info, void *context)
{
	const struct sonde_sample *sample;

	(void)signal;
	if (sonde_overflow_event(sampler, info, NULL) < 0) {
		sonde_overflow_pass_on(&previous, info, context);
		return;
	}
	signals++;
	while (sonde_sampler_next(sampler, &sample, NULL) > 0)
		last_address = sample->addr;
}

int main(void)
{
	struct sigaction action = { .sa_sigaction = on_overflow,
				    .sa_flags = SA_SIGINFO | SA_RESTART };
	struct sonde_sampler_options options = {
		.size = sizeof(options), .period = 100, .fields = PERF_SAMPLE_ADDR, .signal = SIGIO
	};
	size_t page_bytes = (size_t)getpagesize();
	char *memory = mmap(NULL, PAGES * page_bytes, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct sonde_sampler *made;
	struct sonde_error error;

	if (memory == MAP_FAILED || sigaction(SIGIO, &action, &previous))
		return 1;
	madvise(memory, PAGES * page_bytes, MADV_NOHUGEPAGE);
	if (sonde_sampler_new("page-faults", &options, &made, &error)) {
		fprintf(stderr, "%s\n%s\n", error.message, error.remedy);
		return 1;
	}
	sampler = made;
	sonde_sampler_start(made);
	for (size_t page = 0; page < PAGES; page++)
		memory[page * page_bytes] = 1;
	sampler = NULL;
	sonde_sampler_free(made);

	printf("%d signals, the last at page %zu\n", (int)signals,
	       (last_address - (uintptr_t)memory) / page_bytes);
	return 0;
}
