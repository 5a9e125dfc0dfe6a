#include "trace/tally.h"

#include <inttypes.h>
#include <stdio.h>

enum {
	WARNINGS_MAX = 10
};

static int add_problem(struct trace_tally *tally, const struct trace_problem *problem)
{
	for (size_t i = 0; i < tally->problems.count; i++) {
		struct trace_problem *known = &tally->problems.items[i];

		if (known->cause == problem->cause && known->image == problem->image) {
			known->count += problem->count;
			return 0;
		}
	}
	return array_push(&tally->problems, *problem) ? 0 : -ENOMEM;
}

int trace_tally_event(struct trace_tally *tally, const struct walker *walker,
		      const struct trace_event *event)
{
	struct trace_problem problem = { .cause = event->cause,
					 .image = walker->missing ? walker->missing->image : NULL,
					 .count = 1,
					 .address = event->address };

	tally->all.exceptions += event->kind == TRACE_EVENT_EXCEPTION;
	if (event->kind == TRACE_EVENT_UNKNOWN_PATH)
		tally->all.unplaced_instructions += event->value;
	if (event->kind != TRACE_EVENT_GAP)
		return 0;
	tally->all.gaps++;
	return add_problem(tally, &problem);
}

static void add_totals(struct trace_totals *sum, const struct trace_totals *part)
{
	sum->size_bytes += part->size_bytes;
	sum->instructions += part->instructions;
	sum->exceptions += part->exceptions;
	sum->gaps += part->gaps;
	sum->unplaced_instructions += part->unplaced_instructions;
}

int trace_tally_merge(struct trace_tally *tally, const struct trace_tally *part, uint32_t source)
{
	if (!array_extend(&tally->sources, (size_t)source + 1))
		return -ENOMEM;
	add_totals(&tally->all, &part->all);
	add_totals(&tally->sources.items[source], &part->all);
	for (size_t i = 0; i < part->problems.count; i++) {
		if (add_problem(tally, &part->problems.items[i]))
			return -ENOMEM;
	}
	return 0;
}

void trace_tally_free(struct trace_tally *tally)
{
	array_free(&tally->sources);
	array_free(&tally->problems);
	*tally = (struct trace_tally){ 0 };
}

uint64_t trace_batch_instructions(const struct trace_batch *batch)
{
	uint64_t total = 0;

	for (size_t i = 0; i < batch->count; i++)
		total += batch->effects[batch->steps[i]] & TRACE_EFFECT_INSTRUCTIONS;
	return total;
}

static const char *image_remedy(struct image *image)
{
	enum image_kind kind = image_info(image)->kind;

	if (kind == IMAGE_KERNEL)
		return "give the recorded kernel with --vmlinux";
	if (kind == IMAGE_JIT || kind == IMAGE_OTHER)
		return "code that is made at run time is not in the recording";
	if (image_state(image) == IMAGE_MISMATCH)
		return "the file is now another build: give the recorded one with --symfs";
	return "put the recorded file at that path under a folder, and give the folder with "
	       "--symfs";
}

const char *trace_problem_describe(const struct trace_problem *problem, bool in_snapshot,
				   char *text, size_t size_bytes)
{
	static const char *const remedies[WALKER_GAP_CAUSES] = {
		[TRACE_GAP_NO_CODE] = "the recording says of no file that it was mapped there",
		[TRACE_GAP_MISMATCH] = "check that the binaries are those that ran",
		[TRACE_GAP_OVERFLOW] = "trace less, with a filter or without cycle counts",
		[WALKER_GAP_LOST] = "record with a larger AUX area (-m,SIZE) or with a filter",
		[WALKER_GAP_AMBIGUOUS] = "record with timestamps (cs_etm/timestamp/)",
	};

	if (problem->cause != TRACE_GAP_NO_CODE) {
		snprintf(text, size_bytes, "%s", walker_gap_text(problem->cause));
	} else if (problem->image) {
		snprintf(text, size_bytes, "the code of %s is missing",
			 image_info(problem->image)->path);
		return image_remedy(problem->image);
	} else {
		snprintf(text, size_bytes, "no %s holds the code, first at 0x%" PRIx64,
			 in_snapshot ? "memory dump" : "known image", problem->address);
		if (in_snapshot)
			return "add a [dump] section with file and address to the core's INI file";
	}
	if (in_snapshot && problem->cause == WALKER_GAP_LOST)
		return "";
	return remedies[problem->cause] ? remedies[problem->cause] : "";
}

void trace_tally_warn(const struct trace_tally *tally, const struct capture *capture)
{
	for (size_t i = 0; i < MIN(tally->problems.count, (size_t)WARNINGS_MAX); i++) {
		const struct trace_problem *problem = &tally->problems.items[i];
		char text[400];
		const char *remedy = trace_problem_describe(problem, !capture->history.machine,
							    text, sizeof(text));

		notify(&capture->notifier, "%" PRIu64 " gap%s in the trace: %s%s%s", problem->count,
		       problem->count == 1 ? "" : "s", text, *remedy ? "; " : "", remedy);
	}
	if (tally->problems.count > WARNINGS_MAX)
		notify(&capture->notifier,
		       "the trace has %zu more kinds of gap; 'sonde decode' lists them",
		       tally->problems.count - WARNINGS_MAX);
}
