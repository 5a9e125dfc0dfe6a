/* The calls of a trace, with the instructions at which each starts and ends. */
#include "profile/cs_etm.h"
#include "trace/follower.h"

struct open_call {
	uint64_t start;
	const struct mapping *mapping;
	uint64_t address;
	bool admitted;
};

struct called_thread {
	uint32_t track; /* plus one */
	ARRAY(struct open_call) open;
};

struct call_collector {
	struct cs_etm *etm;
	struct sonde_profile *profile;
	ARRAY(struct called_thread) threads;
	const char *comm; /* of the latest change */
};

static bool is_admitted(const struct call_collector *collector, const struct call_change *change)
{
	const struct filter *filter = &collector->etm->stream->filter;

	return filter_admits_thread(filter, change->thread.pid, change->thread.tid,
				    collector->comm) &&
	       intervals_admit(&filter->cpus, change->cpu) &&
	       intervals_admit(&filter->times, change->time_ns);
}

static struct call_track *find_track(struct call_collector *collector, struct called_thread *thread,
				     const struct call_change *change)
{
	struct calls *calls = &collector->profile->trace.calls;
	struct call_track track = { .pid = change->thread.pid,
				    .tid = change->thread.tid,
				    .recording = (uint32_t)collector->profile->recordings.count };

	if (!thread->track) {
		if (!array_push(&calls->tracks, track))
			return NULL;
		thread->track = (uint32_t)calls->tracks.count;
	}
	return &calls->tracks.items[thread->track - 1];
}

static int leave(struct call_collector *collector, struct called_thread *thread,
		 const struct call_change *change)
{
	const struct open_call *open = &thread->open.items[--thread->open.count];
	struct calls *calls = &collector->profile->trace.calls;
	const struct filter *filter = &collector->etm->stream->filter;
	struct timed_call call = { .start = open->start,
				   .end = change->instructions,
				   .track = thread->track - 1,
				   .depth = (uint32_t)thread->open.count };
	struct site_range site;

	if (!open->admitted && !is_admitted(collector, change))
		return 0;
	/* Most calls of a long trace are too short to need a name. */
	if (call.end - call.start < calls->shortest && !filter->dsos && !filter->symbols)
		return calls_add(calls, call);
	site = sites_in_image(&collector->profile->sites, open->mapping->image,
			      mapping_offset(open->mapping, open->address),
			      mapping_is_kernel(open->mapping) ? PRIVILEGE_KERNEL : PRIVILEGE_USER,
			      0);
	if (!site.count)
		return -ENOMEM;
	call.site = site_outermost(&collector->profile->sites, site.first);
	return samples_admit_site(collector->etm->stream, call.site) ? calls_add(calls, call) : 0;
}

static int take_change(void *context, const struct call_change *change)
{
	struct call_collector *collector = context;
	struct called_thread *thread;
	struct call_track *track;

	collector->comm = cs_etm_comm(collector->etm, &change->thread);
	if (!collector->comm ||
	    !array_extend(&collector->threads, (size_t)change->thread_number + 1))
		return -ENOMEM;
	thread = &collector->threads.items[change->thread_number];
	track = find_track(collector, thread, change);
	if (!track)
		return -ENOMEM;
	track->comm = collector->comm;
	track->length = change->instructions;
	if (change->kind != CALL_GAP && !(collector->profile->detail & PROFILE_CALLS))
		return 0;
	switch (change->kind) {
	case CALL_ENTERS:
		return array_push(&thread->open,
				  (struct open_call){ change->instructions, change->mapping,
						      change->address,
						      is_admitted(collector, change) })
			       ? 0
			       : -ENOMEM;
	case CALL_LEAVES:
		return thread->open.count ? leave(collector, thread, change) : 0;
	case CALL_CLOCK:
		return calls_add_anchor(
			track, (struct call_anchor){ change->instructions, change->clock_ns });
	default:
		if (!is_admitted(collector, change))
			return 0;
		return calls_add_gap(
			&collector->profile->trace.calls,
			(struct call_gap){ change->instructions, change->gap, thread->track - 1 });
	}
}

int cs_etm_collect_calls(struct cs_etm *etm, struct sonde_profile *profile,
			 struct sonde_error *error)
{
	struct call_collector collector = { .etm = etm, .profile = profile };
	int result = trace_call_changes(etm->capture, take_change, &collector, error);

	for (size_t i = 0; i < collector.threads.count; i++)
		array_free(&collector.threads.items[i].open);
	array_free(&collector.threads);
	return result;
}
