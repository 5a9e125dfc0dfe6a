/* Samples its own CPU time at 500 Hz, and then at 2,000 Hz without stopping:
 * change_period [BACKEND] */
#include <stdio.h>
#include <time.h>

#include <sonde/sampler.h>

#define PHASE_MS 300

static double cpu_time_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void run_phase(struct sonde_sampler *sampler, int frequency_hz)
{
	double start_ms = cpu_time_ms(), weight_ms = 0;
	const struct sonde_sample *sample;
	int samples = 0;

	while (cpu_time_ms() < start_ms + PHASE_MS) {
		for (volatile int work = 0; work < 100000; work++)
			continue;
		/* A sample stands for as much of its event as its period says. */
		for (; sonde_sampler_next(sampler, &sample, NULL) > 0; samples++)
			weight_ms += (double)sample->period / 1e6;
	}
	printf("%4d Hz: %d samples stand for %.1f ms of %.1f ms\n", frequency_hz, samples,
	       weight_ms, cpu_time_ms() - start_ms);
}

int main(int argc, char **argv)
{
	struct sonde_sampler_options options = { .size = sizeof(options),
						 .frequency_hz = 500,
						 .backend = argc > 1 ? argv[1] : NULL };
	struct sonde_sampler *sampler;
	struct sonde_error error;
	int result;

	if (sonde_sampler_new("cpu-clock", &options, &sampler, &error)) {
		fprintf(stderr, "%s\n%s\n", error.message, error.remedy);
		return 1;
	}
	sonde_sampler_start(sampler);
	run_phase(sampler, 500);
	result = sonde_sampler_set_frequency(sampler, 0, 2000);
	if (result)
		fprintf(stderr, "cannot change the frequency: error %d\n", -result);
	else
		run_phase(sampler, 2000);
	sonde_sampler_free(sampler);
	return result != 0;
}
