#include "profile/calls.h"

#include <errno.h>

static void drop_shortest(struct calls *calls)
{
	size_t kept = 0;

	calls->shortest += MIN(calls->shortest / 4 + 1, UINT64_MAX - calls->shortest);
	for (size_t i = 0; i < calls->list.count; i++) {
		const struct timed_call *call = &calls->list.items[i];

		if (call->end - call->start >= calls->shortest && calls->shortest < UINT64_MAX)
			calls->list.items[kept++] = *call;
	}
	calls->calls_left_out += calls->list.count - kept;
	calls->list.count = kept;
}

int calls_add(struct calls *calls, struct timed_call call)
{
	if (call.end - call.start < calls->shortest) {
		calls->calls_left_out++;
		return 0;
	}
	if (!array_push(&calls->list, call))
		return -ENOMEM;
	while (calls->list.count > CALLS_MAX)
		drop_shortest(calls);
	return 0;
}

int calls_add_gap(struct calls *calls, struct call_gap gap)
{
	if (calls->gaps_seen++ % (UINT64_C(1) << calls->gap_shift))
		return 0;
	if (!array_push(&calls->gaps, gap))
		return -ENOMEM;
	if (calls->gaps.count > CALL_GAPS_MAX) {
		calls->gaps.count = (calls->gaps.count + 1) / 2;
		for (size_t i = 0; i < calls->gaps.count; i++)
			calls->gaps.items[i] = calls->gaps.items[2 * i];
		calls->gap_shift++;
	}
	return 0;
}

/* The latest anchor always stands, and is replaced while it is too near to the one before. */
static void append_anchor(struct call_track *track, struct call_anchor anchor)
{
	struct call_anchor *anchors = track->anchors.items;
	size_t count = track->anchors.count;

	if (count > 1 && (anchor.position == anchors[count - 2].position ||
			  anchor.position - anchors[count - 2].position < track->anchor_spacing))
		count--;
	anchors[count] = anchor;
	track->anchors.count = count + 1;
}

int calls_add_anchor(struct call_track *track, struct call_anchor anchor)
{
	if (!array_reserve(&track->anchors, track->anchors.count + 1))
		return -ENOMEM;
	append_anchor(track, anchor);
	while (track->anchors.count > CALL_ANCHORS_MAX) {
		size_t count = track->anchors.count;

		track->anchor_spacing = 2 * track->anchor_spacing + 1;
		track->anchors.count = 0;
		for (size_t i = 0; i < count; i++)
			append_anchor(track, track->anchors.items[i]);
	}
	return 0;
}

/* Beyond the anchors, an instruction is taken to last a nanosecond. */
uint64_t calls_time_at(const struct call_track *track, uint64_t position, bool is_end)
{
	const struct call_anchor *anchors = track->anchors.items, *before, *after;
	size_t low = 0, high = track->anchors.count;
	uint64_t span_ns;
	double part_ns;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (anchors[middle].position < position + !is_end)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return anchors->time_ns - MIN(anchors->time_ns, anchors->position - position);
	before = &anchors[low - 1];
	if (low == track->anchors.count)
		return before->time_ns +
		       MIN(position - before->position, UINT64_MAX - before->time_ns);
	after = &anchors[low];
	span_ns = after->time_ns - before->time_ns;
	part_ns = (double)span_ns * (double)(position - before->position) /
		  (double)(after->position - before->position);
	return before->time_ns + (part_ns < (double)span_ns ? (uint64_t)part_ns : span_ns);
}

void calls_free(struct calls *calls)
{
	for (size_t i = 0; i < calls->tracks.count; i++)
		array_free(&calls->tracks.items[i].anchors);
	array_free(&calls->tracks);
	array_free(&calls->list);
	array_free(&calls->gaps);
}
