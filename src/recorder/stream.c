#include "recorder/stream.h"

#include <sys/mman.h>

#include "recorder/clock.h"
#include "recorder/waits.h"
#include "unwind/unwind.h"
#include "wire/tally.h"

enum {
	FLUSH_INTERVAL_MS = 50
};

struct stream {
	struct stream_options options;
	struct writer *writer;
	struct machine *machine;
	struct unwinder *unwinder; /* NULL unless samples have stacks */
	struct tally tally;
	struct waits waits;
	struct sonde_recorder_summary summary;
	uint64_t latest_ns;
	uint64_t flushed_at_ms;
	bool round_has_records;
	bool unflushed;
	struct buffer encoded;
	struct sample_scratch scratch;
};

static waits_store_fn store_wait;

int stream_open(const struct stream_options *options, struct stream **stream,
		struct sonde_error *error)
{
	const struct attr *first = roster_attr(options->roster, 0);
	struct machine_options machine = { .arch = options->arch,
					   .os_release = options->meta->os_release,
					   .live = true,
					   .virtual_times = meta_is_emulated(options->meta),
					   .monotonic_times = first->flags & ATTR_USE_CLOCKID &&
							      first->clockid == CLOCK_MONOTONIC,
					   .notifier = options->notifier };
	struct writer_options writer = { .pipe = options->output->pipe,
					 .compression_level = options->compression_level };
	struct stream *opened = calloc(1, sizeof(*opened));
	int result;

	if (!opened)
		return fail_memory(error);
	opened->options = *options;
	opened->waits = (struct waits){ .store = store_wait, .context = opened };
	opened->summary.has_trace = options->meta->has_auxtrace;
	for (size_t i = 0; i < options->meta->events.count; i++)
		options->events[i] = (struct sonde_recorder_event_summary){
			.name = options->meta->events.items[i].name
		};
	if (machine_new(&machine, &opened->machine) ||
	    (options->roster->has_stacks && unwinder_new(options->arch, false, &opened->unwinder)))
		result = fail_memory(error);
	else
		result = writer_open(options->output->fd, options->name, options->meta, &writer,
				     &opened->writer, error);
	if (result)
		stream_free(opened);
	else
		*stream = opened;
	return result;
}

void stream_free(struct stream *stream)
{
	if (!stream)
		return;
	if (stream->writer)
		writer_free(stream->writer);
	if (stream->unwinder)
		unwinder_free(stream->unwinder);
	if (stream->machine)
		machine_free(stream->machine);
	waits_free(&stream->waits);
	tally_free(&stream->tally);
	buffer_free(&stream->encoded);
	free(stream);
}

static int unwind(struct stream *stream, struct sonde_sample *sample)
{
	struct task *task = machine_task(stream->machine, sample->pid, sample->tid);
	enum stack_end end;

	if (!task || unwind_sample(stream->unwinder, task->space, sample))
		return -ENOMEM;
	end = callchain_end(sample->callchain, sample->callchain_count);
	stream->summary.unwound_stacks += end != STACK_UNMARKED;
	stream->summary.complete_stacks += end == STACK_COMPLETE;
	return 0;
}

static int write_as_stored(struct stream *stream, const struct attr *stored,
			   struct sonde_sample *sample, struct sonde_error *error)
{
	size_t size_bytes = sample_encoded_bytes(stored, sample);
	uint8_t *bytes;

	if (size_bytes > RECORD_MAX_BYTES) {
		size_t excess = (size_bytes - RECORD_MAX_BYTES) / sizeof(uint64_t) + 1;

		sample->callchain_count -= MIN(excess, sample->callchain_count);
		size_bytes = sample_encoded_bytes(stored, sample);
	}
	stream->encoded.size_bytes = 0;
	bytes = buffer_extend(&stream->encoded, size_bytes);
	if (!bytes)
		return fail_memory(error);
	sample_encode(stored, sample, bytes);
	return writer_add(stream->writer, bytes, size_bytes, error);
}

static size_t first_wait_event(const struct stream *stream)
{
	const struct rig *rig = stream->options.roster->rig;

	return rig->times_waits ? rig->named_count - WAIT_KIND_COUNT : SIZE_MAX;
}

static int count_sample(struct stream *stream, size_t named, const struct sonde_sample *sample)
{
	stream->summary.samples++;
	stream->options.events[named].samples++;
	stream->latest_ns = sample->time_ns;
	tally_note_sample(&stream->tally, (int)named, sample);
	return machine_mark_sample(stream->machine, sample);
}

static int store_wait(void *context, enum wait_kind kind, struct sonde_sample *sample,
		      struct sonde_error *error)
{
	struct stream *stream = context;
	size_t event = first_wait_event(stream) + kind;
	const struct meta_event *stored = &stream->options.meta->events.items[event];

	sample->id = stored->ids.items[0];
	if (count_sample(stream, event, sample))
		return fail_memory(error);
	return write_as_stored(stream, &stored->attr, sample, error);
}

static int add_evidence(struct stream *stream, enum wait_kind kind, struct sonde_sample *sample,
			struct sonde_error *error)
{
	uint64_t place[2];

	if (sample->misc == PERF_RECORD_MISC_USER)
		unwind_keep_place(stream->options.arch, &sample->user_registers, place);
	if (kind == WAIT_BLOCKED && unwind(stream, sample))
		return fail_memory(error);
	return waits_take_evidence(&stream->waits, kind, sample, error);
}

static int add_sample(struct stream *stream, size_t event, const struct sonde_record *record,
		      struct sonde_error *error)
{
	const struct attr *attr = roster_attr(stream->options.roster, event);
	size_t named = roster_named(stream->options.roster, event);
	const struct attr *stored = &stream->options.meta->events.items[named].attr;
	struct sonde_sample sample;

	if (sample_parse(attr, record, false, &stream->scratch, &sample))
		return fail(error, EBADMSG, "a ring holds a malformed sample");
	if (named >= first_wait_event(stream))
		return add_evidence(stream, (enum wait_kind)(named - first_wait_event(stream)),
				    &sample, error);
	/* A stack that is stored whole is unwound too, for the symbols of its callers. */
	if (attr->sample_type & PERF_SAMPLE_STACK_USER && unwind(stream, &sample))
		return fail_memory(error);
	if (count_sample(stream, named, &sample) ||
	    (stream->options.roster->rig->times_waits &&
	     waits_note_running(&stream->waits, &sample, NULL)))
		return fail_memory(error);
	if (stored->sample_type != attr->sample_type)
		return write_as_stored(stream, stored, &sample, error);
	return writer_add(stream->writer, record->bytes, record->size_bytes, error);
}

static int add_trace(struct stream *stream, const struct sonde_record *record,
		     struct sonde_error *error)
{
	struct blob trace = aux_record_trace(record);

	stream->summary.trace_bytes += trace.size_bytes;
	return writer_add_auxtrace(stream->writer, record->bytes, trace, error);
}

/* Only decoding will tell which code ran, so every binary is marked as if it had a sample. */
static int note_for_trace(struct stream *stream, const struct sideband *record)
{
	bool maps = record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2;

	if (record->type == PERF_RECORD_AUX)
		stream->summary.trace_truncations +=
			!!(record->aux.flags & PERF_AUX_FLAG_TRUNCATED);
	if (!maps || !(record->mmap.protection & PROT_EXEC))
		return 0;
	return machine_mark_sample(stream->machine,
				   &(struct sonde_sample){ .misc = record->misc,
							   .pid = record->pid,
							   .tid = record->tid,
							   .ip = record->mmap.start });
}

static bool count_trouble(struct stream *stream, size_t event, const struct sideband *sideband,
			  const struct sonde_sample *trailer)
{
	const struct roster *roster = stream->options.roster;
	int named = (int)roster_named(roster, event);

	return tally_add(&stream->tally, named, sideband, trailer) &&
	       tally_follow_stalls(&stream->tally, named, roster_attr(roster, event), sideband,
				   trailer);
}

int stream_add(struct stream *stream, const struct sonde_record *record, struct sonde_error *error)
{
	size_t event = roster_event(stream->options.roster, record);
	struct sonde_sample trailer;
	struct sideband sideband;

	stream->round_has_records = true;
	if (record->type == PERF_RECORD_SAMPLE)
		return add_sample(stream, event, record, error);
	if (record->type == RECORD_AUXTRACE)
		return add_trace(stream, record, error);
	if (record->type < RECORD_USER_START &&
	    !sideband_parse(roster_attr(stream->options.roster, event), record, false, &sideband,
			    &trailer)) {
		if (sideband.type == PERF_RECORD_THROTTLE ||
		    sideband.type == PERF_RECORD_UNTHROTTLE)
			stream->latest_ns = sideband.time_ns;
		if (stream->options.roster->rig->times_waits) {
			int result = waits_follow(&stream->waits, &sideband, &trailer, error);

			if (result ||
			    (sideband.type == PERF_RECORD_SWITCH && !stream->options.keep_switches))
				return result;
		}
		if (machine_apply(stream->machine, &sideband) ||
		    (stream->summary.has_trace && note_for_trace(stream, &sideband)) ||
		    !count_trouble(stream, event, &sideband, &trailer))
			return fail_memory(error);
	}
	return writer_add(stream->writer, record->bytes, record->size_bytes, error);
}

int stream_add_own(struct stream *stream, uint64_t id, const struct sideband *sideband,
		   struct sonde_error *error)
{
	struct sonde_sample trailer = { .id = id, .pid = sideband->pid, .tid = sideband->tid };
	struct sonde_record record;

	stream->encoded.size_bytes = 0;
	sideband_encode(roster_attr(stream->options.roster, 0), sideband, &trailer,
			&stream->encoded);
	if (stream->encoded.failed)
		return fail_memory(error);
	record = record_at(stream->encoded.bytes, false);
	return stream_add(stream, &record, error);
}

int stream_end_round(struct stream *stream, struct sonde_error *error)
{
	uint64_t time_ms = recorder_now_ms();

	if (stream->round_has_records) {
		int result = writer_end_round(stream->writer, error);

		if (result)
			return result;
		stream->round_has_records = false;
		stream->unflushed = true;
	}
	if (!stream->unflushed || time_ms - stream->flushed_at_ms < FLUSH_INTERVAL_MS)
		return 0;
	stream->unflushed = false;
	stream->flushed_at_ms = time_ms;
	return writer_flush(stream->writer, error);
}

int stream_flush(struct stream *stream, struct sonde_error *error)
{
	stream->flushed_at_ms = 0;
	return stream_end_round(stream, error);
}

uint64_t stream_size_bytes(const struct stream *stream)
{
	return writer_size_bytes(stream->writer);
}

static bool list_build_ids(struct stream *stream)
{
	for (size_t i = 0; i < machine_image_count(stream->machine); i++) {
		const struct image_info *image = image_info(machine_image(stream->machine, i));
		bool kernel = image->kind == IMAGE_KERNEL || image->kind == IMAGE_MODULE;
		struct meta_build_id entry = {
			.path = image->path,
			.id = image->build_id,
			.cpumode = kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
		};

		/* Given the vdso's ID, perf looks for it only in its cache, which we do not fill.
		 */
		if (image->marked && image->build_id.size_bytes && image->kind != IMAGE_VDSO &&
		    !array_push(&stream->options.meta->build_ids, entry))
			return false;
	}
	return true;
}

static void warn_of_stackless_waits(const struct stream *stream)
{
	const char *why = "the waits were too short or the threads may not be read; "
			  "record as root to get them all";

	if (stream->waits.stackless_ns <= stream->waits.blocked_ns / 10)
		return;
	/* A ring that stays full to the end gets no LOST record. */
	if (stream->tally.ring_lost ||
	    tally_of_event(&stream->tally, (int)first_wait_event(stream)).lost_samples)
		why = "records were lost; use larger rings (-m)";
	notify(&stream->options.notifier, "%.0f ms of waiting has no stack, as %s",
	       (double)stream->waits.stackless_ns / 1e6, why);
}

int stream_finish(struct stream *stream, struct sonde_recorder_summary *summary,
		  struct sonde_error *error)
{
	struct meta *meta = stream->options.meta;
	struct buffer symbols = { 0 };
	struct tally_result tally;
	int result;

	waits_finish(&stream->waits, NULL);
	warn_of_stackless_waits(stream);
	/* Reading symbols takes a while, and the samples should survive it. A failure comes back.
	 */
	writer_flush(stream->writer, NULL);
	if (!machine_save_symbols(stream->machine, &symbols) && list_build_ids(stream))
		meta->symbols = (struct blob){ symbols.bytes, symbols.size_bytes };
	else
		notify(&stream->options.notifier, "out of memory: the recording has no symbols");
	result = writer_finish(stream->writer, meta, error);
	meta->symbols = (struct blob){ 0 };
	array_free(&meta->build_ids);
	buffer_free(&symbols);

	tally_end(&stream->tally, stream->latest_ns);
	tally = tally_of_all(&stream->tally);
	*summary = stream->summary;
	summary->size_bytes = writer_size_bytes(stream->writer);
	summary->lost_samples = tally.lost_samples;
	summary->throttled_ns = tally.throttled_ns;
	summary->overflowed_samples = stream->tally.ring_lost;
	for (size_t i = 0; i < meta->events.count; i++) {
		tally = tally_of_event(&stream->tally, (int)i);
		stream->options.events[i].lost_samples = tally.lost_samples;
		stream->options.events[i].throttled_ns = tally.throttled_ns;
	}
	return result;
}
