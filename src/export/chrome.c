/* A timeline of calls, in the Trace Event Format that Perfetto and chrome://tracing read.
 * Calls are pairs of begin and end events, as a viewer that rounds a start and a duration
 * separately may find that a callee outlasts its caller. */
#include <inttypes.h>

#include "export/format.h"
#include "export/joined_samples.h"

enum {
	NS_PER_US = 1000,
	IDS_PER_RECORDING = 10000000, /* above any pid, so that recordings stay apart */
};

struct chrome {
	const struct export_job *job;
	const struct calls *calls;
	bool timestamps;   /* positions are turned into times by the tracks' anchors */
	uint64_t *origins; /* by recording: its earliest time */
	bool *shown;	   /* by track */
	const char *separator;
};

static int compare_calls(const void *left, const void *right)
{
	const struct timed_call *a = *(const struct timed_call *const *)left;
	const struct timed_call *b = *(const struct timed_call *const *)right;

	return COMPARE(a->track, b->track) ?: COMPARE(a->start, b->start) ?: COMPARE(a->depth, b->depth);
}

/* Timestamps are of use if every thread has some, and time passes between them. */
static void choose_clock(struct chrome *chrome)
{
	const struct calls *calls = chrome->calls;
	bool all_have_one = true, time_passes = false;

	for (size_t i = 0; i < calls->list.count; i++)
		chrome->shown[calls->list.items[i].track] = true;
	for (size_t i = 0; i < calls->tracks.count; i++) {
		all_have_one &= !chrome->shown[i] || calls->tracks.items[i].anchors.count;
		time_passes |= calls->tracks.items[i].anchors.count > 1;
	}
	chrome->timestamps = all_have_one && time_passes;
	for (size_t i = 0; i < calls->gaps.count; i++)
		chrome->shown[calls->gaps.items[i].track] = true;
	memset(chrome->origins, 0xff,
	       chrome->job->profile->recordings.count * sizeof(*chrome->origins));
	for (size_t i = 0; i < calls->tracks.count; i++) {
		const struct call_track *track = &calls->tracks.items[i];
		uint64_t *origin = &chrome->origins[track->recording];

		if (track->anchors.count)
			*origin = MIN(*origin, calls_time_at(track, 0, false));
	}
}

static uint64_t time_at(const struct chrome *chrome, const struct call_track *track,
			uint64_t position, bool is_end)
{
	uint64_t time_ns, origin_ns = chrome->origins[track->recording];

	if (!chrome->timestamps || !track->anchors.count)
		return position;
	time_ns = calls_time_at(track, position, is_end);
	return time_ns - MIN(time_ns, origin_ns);
}

/* An unknown thread has the ID -1, and gets the last of its recording. */
static uint64_t shown_id(const struct call_track *track, uint32_t id)
{
	return (uint64_t)track->recording * IDS_PER_RECORDING + MIN(id, IDS_PER_RECORDING - 1);
}

/* Leaves the object open. */
static void begin_event(struct chrome *chrome, char phase, uint32_t track_index, uint64_t position)
{
	const struct call_track *track = &chrome->calls->tracks.items[track_index];
	uint64_t time_ns = time_at(chrome, track, position, phase == 'E');
	struct output *out = chrome->job->out;

	output_text(out, chrome->separator);
	chrome->separator = ",\n";
	output_text(out, "{\"ph\":\"");
	output_char(out, phase);
	output_text(out, "\",\"pid\":");
	output_decimal(out, shown_id(track, track->pid), 0);
	output_text(out, ",\"tid\":");
	output_decimal(out, shown_id(track, track->tid), 0);
	output_text(out, ",\"ts\":");
	output_decimal(out, time_ns / NS_PER_US, 0);
	output_char(out, '.');
	output_digits(out, time_ns % NS_PER_US, 3);
}

static void write_name(struct chrome *chrome, uint32_t track, const char *kind, const char *name)
{
	begin_event(chrome, 'M', track, 0);
	output_printf(chrome->job->out, ",\"name\":\"%s\",\"args\":{\"%s\":", kind,
		      strcmp(kind, "process_labels") ? "name" : "labels");
	output_json_string(chrome->job->out, name);
	output_text(chrome->job->out, "}}");
}

static void write_tracks(struct chrome *chrome, const char *clock)
{
	for (uint32_t i = 0; i < chrome->calls->tracks.count; i++) {
		const struct call_track *track = &chrome->calls->tracks.items[i];

		if (!chrome->shown[i])
			continue;
		write_name(chrome, i, "thread_name", track->comm);
		if (track->pid == track->tid) {
			write_name(chrome, i, "process_name", track->comm);
			write_name(chrome, i, "process_labels", clock);
		}
	}
	for (size_t i = 0; i < chrome->calls->gaps.count; i++) {
		const struct call_gap *gap = &chrome->calls->gaps.items[i];

		begin_event(chrome, 'i', gap->track, gap->position);
		output_text(chrome->job->out, ",\"s\":\"t\",\"name\":\"gap\",\"args\":{\"cause\":");
		output_json_string(chrome->job->out, gap->cause);
		output_text(chrome->job->out, "}}");
	}
}

static void write_begin(struct chrome *chrome, const struct timed_call *call)
{
	const struct sites *sites = &chrome->job->profile->sites;
	const char *module = site_module(sites, call->site)->name;
	struct output *out = chrome->job->out;

	begin_event(chrome, 'B', call->track, call->start);
	output_text(out, ",\"name\":");
	output_json_string(out, site_function(sites, call->site)->name ?: "[unknown]");
	output_text(out, ",\"cat\":");
	output_json_string(out, module);
	output_char(out, '}');
}

/* The calls that are still open are kept at the front of the list. */
static void write_calls(struct chrome *chrome, const struct timed_call **order, size_t count)
{
	size_t open = 0;

	for (size_t i = 0; i <= count && !chrome->job->out->failure; i++) {
		while (open && (i == count || order[open - 1]->track != order[i]->track ||
				order[open - 1]->end <= order[i]->start)) {
			open--;
			begin_event(chrome, 'E', order[open]->track, order[open]->end);
			output_char(chrome->job->out, '}');
		}
		if (i < count) {
			write_begin(chrome, order[i]);
			order[open++] = order[i];
		}
	}
}

static void tell_limits(const struct export_job *job, const struct calls *calls, const char *unit)
{
	if (calls->calls_left_out)
		notify(&job->notifier,
		       "%" PRIu64 " calls of under %" PRIu64 " %s are left out, to keep to %d; "
		       "--time, --tid and --dsos choose a part",
		       calls->calls_left_out, calls->shortest, unit, CALLS_MAX);
	if (calls->gap_shift)
		notify(&job->notifier, "only one gap in %" PRIu64 " is marked",
		       UINT64_C(1) << calls->gap_shift);
}

static void write_timeline(struct chrome *chrome, const struct timed_call **order, bool traced)
{
	const char *clock = "time by samples", *unit = traced ? "instructions" : "ns";
	const struct calls *calls = chrome->calls;
	const struct export_job *job = chrome->job;

	choose_clock(chrome);
	if (traced) {
		clock = chrome->timestamps ? "time by the trace's timestamps"
					   : "time by instruction count: 1 ns is 1 instruction";
		notify(&job->notifier, "the timeline shows %s", clock);
	}
	tell_limits(job, calls, unit);
	output_printf(job->out,
		      "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"clock\":\"%s\","
		      "\"calls_left_out\":%" PRIu64 ",\"shortest_call\":\"%" PRIu64
		      " %s\"},\"traceEvents\":[",
		      clock, calls->calls_left_out, calls->shortest, unit);
	write_tracks(chrome, clock);
	for (size_t i = 0; i < calls->list.count; i++)
		order[i] = &calls->list.items[i];
	qsort(order, calls->list.count, sizeof(const struct timed_call *), compare_calls);
	write_calls(chrome, order, calls->list.count);
	output_text(job->out, "\n]}\n");
}

int export_chrome(const struct export_job *job)
{
	bool traced = job->profile->events.items[job->event].exact, done;
	struct calls joined = { 0 };
	struct chrome chrome = { .job = job,
				 .calls = traced ? &job->profile->trace.calls : &joined,
				 .separator = "\n" };
	const struct timed_call **order;

	done = traced || !join_samples(&joined, job->profile, job->event);
	order = calloc(chrome.calls->list.count + 1, sizeof(const struct timed_call *));
	chrome.origins = calloc(job->profile->recordings.count, sizeof(*chrome.origins));
	chrome.shown = calloc(chrome.calls->tracks.count + 1, sizeof(*chrome.shown));
	done = done && order && chrome.origins && chrome.shown;
	if (done)
		write_timeline(&chrome, order, traced);
	free(order);
	free(chrome.origins);
	free(chrome.shown);
	calls_free(&joined);
	return done ? 0 : fail_memory(job->error);
}
