/* Through the public API: samples an emulated command with cpum_sf, and changes the rate from the
 * handler of the first SIGIO. Prints each sample's time and period, and then how many signals came
 * after the change. Usage: retune_emulated period|frequency FIRST SECOND COMMAND... */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sonde/emulation.h>
#include <sonde/overflow.h>

static struct sonde_sampler *volatile sampler;
static int (*change)(struct sonde_sampler *, size_t, uint64_t);
static uint64_t second_rate;
static volatile sig_atomic_t changed, later_signals;

static void on_overflow(int signal, siginfo_t *info, void *context)
{
	(void)signal, (void)context;
	if (sonde_overflow_event(sampler, info, NULL) != 0)
		return;
	if (changed)
		later_signals++;
	else
		changed = !change(sampler, 0, second_rate);
}

static void print_samples(void)
{
	const struct sonde_sample *sample;
	int result;

	do {
		result = sonde_ring_wait(sonde_sampler_ring(sampler), -1);
		while (sonde_sampler_next(sampler, &sample, NULL) > 0)
			printf("%" PRIu64 " %" PRIu64 "\n", sample->time_ns, sample->period);
	} while (result >= 0 || result == -EINTR);
}

int main(int argc, char **argv)
{
	/* The command waits while the ring is full, so it cannot end before the signal is taken. */
	struct sonde_ring_params ring = { .size = sizeof(ring), .data_bytes = 4096 };
	struct sonde_sampler_options options = { sizeof(options), .ring = &ring, .signal = SIGIO };
	struct sigaction action = { .sa_sigaction = on_overflow,
				    .sa_flags = SA_SIGINFO | SA_RESTART };
	struct sonde_emulated *emulated;
	struct sonde_error error;
	bool by_period;
	int status = 1;

	if (argc < 5)
		return 2;
	by_period = !strcmp(argv[1], "period");
	change = by_period ? sonde_sampler_set_period : sonde_sampler_set_frequency;
	*(by_period ? &options.period : &options.frequency_hz) = strtoull(argv[2], NULL, 0);
	second_rate = strtoull(argv[3], NULL, 0);
	sigaction(SIGIO, &action, NULL);
	if (sonde_emulated_new(argv + 4, NULL, "SF_CYCLES_BASIC", &options, &emulated, &error)) {
		fprintf(stderr, "%s\n", error.message);
		return 1;
	}
	sampler = sonde_emulated_sampler(emulated);
	if (!sonde_sampler_start(sampler) && !sonde_emulated_start(emulated, NULL)) {
		print_samples();
		sonde_emulated_wait(emulated, true, &status);
	}
	sampler = NULL;
	sonde_emulated_free(emulated);
	printf("%d\n", later_signals);
	return status != 0;
}
