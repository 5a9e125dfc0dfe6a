#include <sonde/recording.h>

#include "base/options.h"
#include "perfdata/reader.h"

struct sonde_recording {
	struct reader *reader;
	struct sonde_recording_item item;
	struct sonde_recording_description description;
	struct sonde_recording_event event;
	struct sonde_recording_totals totals;
};

int sonde_recording_open(const char *path, const struct sonde_recording_options *options,
			 struct sonde_recording **recording, struct sonde_error *error)
{
	struct sonde_recording_options ours;
	struct reader_options reader_options;
	struct reader *reader;
	int result = options_copy(&ours, sizeof(ours), options, error);

	*recording = NULL;
	if (result < 0)
		return result;
	reader_options =
		(struct reader_options){ .file_order = ours.file_order,
					 .notifier = { ours.notice, ours.notice_context } };
	result = reader_open(path, &reader_options, &reader, error);
	if (result < 0)
		return result;
	*recording = calloc(1, sizeof(**recording));
	if (!*recording) {
		reader_close(reader);
		return fail_memory(error);
	}
	(*recording)->reader = reader;
	return 0;
}

void sonde_recording_close(struct sonde_recording *recording)
{
	if (recording)
		reader_close(recording->reader);
	free(recording);
}

int sonde_recording_next(struct sonde_recording *recording,
			 const struct sonde_recording_item **item, struct sonde_error *error)
{
	const struct reader_item *next;
	int result = reader_next(recording->reader, &next, error);

	*item = NULL;
	if (result > 0) {
		recording->item =
			(struct sonde_recording_item){ &next->record, &next->sample, next->event };
		*item = &recording->item;
	}
	return result;
}

static const char *format_name(const struct meta *meta)
{
	if (meta->directory)
		return "directory";
	return meta->pipe ? "pipe" : "file";
}

const struct sonde_recording_description *
sonde_recording_describe(struct sonde_recording *recording)
{
	const struct meta *meta = reader_meta(recording->reader);

	recording->description = (struct sonde_recording_description){
		.format = format_name(meta),
		.arch = meta->arch,
		.hostname = meta->hostname,
		.os_release = meta->os_release,
		.cpu_description = meta->cpu_description,
		.recorder_version = meta->writer_version,
		.backend = meta->backend,
		.command_line = meta->command_line.items,
		.command_line_count = meta->command_line.count,
		.event_count = meta->events.count,
		.build_id_count = meta->build_ids.count,
		.cpus_online = meta->cpus_online,
		.big_endian = meta->swap == SWAP_BIG_ENDIAN,
		.compressed = meta->compressed,
		.has_symbols = meta->symbols.size_bytes || meta->symbol_files.count,
	};
	return &recording->description;
}

const struct sonde_recording_totals *sonde_recording_totals(struct sonde_recording *recording)
{
	const struct reader_totals *totals = reader_totals(recording->reader);

	recording->totals = (struct sonde_recording_totals){
		.samples = totals->all.samples,
		.period_sum = totals->all.period_sum,
		.lost_samples = totals->all.lost_samples,
		.throttled_ns = totals->all.throttled_ns,
		.throttle_count = totals->all.throttle_count,
		.orphan_samples = totals->orphan_samples,
		.unknown_records = totals->unknown_records,
		.unknown_features = reader_meta(recording->reader)->unknown_features,
		.first_time_ns = totals->first_time_ns,
		.last_time_ns = totals->last_time_ns,
		.finished = totals->finished,
		.trace_bytes = totals->trace_bytes,
		.trace_truncations = totals->trace_truncations,
		.aux_samples = totals->aux.samples,
		.aux_gaps = sf_gap_count(&totals->aux),
	};
	return &recording->totals;
}

const struct sonde_recording_event *sonde_recording_event(struct sonde_recording *recording,
							  size_t index)
{
	const struct meta *meta = reader_meta(recording->reader);
	const struct reader_event_totals *totals;
	const struct attr *attr;

	if (index >= meta->events.count)
		return NULL;
	attr = &meta->events.items[index].attr;
	totals = &reader_totals(recording->reader)->events[index];
	recording->event = (struct sonde_recording_event){
		.name = meta->events.items[index].name,
		.type = attr->type,
		.config = attr->config,
		.sample_fields = attr->sample_type,
		.frequency_hz = attr->flags & ATTR_FREQ ? attr->sample_period : 0,
		.period = attr->flags & ATTR_FREQ ? 0 : attr->sample_period,
		.samples = totals->samples,
		.period_sum = totals->period_sum,
		.lost_samples = totals->lost_samples,
		.throttled_ns = totals->throttled_ns,
	};
	return &recording->event;
}

const struct sonde_rate_change *sonde_recording_rate_change(const struct sonde_recording *recording,
							    size_t index)
{
	const struct meta *meta = reader_meta(recording->reader);

	return index < meta->rate_changes.count ? &meta->rate_changes.items[index] : NULL;
}

bool sonde_recording_record_count(const struct sonde_recording *recording, size_t *position,
				  uint32_t *type, uint64_t *count)
{
	return reader_record_count(recording->reader, position, type, count);
}
