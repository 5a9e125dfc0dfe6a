#include "profile/trust.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum {
	MODULES_LISTED = 3,
	GAPS_LISTED = 8,
	FEW_SAMPLES = 100,
};

#define LOSS_REMEDY "record with a larger -m or a lower -F"
#define THROTTLE_REMEDY "record with a lower -F or a larger -c"

static const struct {
	const char *cause, *remedy;
} stack_problems[VERDICT_COUNT] = {
	[VERDICT_UNSURE] = { "end in code without names, and may be cut",
			     "record with 'sonde record -g', which can tell" },
	[VERDICT_CUT_COPY] = { "are deeper than the copy of the stack",
			       "record with --call-graph auto,65528, and build with "
			       "-fno-omit-frame-pointer to go on past it" },
	[VERDICT_CUT_RULES] = { "reach code without unwinding rules",
				"build with -fasynchronous-unwind-tables, or give the recorded "
				"binaries with --symfs" },
	[VERDICT_CUT_DEPTH] = { "have more frames than a sample holds",
				"their innermost frames are right: use --no-children" },
	[VERDICT_CUT_KERNEL_DEPTH] = { "reach the kernel's limit on frames",
				       "record with 'sonde record -g', or raise "
				       "kernel.perf_event_max_stack" },
	[VERDICT_CUT_FRAME_POINTERS] = { "stop in code without frame pointers",
					 "record with 'sonde record -g', which needs none" },
	[VERDICT_CUT_TRACE] = { "have callers that are not known",
				"those ran before the trace began or during a gap, or lie too "
				"deep; self counts are not affected" },
};

PRINTF_LIKE(4)
static void add_line(struct trust *trust, const char *topic, const char *remedy, const char *format,
		     ...)
{
	struct trust_line line = { .topic = topic, .remedy = remedy };
	va_list arguments;
	char text[512];

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	line.text = arena_string(&trust->texts, text, strlen(text));
	if (!line.text || !array_push(&trust->lines, line))
		trust->failed = true;
}

/* Never rounds to none or to all, as either would hide a problem. */
static double percent(uint64_t part, uint64_t whole)
{
	if (!part || part >= whole)
		return part ? 100 : 0;
	return fmin(fmax(100.0 * (double)part / (double)whole, 0.1), 99.9);
}

static void assess_trace(struct trust *trust, const struct profile_trace *trace)
{
	uint64_t gaps = 0;

	for (size_t i = 0; i < trace->gaps.count; i++)
		gaps += trace->gaps.items[i].count;
	add_line(trust, "Trace", NULL, "%" PRIu64 " gap%s%s", gaps, gaps == 1 ? "" : "s",
		 gaps ? ", so totals are too low" : "");
	for (size_t i = 0; i < trace->gaps.count && i < GAPS_LISTED; i++) {
		const struct profile_gaps *some = &trace->gaps.items[i];

		add_line(trust, "", *some->remedy ? some->remedy : NULL, "%" PRIu64 ": %s",
			 some->count, some->cause);
	}
	if (trace->gaps.count > GAPS_LISTED)
		add_line(trust, "", NULL, "'sonde decode' lists the other causes");
	if (trace->unplaced_instructions)
		add_line(trust, "", "trace without Q elements",
			 "%" PRIu64 " more instructions ran along paths that it leaves out",
			 trace->unplaced_instructions);
}

static void assess_samples(struct trust *trust, const struct sonde_profile *profile, uint64_t kept)
{
	uint64_t all = 0, exact = 0, span_ns = 0;
	char filtered[64] = "";

	for (size_t i = 0; i < profile->events.count; i++) {
		all += profile->events.items[i].samples;
		exact += profile->events.items[i].exact ? profile->events.items[i].samples : 0;
	}
	for (size_t i = 0; i < profile->recordings.count; i++)
		span_ns += profile->recordings.items[i].last_time_ns -
			   profile->recordings.items[i].first_time_ns;
	if (kept != all)
		snprintf(filtered, sizeof(filtered), ", of which the filters keep %" PRIu64, kept);
	if (profile->trace.present && exact == all) {
		add_line(trust, "Counted", NULL, "%" PRIu64 " instructions, exactly%s", all,
			 filtered);
		return;
	}
	add_line(trust, "Samples",
		 all < FEW_SAMPLES ? "that is few: record for longer, or with a higher -F" : NULL,
		 "%" PRIu64 " in %.3f s%s", all, (double)span_ns / 1e9, filtered);
}

static void assess_states(struct trust *trust, const struct sonde_profile *profile)
{
	for (size_t i = 0; i < profile->events.count; i++) {
		const uint64_t *weights = profile->events.items[i].state_weights;

		if (weights[STATE_RUNNABLE] || weights[STATE_BLOCKED])
			add_line(trust, "Time", NULL,
				 "%.3f s running, %.3f s runnable, %.3f s blocked",
				 (double)weights[STATE_RUNNING] / 1e9,
				 (double)weights[STATE_RUNNABLE] / 1e9,
				 (double)weights[STATE_BLOCKED] / 1e9);
	}
}

static void assess_recordings(struct trust *trust, const struct sonde_profile *profile)
{
	for (size_t i = 0; i < profile->recordings.count; i++) {
		const struct profile_recording *recording = &profile->recordings.items[i];

		if (!recording->finished)
			add_line(trust, "File", "what came after its last whole record is missing",
				 "%s was cut short", recording->path);
		if (!strcmp(recording->backend, "emulator"))
			add_line(trust, "Backend",
				 "it shows instructions, not their cost on hardware",
				 "%s was recorded under emulation", recording->path);
		else if (strcmp(recording->backend, "kernel") != 0)
			add_line(trust, "Backend", NULL,
				 "%s was recorded by '%s', not by the kernel", recording->path,
				 recording->backend);
	}
}

static const char *stack_remedy(const struct sonde_profile *profile, enum verdict verdict)
{
	bool largest = verdict == VERDICT_CUT_COPY;

	for (size_t i = 0; i < profile->recordings.count; i++)
		largest &= profile->recordings.items[i].largest_stack_copy;
	return largest ? "the copy cannot be larger: build with -fno-omit-frame-pointer to go on "
			 "past it"
		       : stack_problems[verdict].remedy;
}

static void assess_stacks(struct trust *trust, const struct sonde_profile *profile)
{
	uint64_t counts[VERDICT_COUNT] = { 0 }, with_stack = 0;

	for (size_t i = 0; i < profile->events.count; i++) {
		for (int verdict = VERDICT_COMPLETE; verdict < VERDICT_COUNT; verdict++) {
			counts[verdict] += profile->events.items[i].verdicts[verdict];
			with_stack += profile->events.items[i].verdicts[verdict];
		}
	}
	if (!with_stack) {
		add_line(trust, "Stacks", NULL, "none recorded; 'sonde record -g' adds them");
		return;
	}
	add_line(trust, "Stacks", NULL, "%.1f%% complete",
		 percent(counts[VERDICT_COMPLETE], with_stack));
	for (int verdict = VERDICT_UNSURE; verdict < VERDICT_COUNT; verdict++) {
		if (counts[verdict])
			add_line(trust, "", stack_remedy(profile, verdict),
				 "%" PRIu64 " (%.1f%%) %s", counts[verdict],
				 percent(counts[verdict], with_stack),
				 stack_problems[verdict].cause);
	}
}

static void assess_gaps(struct trust *trust, const struct sonde_profile *profile)
{
	uint64_t lost = 0, throttled_ns = 0;
	bool several = profile->events.count > 1;

	for (size_t i = 0; i < profile->recordings.count; i++) {
		lost += profile->recordings.items[i].lost_samples;
		throttled_ns += profile->recordings.items[i].throttled_ns;
	}
	add_line(trust, "Lost", lost ? LOSS_REMEDY : NULL, "%" PRIu64 " samples", lost);
	for (size_t i = 0; several && i < profile->events.count; i++) {
		const struct profile_event *event = &profile->events.items[i];

		if (event->lost_samples)
			add_line(trust, "", NULL, "%" PRIu64 " (%.1f%%) of %s", event->lost_samples,
				 percent(event->lost_samples, event->lost_samples + event->samples),
				 event->name);
	}
	if (!throttled_ns) {
		add_line(trust, "Throttled", NULL, "never");
		return;
	}
	add_line(trust, "Throttled", THROTTLE_REMEDY, "for %.3f ms, so totals are too low",
		 (double)throttled_ns / 1e6);
	for (size_t i = 0; several && i < profile->events.count; i++) {
		const struct profile_event *event = &profile->events.items[i];

		if (event->throttled_ns)
			add_line(trust, "", NULL, "%.3f ms of %s",
				 (double)event->throttled_ns / 1e6, event->name);
	}
}

static const char *naming_remedy(struct image *image)
{
	enum image_kind kind = image ? image_info(image)->kind : IMAGE_OTHER;

	if (kind == IMAGE_OTHER)
		return "no code was recorded at these addresses";
	if (kind == IMAGE_JIT)
		return "have the JIT write a perf map or a jitdump";
	if (image_state(image) == IMAGE_RESTRICTED)
		return "the kernel hides its addresses: record as root, or give --kallsyms";
	if (kind == IMAGE_KERNEL || kind == IMAGE_MODULE)
		return "give the recorded kernel's symbols with --kallsyms or --vmlinux";
	if (image_state(image) == IMAGE_MISSING)
		return "it is not on this machine: give it with --symfs";
	if (image_state(image) == IMAGE_MISMATCH)
		return "the file is now another build: give the recorded one with --symfs";
	return "install its debug symbols, or give an unstripped copy with --symfs";
}

struct unnamed_tally {
	const struct sites *sites;
	uint64_t *of_module, total;
};

static int count_unnamed(void *context, const struct profile_stack *stack)
{
	struct unnamed_tally *tally = context;
	const struct function *function =
		site_function(tally->sites, site_outermost(tally->sites, stack->self));

	if (!function->name) {
		tally->of_module[function->module] += stack->samples;
		tally->total += stack->samples;
	}
	return 0;
}

static void assess_names(struct trust *trust, const struct sonde_profile *profile, uint64_t kept)
{
	const struct sites *sites = &profile->sites;
	uint64_t *unnamed = calloc(sites->modules.count, sizeof(*unnamed));
	struct unnamed_tally tally = { .sites = sites, .of_module = unnamed };

	if (!unnamed || profile_each_stack(profile, count_unnamed, &tally)) {
		trust->failed = true;
		free(unnamed);
		return;
	}
	add_line(trust, "Unresolved", NULL, "%" PRIu64 " sampled addresses (%.1f%%)", tally.total,
		 percent(tally.total, kept));
	for (int listed = 0; listed < MODULES_LISTED; listed++) {
		size_t worst = 0;

		for (size_t i = 1; i < sites->modules.count; i++)
			worst = unnamed[i] > unnamed[worst] ? i : worst;
		if (!unnamed[worst])
			break;
		add_line(trust, "", naming_remedy(sites->modules.items[worst].image),
			 "%" PRIu64 " in %s", unnamed[worst], sites->modules.items[worst].name);
		unnamed[worst] = 0;
	}
	free(unnamed);
}

int trust_assess(struct trust *trust, const struct sonde_profile *profile)
{
	uint64_t kept = 0;

	*trust = (struct trust){ 0 };
	for (size_t i = 0; i < profile->events.count; i++)
		kept += profile->events.items[i].kept_samples;
	assess_samples(trust, profile, kept);
	assess_states(trust, profile);
	assess_recordings(trust, profile);
	if (profile->trace.present)
		assess_trace(trust, &profile->trace);
	assess_stacks(trust, profile);
	assess_gaps(trust, profile);
	assess_names(trust, profile, kept);
	return trust->failed ? -ENOMEM : 0;
}

void trust_free(struct trust *trust)
{
	array_free(&trust->lines);
	arena_free(&trust->texts);
}

void trust_warn(const struct notifier *notifier, uint64_t lost_samples, uint64_t throttled_ns)
{
	if (lost_samples)
		notify(notifier, "%" PRIu64 " samples were lost; " LOSS_REMEDY, lost_samples);
	if (throttled_ns)
		notify(notifier, "sampling was throttled for %.3f ms; " THROTTLE_REMEDY,
		       (double)throttled_ns / 1e6);
}

void trust_warn_of_trace(const struct notifier *notifier, const struct profile_trace *trace)
{
	for (size_t i = 0; i < trace->gaps.count && i < GAPS_LISTED; i++) {
		const struct profile_gaps *some = &trace->gaps.items[i];

		notify(notifier, "%" PRIu64 " gap%s in the trace: %s%s%s", some->count,
		       some->count == 1 ? "" : "s", some->cause, *some->remedy ? "; " : "",
		       some->remedy);
	}
}
