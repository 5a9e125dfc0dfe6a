#include "record_summary.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "messages.h"

static void print_troubled_events(const struct sonde_recorder_event_summary *const *events)
{
	if (!events[0] || !events[1])
		return;
	for (; *events; events++) {
		const struct sonde_recorder_event_summary *event = *events;

		if (event->lost_samples || event->throttled_ns)
			say("%s: %" PRIu64 " kept, %" PRIu64 " lost, %.0f ms throttled",
			    event->name, event->samples, event->lost_samples,
			    (double)event->throttled_ns / 1e6);
	}
}

static void print_advice(const struct sonde_recorder_summary *summary)
{
	if (summary->overflowed_samples)
		say("warning: samples were lost; use larger rings (-m) or a lower rate (-F, -c)");
	else if (summary->lost_samples * 100 > summary->samples)
		say("warning: samples were lost, to late timer interrupts or to a ring that was "
		    "full "
		    "at the end; use a lower rate (-F, -c)");
	if (summary->throttled_ns)
		say("warning: the kernel throttled sampling, so totals are too low; use a lower "
		    "rate "
		    "(-F, -c, --max-overhead)");
}

static void print_trace(const struct sonde_recorder_summary *summary, const char *path)
{
	bool large = summary->trace_bytes >= 1000000;

	say("wrote %.1f %s of trace to %s, truncated %" PRIu64 " time%s",
	    (double)summary->trace_bytes / (large ? 1e6 : 1e3), large ? "MB" : "kB", path,
	    summary->trace_truncations, summary->trace_truncations == 1 ? "" : "s");
	if (summary->trace_truncations && summary->trace_bytes)
		say("warning: the trace has gaps; use larger areas (-m ,SIZE) or trace less "
		    "(--filter)");
	else if (summary->trace_truncations)
		say("warning: tracing could not start; another program may be using the sink");
	if (summary->overflowed_samples && !summary->samples)
		say("warning: records were lost, so parts may not decode; use larger rings (-m)");
}

void record_print_summary(void *context, const struct sonde_recorder_summary *summary)
{
	bool large = summary->size_bytes >= 1000000;
	const char *path = strcmp(summary->path, "-") != 0 ? summary->path : "standard output";
	char stacks[64] = "";

	(void)context;
	if (summary->has_trace)
		print_trace(summary, path);
	if (summary->has_trace && !summary->samples)
		return;
	/* Rounded down, so that 100% means all. */
	if (summary->unwound_stacks) {
		uint64_t permille = summary->complete_stacks * 1000 / summary->unwound_stacks;

		snprintf(stacks, sizeof(stacks), ", %.1f%% complete stacks", (double)permille / 10);
	}
	say("wrote %" PRIu64 " sample%s to %s (%.1f %s)%s, %" PRIu64 " lost, %.0f ms throttled",
	    summary->samples, summary->samples == 1 ? "" : "s", path,
	    (double)summary->size_bytes / (large ? 1e6 : 1e3), large ? "MB" : "kB", stacks,
	    summary->lost_samples, (double)summary->throttled_ns / 1e6);
	print_troubled_events(summary->events);
	print_advice(summary);
}
