/* A block reaches the file long after the records of its time, so the reader is made to hand out
 * all blocks first. Their samples then go between the other records. */
#include "profile/cpum_sf.h"

#include "perfdata/aux_samples.h"
#include "profile/trust.h"
#include "trace/cpum_sf_listing.h"

#define UNKNOWN_ID UINT32_MAX

struct cpum_sf {
	struct samples *stream;
	struct sf_trace *blocks;
	int event;
	bool sorted;
	struct reader_item item;
};

static bool expects(const struct meta *meta)
{
	enum arch arch = arch_from_name(meta->arch);

	if (meta->auxtrace_info.size_bytes)
		return aux_samples_announced(meta);
	return aux_samples_event(meta) >= 0 && (arch == ARCH_S390X || arch == ARCH_UNKNOWN);
}

static int open_decoder(struct samples *stream, void **state, struct sonde_error *error)
{
	struct cpum_sf *sf = calloc(1, sizeof(*sf));

	if (!sf)
		return fail_memory(error);
	*state = sf;
	sf->stream = stream;
	sf->event = MAX(aux_samples_event(reader_meta(stream->reader)), 0);
	sf->sorted = reader_put_trace_first(stream->reader);
	sf->item.record.type = PERF_RECORD_SAMPLE;
	sf->item.event = sf->event;
	sf->blocks = sf_trace_new();
	return sf->blocks ? 0 : fail_memory(error);
}

static void close_decoder(void *state)
{
	struct cpum_sf *sf = state;

	sf_trace_free(sf->blocks);
	free(sf);
}

static int note(void *state, const struct reader_item *item, struct sonde_error *error)
{
	struct cpum_sf *sf = state;
	const struct meta *meta = reader_meta(sf->stream->reader);
	struct reader_auxtrace found;
	int result;

	if (item->record.type != RECORD_AUXTRACE || !aux_samples_announced(meta))
		return 0;
	result = reader_auxtrace(sf->stream->reader, &found, error);
	if (result)
		return result;
	sf->blocks->machine_type = sf_machine_type(meta->cpu_id);
	return sf_trace_add(sf->blocks,
			    &(struct sf_payload){ .cpu = found.cpu,
						  .tid = found.tid,
						  .bytes = found.trace.bytes,
						  .size_bytes = found.trace.size_bytes,
						  .fd = found.fd,
						  .file_offset = found.file_offset,
						  .time_ns = found.newest_ns },
			    error);
}

static void make_sample(struct cpum_sf *sf, const struct sf_sample *taken, struct task *task,
			struct observation *made)
{
	const struct attr *attr = &samples_event(sf->stream, (size_t)sf->event)->attr;
	struct sonde_sample *sample = &sf->item.sample;

	sample->fields = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD |
			 (taken->cpu == SF_NO_CPU ? 0 : PERF_SAMPLE_CPU);
	sample->ip = taken->address;
	sample->pid = task->pid == UNKNOWN_ID ? taken->tid : task->pid;
	sample->tid = taken->tid;
	sample->cpu = taken->cpu;
	sample->time_ns = taken->time_ns;
	sample->period = taken->interval_cycles ?: aux_samples_period(attr);
	sample->misc = sf->item.record.misc = taken->mode;
	*made = (struct observation){
		.item = &sf->item, .sample = sample, .event = sf->event, .task = task
	};
}

/* A sample that would come before the mapping of its code was dated too early. */
static bool is_early(const struct sf_sample *taken, const struct task *task, uint64_t record_ns)
{
	return record_ns <= taken->latest_ns && taken->mode == PERF_RECORD_MISC_USER &&
	       !space_find(task->space, taken->address);
}

static int next(void *state, bool at_end, struct observation *made, struct sonde_error *error)
{
	struct cpum_sf *sf = state;
	uint64_t record_ns =
		sf->sorted && !at_end ? reader_peek_time_ns(sf->stream->reader) : UINT64_MAX;
	struct sf_sample taken;
	int result = 0;

	while (record_ns && (result = sf_trace_peek(sf->blocks, &taken, error)) > 0) {
		struct task *task;

		/* At the same time, the record goes first: it may be the mapping. */
		if (taken.time_ns >= record_ns && record_ns != UINT64_MAX)
			return 0;
		/* An entry names only the thread. Its process is known from the other records. */
		task = machine_task(sf->stream->machine, taken.tid ? UNKNOWN_ID : 0, taken.tid);
		if (!task)
			return fail_memory(error);
		if (record_ns == UINT64_MAX || !is_early(&taken, task, record_ns)) {
			make_sample(sf, &taken, task, made);
			return sf_trace_pass(sf->blocks, error) ?: 1;
		}
		sf_trace_postpone(sf->blocks, record_ns);
	}
	return result;
}

static int add_gaps(const struct cpum_sf *sf, struct profile_trace *trace)
{
	const struct reader_totals *totals = reader_totals(sf->stream->reader);
	struct sf_counts counts = totals->aux;

	counts.gaps[SF_DAMAGE_AREA_FULL] = totals->trace_truncations;
	for (enum sf_damage damage = 0; damage < SF_DAMAGE_COUNT; damage++) {
		struct profile_gaps gaps = { counts.gaps[damage], sf_damage_cause(damage),
					     sf_damage_remedy(damage) };

		if (gaps.count && !array_push(&trace->gaps, gaps))
			return -ENOMEM;
	}
	trace->present |= trace->gaps.count != 0;
	return 0;
}

static int add_to_profile(void *state, struct sonde_profile *profile, struct sonde_error *error)
{
	return add_gaps(state, &profile->trace) ? fail_memory(error) : 0;
}

static void warn(void *state)
{
	const struct cpum_sf *sf = state;
	struct profile_trace trace = { 0 };

	add_gaps(sf, &trace);
	trust_warn_of_trace(&sf->stream->notifier, &trace);
	array_free(&trace.gaps);
}

const struct auxtrace_decoder cpum_sf_decoder = {
	.expects = expects,
	.open = open_decoder,
	.close = close_decoder,
	.note = note,
	.next = next,
	.add_to_profile = add_to_profile,
	.warn = warn,
};

int cpum_sf_open_trace(struct samples *stream, const char *buffer, struct sonde_trace **trace,
		       struct sonde_error *error)
{
	struct cpum_sf *sf = stream->auxtrace_state;
	const struct reader_item *item;
	struct capture *empty;
	int result;

	while ((result = reader_next(stream->reader, &item, error)) > 0) {
		result = note(sf, item, error);
		if (result)
			break;
	}
	if (result)
		return result;
	empty = capture_new(stream->notifier);
	if (!empty || trace_handle_new(empty, &(struct trace_jobs){ 0 }, trace))
		return fail_memory(error);
	result = sf_listing_attach(*trace, sf->blocks, buffer,
				   reader_totals(stream->reader)->trace_truncations, error);
	sf->blocks = NULL;
	if (result) {
		sonde_trace_close(*trace);
		*trace = NULL;
	}
	return result;
}
