#include "browse/live.h"

#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include "profile/load.h"
#include "wire/tally.h"

enum {
	/* As in perf top, each step keeps seven eighths. */
	DECAY_KEPT = 7,
	DECAY_WHOLE = 8,
	/* Sites outlive their samples, and are swept when this many have been added. */
	SITES_PER_SWEEP = 1 << 15,
};

struct live {
	const struct sonde_input *input;
	pthread_t thread;
	bool running;
	pthread_mutex_t lock;

	struct sonde_profile *intake;
	struct loader *loader;
	struct samples *stream;
	struct tally tally;
	int result;
	struct sonde_error error;

	uint64_t step, latest_ns;
	uint64_t stepped_ns;
	uint64_t span_ns; /* the time that the samples stand for, which decays with them */
	size_t swept_sites;
};

static uint64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static int take(struct live *live, const struct observation *seen)
{
	live->latest_ns = seen->sample->time_ns;
	if (seen->is_sample)
		return loader_add(live->loader, seen);
	if (!tally_wants(seen->item->record.type))
		return 0;
	return tally_add(&live->tally, seen->event, &seen->item->sideband, seen->sample) ? 0
											 : -ENOMEM;
}

/* A recorder whose pipe is full could never finish. */
static void discard_input(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	char bytes[4096];
	ssize_t got;

	if (fd < 0)
		return;
	fcntl(fd, F_SETFL, 0);
	do
		got = read(fd, bytes, sizeof(bytes));
	while (got > 0 || (got < 0 && errno == EINTR));
	close(fd);
}

static void *follow(void *argument)
{
	struct live *live = argument;
	const struct observation *seen;
	int result;

	live_lock(live);
	result = samples_open_live(live->stream, live->input, live->input->paths[0],
				   &live->intake->sites, &live->lock, &live->error);
	live->stream->with_sideband = true;
	while (!result && (result = samples_next(live->stream, &seen, &live->error)) > 0)
		result = take(live, seen) ? fail_memory(&live->error) : 0;
	live->result = result;
	live_unlock(live);
	if (result)
		discard_input(live->input->paths[0]);
	return NULL;
}

int live_start(const struct sonde_input *input, unsigned int detail, struct live **live,
	       struct sonde_error *error)
{
	struct live *made;
	int result;

	if (input->path_count != 1 || input->time)
		return fail(error, EINVAL, "a live view takes one pipe, and no span of time");
	made = malloc(sizeof(*made));
	if (!made)
		return fail_memory(error);
	*made = (struct live){ .input = input,
			       .lock = PTHREAD_MUTEX_INITIALIZER,
			       .stepped_ns = monotonic_ns() };
	if (!profile_new(detail, !input->no_inline, &made->intake))
		made->loader = loader_new(made->intake, &made->stream);
	result = made->loader ? pthread_create(&made->thread, NULL, follow, made) : ENOMEM;
	made->running = !result;
	if (result) {
		live_free(made);
		return fail_system(error, result, "cannot start a thread");
	}
	*live = made;
	return 0;
}

void live_wait(struct live *live)
{
	if (live->running)
		pthread_join(live->thread, NULL);
	live->running = false;
}

void live_free(struct live *live)
{
	live_wait(live);
	if (live->stream && live->stream->input)
		samples_close(live->stream);
	loader_free(live->loader);
	sonde_profile_free(live->intake);
	tally_free(&live->tally);
	free(live);
}

void live_lock(struct live *live)
{
	pthread_mutex_lock(&live->lock);
}

void live_unlock(struct live *live)
{
	pthread_mutex_unlock(&live->lock);
}

#define copy_array(to, from)                \
	(array_extend(to, (from)->count) && \
	 (!(from)->count ||                 \
	  memcpy((to)->items, (from)->items, (from)->count * sizeof(*(to)->items))))

#define swap_members(a, b, member)                          \
	do {                                                \
		__typeof__((a)->member) kept = (a)->member; \
		(a)->member = (b)->member;                  \
		(b)->member = kept;                         \
	} while (0)

/* Gives the stacks to an empty profile, with the sites themselves or with a copy to look at. */
static bool hand_over(struct live *live, struct sonde_profile *snapshot, bool sweep)
{
	struct sonde_profile *intake = live->intake;

	swap_members(intake, snapshot, contexts);
	swap_members(intake, snapshot, context_index);
	swap_members(intake, snapshot, stacks);
	swap_members(intake, snapshot, frame_count);
	swap_members(intake, snapshot, stack_memory);
	swap_members(intake, snapshot, stack_index);
	swap_members(intake, snapshot, stack_index_capacity);
	loader_forget_contexts(live->loader);
	if (!copy_array(&snapshot->events, &intake->events))
		return false;
	for (size_t i = 0; i < intake->events.count; i++) {
		struct profile_event *event = &intake->events.items[i];

		event->name = strpool_add(sweep ? &snapshot->sites.names : &intake->sites.names,
					  event->name, strlen(event->name));
		event->kept_samples = event->kept_weight = 0;
		if (!event->name)
			return false;
	}
	if (!sweep)
		return copy_array(&snapshot->sites.modules, &intake->sites.modules) &&
		       copy_array(&snapshot->sites.functions, &intake->sites.functions) &&
		       copy_array(&snapshot->sites.list, &intake->sites.list);
	swap_members(intake, snapshot, sites);
	intake->sites.detail = snapshot->sites.detail;
	sites_change_machine(&intake->sites, snapshot->sites.inlines);
	return true;
}

static bool renumber(struct live *live, const struct sites *old, uint32_t *site)
{
	const struct site *known = &old->list.items[*site];
	struct site_range range;

	if (*site == SITE_TRUNCATED)
		return true;
	range = sites_in_image(&live->intake->sites, site_module(old, *site)->image, known->offset,
			       site_function(old, *site)->privilege, live->latest_ns);
	*site = range.first + range.count - 1 - MIN(known->outer_count, range.count - 1);
	return range.count;
}

/* Rounding at random is fair to a function whose samples are spread over many stacks, and lets
 * every stack die out. */
static bool keep_decayed(struct live *live, const struct sonde_profile *snapshot, bool sweep)
{
	ARRAY(uint32_t) sites = { 0 };
	bool done = true;

	for (size_t i = 0; done && i < snapshot->stacks.count; i++) {
		const struct profile_stack *old = snapshot->stacks.items[i];
		struct profile_stack stack = *old;
		int context;

		stack.samples =
			(old->samples * DECAY_KEPT + hash_pair(live->step, i) % DECAY_WHOLE) /
			DECAY_WHOLE;
		if (!stack.samples)
			continue;
		stack.weight -= old->weight / old->samples * (old->samples - stack.samples);
		context = profile_context(live->intake, *stack_context(snapshot, old));
		stack.context = (uint32_t)context;
		done = context >= 0 && array_reserve(&sites, old->depth) &&
		       (!sweep || renumber(live, &snapshot->sites, &stack.self));
		for (uint32_t depth = 0; done && sweep && depth < old->depth; depth++) {
			sites.items[depth] = old->sites[depth];
			done = renumber(live, &snapshot->sites, &sites.items[depth]);
		}
		done = done && profile_add(live->intake, &stack, sweep ? sites.items : old->sites);
	}
	array_free(&sites);
	return done;
}

static bool describe(struct live *live, struct sonde_profile *snapshot)
{
	struct tally_result all = tally_of_all(&live->tally);
	/* The recorder has told of its backend. */
	struct profile_recording recording = { .path = "live",
					       .backend = "kernel",
					       .last_time_ns = live->span_ns,
					       .lost_samples = all.lost_samples,
					       .throttled_ns = all.throttled_ns,
					       .finished = true };

	for (size_t i = 0; i < snapshot->events.count; i++) {
		struct profile_event *event = &snapshot->events.items[i];
		struct tally_result own = tally_of_event(&live->tally, (int)i);

		event->samples = event->kept_samples;
		event->weight = event->kept_weight;
		event->lost_samples = own.lost_samples;
		event->throttled_ns = own.throttled_ns;
	}
	return array_push(&snapshot->recordings, recording);
}

int live_snapshot(struct live *live, bool zero, struct sonde_profile **snapshot,
		  struct sonde_error *error)
{
	/* Without a new snapshot, the last one still needs its strings. */
	bool sweep =
		snapshot && live->intake->sites.list.count > live->swept_sites + SITES_PER_SWEEP;
	uint64_t now_ns = monotonic_ns();
	struct sonde_profile *made;
	bool done;

	if (live->result) {
		if (error)
			*error = live->error;
		return live->result;
	}
	live->step++;
	live->span_ns += now_ns - live->stepped_ns;
	live->stepped_ns = now_ns;
	if (profile_new(live->intake->detail, false, &made))
		return fail_memory(error);
	done = hand_over(live, made, sweep) && describe(live, made) &&
	       (zero || keep_decayed(live, made, sweep));
	if (snapshot)
		*snapshot = made;
	else
		sonde_profile_free(made);
	live->span_ns = zero ? 0 : live->span_ns / DECAY_WHOLE * DECAY_KEPT;
	if (sweep)
		live->swept_sites = live->intake->sites.list.count;
	return done ? 0 : fail_memory(error);
}
