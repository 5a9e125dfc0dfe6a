/* Samples an emulated command through the public API, and prints each sample's time.
 *
 *     sample_emulated follow COMMAND...   doubles the period from a SIGIO handler
 *     sample_emulated ignore COMMAND...   reads nothing until the command has ended
 */
#include <inttypes.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include <sonde/emulation.h>

enum {
	FIRST_PERIOD = 1000
};

static struct sonde_sampler *volatile sampler;
static volatile sig_atomic_t changed;

static void on_overflow(int signal)
{
	(void)signal;
	if (sampler && !changed)
		changed = !sonde_sampler_set_period(sampler, 0, 2 * (uint64_t)FIRST_PERIOD);
}

static void print_samples(void)
{
	const struct sonde_sample *sample;

	while (sonde_sampler_next(sampler, &sample, NULL) > 0)
		printf("%" PRIu64 " %" PRIu64 "\n", sample->time_ns, sample->period);
}

int main(int argc, char **argv)
{
	bool follow = argc > 2 && !strcmp(argv[1], "follow");
	const struct sonde_ring_params ring = { .size = sizeof(ring), .data_bytes = 8192 };
	const struct sonde_sampler_options options = { .size = sizeof(options),
						       .period = FIRST_PERIOD,
						       .ring = &ring,
						       .signal = follow ? SIGIO : 0 };
	struct sonde_sampler_totals totals;
	struct sonde_emulated *emulated;
	struct sonde_error error;
	int status = 0;

	sigaction(SIGIO, &(struct sigaction){ .sa_handler = on_overflow, .sa_flags = SA_RESTART },
		  NULL);
	if (argc < 3 ||
	    sonde_emulated_new(argv + 2, NULL, "instructions", &options, &emulated, &error))
		return 1;
	sampler = sonde_emulated_sampler(emulated);
	if (!sonde_sampler_start(sampler) && !sonde_emulated_start(emulated, &error)) {
		while (!sonde_emulated_wait(emulated, !follow, &status))
			print_samples();
	}
	print_samples();
	if (!sonde_sampler_totals(sampler, 0, &totals))
		fprintf(stderr, "%" PRIu64 " %" PRIu64 "\n", totals.count, totals.lost_samples);
	sampler = NULL;
	sonde_emulated_free(emulated);
	return WEXITSTATUS(status);
}
