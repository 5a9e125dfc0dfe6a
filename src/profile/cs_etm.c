#include "profile/cs_etm.h"

#include <stdio.h>

#include "base/options.h"
#include "profile/cpum_sf.h"
#include "trace/handle.h"

/* Returns the event that may be the trace's, or NULL. Its PMU's number is whatever was free. */
static const struct meta_event *find_trace_event(const struct meta *meta)
{
	for (size_t i = 0; i < meta->events.count; i++) {
		const struct meta_event *event = &meta->events.items[i];
		const char *pmu = NULL;

		for (size_t j = 0; j < meta->pmus.count; j++) {
			if (meta->pmus.items[j].type == event->attr.type)
				pmu = meta->pmus.items[j].name;
		}
		if (pmu ? !strcmp(pmu, "cs_etm") : event->attr.type >= PERF_TYPE_MAX)
			return event;
	}
	return NULL;
}

static bool expects(const struct meta *meta)
{
	enum arch arch = arch_from_name(meta->arch);

	return find_trace_event(meta) && (arch == ARCH_ARM64 || arch == ARCH_ARM ||
					  arch == ARCH_UNKNOWN || meta->auxtrace_info.size_bytes);
}

static int add_event(struct samples *stream, const char *name, uint64_t config, uint64_t fields)
{
	struct attr attr = find_trace_event(reader_meta(stream->reader))->attr;
	uint64_t excluded =
		attr.flags & (ATTR_EXCLUDE_USER | ATTR_EXCLUDE_KERNEL | ATTR_EXCLUDE_HV);
	char full_name[32];

	snprintf(full_name, sizeof(full_name), excluded ? "%s:%s%s%s" : "%s", name,
		 excluded & ATTR_EXCLUDE_KERNEL ? "" : "k", excluded & ATTR_EXCLUDE_USER ? "" : "u",
		 excluded & ATTR_EXCLUDE_HV ? "" : "h");
	attr = (struct attr){
		.type = PERF_TYPE_HARDWARE,
		.config = config,
		.flags = excluded,
		.sample_type = (attr.sample_type & (PERF_SAMPLE_TIME | PERF_SAMPLE_CPU)) | fields |
			       PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_PERIOD,
	};
	return samples_add_event(stream, full_name, &attr);
}

static int add_events(struct cs_etm *etm)
{
	struct samples *stream = etm->stream;
	const struct itrace *itrace = &stream->itrace;

	if (itrace->period || !itrace->branches)
		etm->instruction_event =
			add_event(stream, "instructions", PERF_COUNT_HW_INSTRUCTIONS,
				  (itrace->callchain_depth ? PERF_SAMPLE_CALLCHAIN : 0) |
					  (itrace->last_branches ? PERF_SAMPLE_BRANCH_STACK : 0));
	if (itrace->branches)
		etm->branch_event = add_event(stream, "branches", PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
					      PERF_SAMPLE_ADDR);
	return etm->instruction_event < 0 || etm->branch_event < 0 ? -ENOMEM : 0;
}

static void close_decoder(void *state)
{
	struct cs_etm *etm = state;

	cs_etm_free_samples(etm->synthesizer);
	capture_free(etm->capture);
	array_free(&etm->announcements);
	array_free(&etm->payloads);
	table_free(&etm->buffer_of_queue);
	table_free(&etm->hardware_ids);
	table_free(&etm->last_activity);
	free(etm);
}

static int open_decoder(struct samples *stream, void **state, struct sonde_error *error)
{
	struct cs_etm *etm = calloc(1, sizeof(*etm));

	if (!etm)
		return fail_memory(error);
	*state = etm;
	etm->stream = stream;
	etm->capture = capture_new(stream->notifier);
	if (!etm->capture)
		return fail_memory(error);
	etm->capture->history.machine = stream->machine;
	return 0;
}

static int note(void *state, const struct reader_item *item, struct sonde_error *error)
{
	return cs_etm_note(state, item, error);
}

static void set_trust(struct capture *capture, const struct sonde_input *input)
{
	for (size_t i = 0; i < capture->sources.count; i++)
		capture->sources.items[i].config.trust_code = input->trust_code;
}

static int next(void *state, bool at_end, struct observation *made, struct sonde_error *error)
{
	struct cs_etm *etm = state;

	if (at_end && !etm->ready) {
		int result = cs_etm_complete(etm, error);

		etm->ready = true;
		if (result)
			return result;
		set_trust(etm->capture, etm->stream->input);
		if (etm->found && add_events(etm))
			return fail_memory(error);
	}
	if (!etm->found || (!itrace_makes_samples(&etm->stream->itrace) && !etm->stream->with_gaps))
		return 0;
	return cs_etm_next_sample(etm, made, error);
}

static int add_to_profile(void *state, struct sonde_profile *profile, struct sonde_error *error)
{
	struct cs_etm *etm = state;

	return etm->found ? cs_etm_add_to_profile(etm, profile, error) : 0;
}

static void warn(void *state)
{
	const struct cs_etm *etm = state;

	if (etm->synthesizer)
		trace_tally_warn(cs_etm_sample_tally(etm->synthesizer), etm->capture);
}

const struct auxtrace_decoder cs_etm_decoder = {
	.expects = expects,
	.open = open_decoder,
	.close = close_decoder,
	.note = note,
	.next = next,
	.add_to_profile = add_to_profile,
	.warn = warn,
};

const char *cs_etm_comm(struct cs_etm *etm, const struct trace_thread *thread)
{
	char name[16];

	if (thread->comm)
		return thread->comm;
	if (!thread->tid)
		return "swapper";
	snprintf(name, sizeof(name), ":%d", (int32_t)thread->tid);
	return strpool_add(&etm->stream->sites->names, name, strlen(name));
}

int cs_etm_capture(struct samples *stream, struct capture **capture, struct sonde_error *error)
{
	struct cs_etm *etm = stream->auxtrace == &cs_etm_decoder ? stream->auxtrace_state : NULL;
	const struct observation *seen;
	int result = 0;

	stream->without_stacks = true;
	stream->itrace = (struct itrace){ 0 };
	while (etm && (result = samples_next(stream, &seen, error)) > 0)
		;
	if (result)
		return result;
	if (etm && etm->found) {
		*capture = etm->capture;
		return 0;
	}
	result = fail(error, ENODATA, "%s holds no CoreSight trace", stream->path);
	error_remedy(error, "record with -e cs_etm//, or use 'sonde report' for its samples");
	return result;
}

/* The capture takes the machine with it. Samples need none, and get their handle at once. */
static int load_recording(const struct sonde_input *input, const char *buffer,
			  struct capture **capture, struct sonde_trace **trace,
			  struct sonde_error *error)
{
	struct samples stream;
	struct sites sites;
	int result;

	if (sites_init(&sites, 0)) {
		sites_free(&sites);
		return fail_memory(error);
	}
	result = samples_open(&stream, input, input->paths[0], &sites, error);
	if (!result)
		result = stream.auxtrace == &cpum_sf_decoder
				 ? cpum_sf_open_trace(&stream, buffer, trace, error)
				 : cs_etm_capture(&stream, capture, error);
	if (!result && *capture) {
		((struct cs_etm *)stream.auxtrace_state)->capture = NULL;
		stream.machine = NULL;
	}
	samples_close(&stream);
	sites_free(&sites);
	return result;
}

static int load_snapshot(const struct sonde_input *input, const char *buffer,
			 struct capture **capture, struct sonde_error *error)
{
	int result;

	*capture = capture_new((struct notifier){ input->notice, input->context });
	result = *capture ? capture_load_snapshot(*capture, input->paths[0], buffer, error)
			  : fail_memory(error);
	if (result)
		capture_free(*capture);
	return result;
}

int sonde_trace_open(const struct sonde_input *input, const struct sonde_trace_options *options,
		     struct sonde_trace **trace, struct sonde_error *error)
{
	struct sonde_trace_options wanted;
	struct sonde_input copy;
	struct capture *capture = NULL;
	int result = input_copy(&copy, input, error);

	if (!result)
		result = options_copy(&wanted, sizeof(wanted), options, error);
	if (result)
		return result;
	if (copy.path_count != 1)
		return fail(error, EINVAL, "trace is decoded from one input at a time");
	copy.no_itrace = false;
	copy.itrace = copy.time = NULL;
	result = snapshot_is_at(copy.paths[0])
			 ? load_snapshot(&copy, wanted.buffer, &capture, error)
			 : load_recording(&copy, wanted.buffer, &capture, trace, error);
	if (result || !capture)
		return result;
	set_trust(capture, &copy);
	if (trace_handle_new(capture,
			     &(struct trace_jobs){ .threads = copy.jobs,
						   .progress = copy.progress,
						   .context = copy.context },
			     trace))
		return fail_memory(error);
	result = wanted.buffer ? capture_select_buffer(capture, wanted.buffer, error) : 0;
	if (result) {
		sonde_trace_close(*trace);
		*trace = NULL;
	}
	return result;
}
