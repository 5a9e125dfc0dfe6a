/* Runs an Arm program with a cs_etm event whose source is under manual control, and prints the
 * notices. */
#include <stdio.h>

#include <sonde/coresight.h>

static void print_notice(void *context, const char *message)
{
	fprintf(context, "%s\n", message);
}

int main(int argc, char **argv)
{
	const struct sonde_emulation emulation = { .size = sizeof(emulation), .cpu_count = 1 };
	const struct sonde_ring_params ring = { .size = sizeof(ring), .aux_bytes = 1 << 16 };
	const struct sonde_sampler_options options = { .size = sizeof(options),
						       .ring = &ring,
						       .notice = print_notice,
						       .notice_context = stdout };
	const struct sonde_source_options source = { .size = sizeof(source), .sink = "tmc_etr1" };
	struct sonde_emulated *emulated = NULL;
	struct sonde_error error = { 0 };
	int result;

	if (argc < 2)
		return 2;
	result = sonde_emulated_new(argv + 1, &emulation, "cs_etm//u", &options, &emulated, &error);
	if (!result)
		result = sonde_source_enable(emulated, 0, &source, &error);
	if (!result)
		result = sonde_sampler_start(sonde_emulated_sampler(emulated));
	if (!result)
		result = sonde_emulated_start(emulated, &error);
	if (result)
		fprintf(stderr, "%d: %s\n", result, error.message);
	else
		sonde_emulated_wait(emulated, 1, NULL);
	sonde_emulated_free(emulated);
	return result != 0;
}
