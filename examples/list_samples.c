/* Prints the samples of a recording in time order: time, thread, event, period and addresses.
 *
 *     list_samples perf.data
 */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>

#include <sonde/recording.h>

static void warn(void *context, const char *message)
{
	(void)context;
	fprintf(stderr, "warning: %s\n", message);
}

static void print_sample(const struct sonde_sample *sample, int event)
{
	printf("%" PRIu64 " %" PRIu32 " %d %" PRIu64 " %" PRIx64, sample->time_ns, sample->tid,
	       event, sample->period, sample->ip);
	for (uint32_t at = 0; at < sample->callchain_count; at++)
		printf(" %" PRIx64, sample->callchain[at]);
	putchar('\n');
}

int main(int argc, char **argv)
{
	const struct sonde_recording_options options = { .size = sizeof(options), .notice = warn };
	const struct sonde_recording_item *item;
	struct sonde_recording *recording;
	struct sonde_error error;
	int result = sonde_recording_open(argc > 1 ? argv[1] : "perf.data", &options, &recording,
					  &error);

	while (result >= 0 && (result = sonde_recording_next(recording, &item, &error)) > 0) {
		if (item->record->type == PERF_RECORD_SAMPLE)
			print_sample(item->sample, item->event);
	}
	sonde_recording_close(recording);
	if (result < 0)
		fprintf(stderr, "%s\n", error.message);
	return result < 0;
}
