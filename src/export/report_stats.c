#include "export/report_stats.h"

#include <inttypes.h>

#include "perfdata/reader.h"

enum {
	/* Types from here up belong to other tools. */
	TYPES_COUNTED = 128
};

static void print_count(struct output *out, const char *name, uint64_t count, uint64_t total)
{
	output_printf(out, "%16s events: %10" PRIu64, name, count);
	if (total)
		output_printf(out, "  (%4.1f%%)", 100.0 * (double)count / (double)total);
	output_char(out, '\n');
}

static void print_counts(struct output *out, const struct reader *reader, const uint64_t *counts,
			 uint64_t total)
{
	const struct reader_event_totals *events = reader_totals(reader)->events;
	const struct meta *meta = reader_meta(reader);
	uint64_t unknown = total;

	output_text(out, "\nAggregated stats:\n");
	print_count(out, "TOTAL", total, 0);
	for (uint32_t type = 0; type < TYPES_COUNTED; type++) {
		if (counts[type] && sonde_record_type_name(type)) {
			print_count(out, sonde_record_type_name(type), counts[type], total);
			unknown -= counts[type];
		}
	}
	if (unknown)
		print_count(out, "UNKNOWN", unknown, total);
	for (size_t i = 0; i < meta->events.count; i++) {
		if (!events[i].samples && !events[i].lost_samples)
			continue;
		output_escaped(out, meta->events.items[i].name, strlen(meta->events.items[i].name));
		output_text(out, " stats:\n");
		print_count(out, "SAMPLE", events[i].samples, 0);
		if (events[i].lost_samples)
			print_count(out, "LOST_SAMPLES", events[i].lost_samples, 0);
	}
}

static int count_recording(const struct sonde_input *input, const char *path, struct output *out,
			   struct sonde_error *error)
{
	struct reader_options options = { .file_order = true,
					  .notifier = { input->notice, input->context } };
	uint64_t counts[TYPES_COUNTED] = { 0 }, total = 0;
	const struct reader_item *item;
	struct reader *reader;
	int result = reader_open(path, &options, &reader, error);

	if (result)
		return result;
	while ((result = reader_next(reader, &item, error)) > 0) {
		counts[item->record.type < TYPES_COUNTED ? item->record.type : 0] +=
			!item->repeated;
		total += !item->repeated;
	}
	if (!result)
		print_counts(out, reader, counts, total);
	reader_close(reader);
	return result;
}

int report_stats(const struct sonde_input *input, struct output *out, struct sonde_error *error)
{
	int result = 0;

	for (size_t i = 0; i < input->path_count && !result; i++)
		result = count_recording(input, input->paths[i], out, error);
	return result;
}
