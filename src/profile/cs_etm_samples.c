/* Samples made up from trace, as perf's --itrace makes them. A branch is told once the next block
 * shows where it went. */
#include "profile/cs_etm.h"
#include "trace/follower.h"

enum {
	BRANCH_PREDICTED = 1 << 1,
	QUEUE_LENGTH = 4,
};

/* One end of a branch, or a sampled instruction. */
struct place {
	uint64_t address;
	bool kernel;
	struct trace_thread thread;
	uint32_t cpu;
	uint64_t time_ns;
};

struct lane_state {
	uint32_t lane; /* that was seen last */
	bool running;  /* `last` is the instruction that ran last */
	struct place last;
	uint32_t flags; /* how that branched; zero if it did not */
	uint64_t since_sample;
	struct sonde_branch *branches; /* the latest first */
	uint32_t branch_count;
};

struct queued_branch {
	struct place from;
	uint64_t to;
	uint32_t flags;
};

struct synthesizer {
	struct cs_etm *etm;
	const struct itrace *itrace;
	struct follower follower;
	ARRAY(struct lane_state) lanes;

	struct queued_branch queue[QUEUE_LENGTH];
	size_t queued, dequeued;
	const struct followed *step; /* whose instructions are being sampled */
	const struct followed *gap;  /* that is yet to be told */
	uint32_t passed;	     /* instructions of the step */
	uint64_t passed_address;

	struct reader_item item;
	struct task task;
	ARRAY(uint64_t) chain;
};

void cs_etm_free_samples(struct synthesizer *synthesizer)
{
	if (!synthesizer)
		return;
	for (size_t i = 0; i < synthesizer->lanes.count; i++)
		free(synthesizer->lanes.items[i].branches);
	array_free(&synthesizer->lanes);
	array_free(&synthesizer->chain);
	follower_free(&synthesizer->follower);
	free(synthesizer);
}

const struct trace_tally *cs_etm_sample_tally(const struct synthesizer *synthesizer)
{
	return &synthesizer->follower.tally;
}

static struct place place_of(const struct followed *followed, uint64_t address)
{
	const struct walker *walker = followed->walker;

	return (struct place){ .address = address,
			       .kernel = !followed->event &&
					 mapping_is_kernel(followed->block->cookie),
			       .thread = walker->thread,
			       .cpu = walker->source->cpu,
			       .time_ns = walker_sample_time(walker) };
}

static void queue_branch(struct synthesizer *synthesizer, struct place from, uint64_t to,
			 uint32_t flags)
{
	const struct itrace *itrace = synthesizer->itrace;
	uint32_t wanted = (itrace->calls ? BRANCH_IS_CALL : 0) |
			  (itrace->returns ? BRANCH_IS_RETURN : 0) | BRANCH_TRACE_BEGINS |
			  BRANCH_TRACE_ENDS;

	if (itrace->branches && ((!itrace->calls && !itrace->returns) || (flags & wanted)))
		synthesizer->queue[synthesizer->queued++] =
			(struct queued_branch){ from, to, flags };
}

static void end_run(struct synthesizer *synthesizer, struct lane_state *lane)
{
	if (lane->running)
		queue_branch(synthesizer, lane->last, 0,
			     lane->flags | BRANCH_IS_BRANCH | BRANCH_TRACE_ENDS);
	lane->running = false;
	lane->branch_count = 0;
}

static uint32_t flags_of(const struct trace_block *block)
{
	if (block->ending & TRACE_END_EXCEPTION_RETURN)
		return BRANCH_IS_BRANCH | BRANCH_IS_RETURN | BRANCH_IS_INTERRUPT;
	if (block->ending & TRACE_END_CALL)
		return BRANCH_IS_BRANCH | BRANCH_IS_CALL;
	if (block->ending & TRACE_END_RETURN)
		return BRANCH_IS_BRANCH | BRANCH_IS_RETURN;
	if ((block->ending & TRACE_END_DIRECT) && (block->ending & TRACE_END_CONDITIONAL))
		return BRANCH_IS_BRANCH | BRANCH_IS_CONDITIONAL;
	if (block->ending & TRACE_END_INDIRECT)
		return BRANCH_IS_BRANCH | BRANCH_MAY_RETURN;
	return block->ending & TRACE_END_DIRECT ? BRANCH_IS_BRANCH : 0;
}

static uint32_t flags_of_exception(const struct followed *followed)
{
	const char *name =
		trace_exception_name(&followed->walker->source->config, followed->event->value);
	uint32_t flags = BRANCH_IS_BRANCH | BRANCH_IS_CALL;

	if (!strcmp(name, "call") || !strcmp(name, "svc"))
		return flags | BRANCH_IS_SYSCALL;
	if (strstr(name, "irq") || strstr(name, "fiq") || strstr(name, "reset") ||
	    strstr(name, "halt") || strstr(name, "system"))
		flags |= BRANCH_IS_ASYNC;
	return flags | BRANCH_IS_INTERRUPT;
}

static int remember_branch(struct lane_state *lane, uint64_t to, uint32_t room)
{
	if (!lane->branches)
		lane->branches = calloc(room, sizeof(*lane->branches));
	if (!lane->branches)
		return -ENOMEM;
	lane->branch_count = MIN(lane->branch_count + 1, room);
	memmove(lane->branches + 1, lane->branches,
		(lane->branch_count - 1) * sizeof(*lane->branches));
	lane->branches[0] = (struct sonde_branch){ lane->last.address, to, BRANCH_PREDICTED };
	return 0;
}

static int take_step(struct synthesizer *synthesizer, struct lane_state *lane,
		     const struct followed *step)
{
	const struct trace_block *block = step->block;
	const struct itrace *itrace = synthesizer->itrace;
	struct place here = place_of(step, 0);

	if (!lane->running)
		queue_branch(synthesizer, here, block->start,
			     BRANCH_IS_BRANCH | BRANCH_TRACE_BEGINS);
	else if (lane->flags)
		queue_branch(synthesizer, lane->last, block->start, lane->flags);
	if (lane->running && lane->flags && itrace->last_branches &&
	    remember_branch(lane, block->start, itrace->last_branches))
		return -ENOMEM;
	here.address = block->start + block->size_bytes - block->last_bytes;
	lane->running = true;
	lane->last = here;
	lane->flags = step->taken ? flags_of(block) : 0;
	synthesizer->step = itrace->period ? step : NULL;
	synthesizer->passed = 0;
	synthesizer->passed_address = block->start;
	return 0;
}

static void take_event(struct synthesizer *synthesizer, struct lane_state *lane,
		       const struct followed *followed)
{
	enum trace_event_kind kind = followed->event->kind;

	if (kind == TRACE_EVENT_EXCEPTION)
		lane->flags = flags_of_exception(followed);
	else if (kind == TRACE_EVENT_EXCEPTION_RETURN)
		lane->flags = BRANCH_IS_BRANCH | BRANCH_IS_RETURN | BRANCH_IS_INTERRUPT;
	else if (call_event_matters(followed->event))
		end_run(synthesizer, lane);
	if (kind == TRACE_EVENT_GAP && synthesizer->etm->stream->with_gaps)
		synthesizer->gap = followed;
}

/* A thread's own buffer is one stream, whichever CPUs' sources wrote it. */
static size_t state_index(const struct followed *followed)
{
	const struct walker *walker = followed->walker;
	size_t buffer = walker->segment.buffer;

	return walker->capture->buffers.items[buffer].tid != CAPTURE_UNKNOWN
		       ? buffer
		       : walker->capture->buffers.count + followed->lane;
}

/* Returns 1 if there may be more to tell. */
static int advance(struct synthesizer *synthesizer, struct sonde_error *error)
{
	const struct followed *followed;
	struct lane_state *lane;
	int result = follower_next(&synthesizer->follower, &followed, error);

	synthesizer->queued = synthesizer->dequeued = 0;
	if (result <= 0)
		return result;
	if (!array_extend(&synthesizer->lanes, state_index(followed) + 1))
		return fail_memory(error);
	lane = &synthesizer->lanes.items[state_index(followed)];
	if (followed->restarted || lane->lane != followed->lane)
		end_run(synthesizer, lane);
	lane->lane = followed->lane;
	if (!followed->event)
		return take_step(synthesizer, lane, followed) ? fail_memory(error) : 1;
	take_event(synthesizer, lane, followed);
	return 1;
}

static int make_sample(struct synthesizer *synthesizer, const struct place *place, int event,
		       uint64_t user_address, struct observation *made)
{
	struct cs_etm *etm = synthesizer->etm;
	struct sonde_sample *sample = &synthesizer->item.sample;
	struct space *space =
		history_user_space(&etm->capture->history, place->thread.space, user_address);

	synthesizer->task = (struct task){
		.pid = place->thread.pid,
		.tid = place->thread.tid,
		.comm = cs_etm_comm(etm, &place->thread),
		.space = space ? space : machine_kernel_space(etm->stream->machine),
	};
	sample->ip = place->address;
	sample->pid = place->thread.pid;
	sample->tid = place->thread.tid;
	sample->cpu = place->cpu;
	sample->time_ns = place->time_ns;
	sample->misc = place->kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
	sample->period = 1;
	sample->addr = sample->callchain_count = sample->branch_count = 0;
	synthesizer->item.record.misc = sample->misc;
	*made = (struct observation){ .item = &synthesizer->item,
				      .sample = sample,
				      .event = event,
				      .task = &synthesizer->task };
	return synthesizer->task.comm ? 1 : -ENOMEM;
}

static int make_chain(struct synthesizer *synthesizer, const struct place *place)
{
	const struct call_stack *stack = synthesizer->step->stack;
	size_t count = stack->frames.count, used = 0;
	size_t kept = MIN(count, synthesizer->itrace->callchain_depth - 1);
	bool kernel = place->kernel;
	uint64_t *chain;

	if (!array_reserve(&synthesizer->chain, 2 * kept + 3))
		return -ENOMEM;
	chain = synthesizer->chain.items;
	chain[used++] = kernel ? (uint64_t)PERF_CONTEXT_KERNEL : (uint64_t)PERF_CONTEXT_USER;
	chain[used++] = place->address;
	for (size_t i = 0; i < kept; i++) {
		const struct call_frame *frame = &stack->frames.items[count - 1 - i];

		if (frame->kernel != kernel)
			chain[used++] = frame->kernel ? (uint64_t)PERF_CONTEXT_KERNEL
						      : (uint64_t)PERF_CONTEXT_USER;
		kernel = frame->kernel;
		chain[used++] = frame->return_address;
	}
	synthesizer->item.sample.callchain = chain;
	synthesizer->item.sample.callchain_count = (uint32_t)used;
	return 1;
}

/* Returns 0 once the step has no more instructions to sample. */
static int sample_instruction(struct synthesizer *synthesizer, struct observation *made)
{
	const struct trace_block *block = synthesizer->step->block;
	struct lane_state *lane = &synthesizer->lanes.items[state_index(synthesizer->step)];
	uint64_t period = synthesizer->itrace->period, needed = period - lane->since_sample;
	struct place place = lane->last;

	if (needed > block->instructions - synthesizer->passed) {
		lane->since_sample += block->instructions - synthesizer->passed;
		synthesizer->step = NULL;
		return 0;
	}
	lane->since_sample = 0;
	for (; needed; needed--, synthesizer->passed++) {
		place.address = synthesizer->passed_address;
		synthesizer->passed_address += capture_instruction_bytes(
			synthesizer->etm->capture, block->cookie, block->isa, place.address);
	}
	if (make_sample(synthesizer, &place, synthesizer->etm->instruction_event, place.address,
			made) < 0)
		return -ENOMEM;
	synthesizer->item.sample.period = period;
	synthesizer->item.sample.branches = lane->branches;
	synthesizer->item.sample.branch_count = lane->branch_count;
	return synthesizer->itrace->callchain_depth ? make_chain(synthesizer, &place) : 1;
}

static int tell(struct synthesizer *synthesizer, struct observation *made)
{
	int result = 0;

	if (synthesizer->dequeued < synthesizer->queued) {
		const struct queued_branch *branch = &synthesizer->queue[synthesizer->dequeued++];
		uint64_t from = branch->from.address;

		result = make_sample(synthesizer, &branch->from, synthesizer->etm->branch_event,
				     from && !branch->from.kernel ? from : branch->to, made);
		synthesizer->item.sample.addr = branch->to;
		made->branch_flags = branch->flags;
	} else if (synthesizer->gap) {
		const struct trace_event *event = synthesizer->gap->event;
		struct place place =
			place_of(synthesizer->gap, event->has_address ? event->address : 0);

		result = make_sample(synthesizer, &place, -1, place.address, made);
		made->gap = walker_gap_text(event->cause);
		made->gap_code = event->cause + 1;
		synthesizer->gap = NULL;
	} else if (synthesizer->step) {
		result = sample_instruction(synthesizer, made);
	}
	return result;
}

int cs_etm_next_sample(struct cs_etm *etm, struct observation *made, struct sonde_error *error)
{
	const struct itrace *itrace = &etm->stream->itrace;
	int result;

	if (!etm->synthesizer) {
		etm->synthesizer = calloc(1, sizeof(*etm->synthesizer));
		if (!etm->synthesizer)
			return fail_memory(error);
		etm->synthesizer->etm = etm;
		etm->synthesizer->itrace = itrace;
		etm->synthesizer->item.record.type = PERF_RECORD_SAMPLE;
		follower_init(&etm->synthesizer->follower, etm->capture,
			      itrace->period && itrace->callchain_depth);
		if (itrace->period_is_time)
			notify(&etm->stream->notifier,
			       "CoreSight has no time for each instruction, so as in perf the "
			       "period counts one instruction for each nanosecond");
	}
	while (!(result = tell(etm->synthesizer, made))) {
		result = advance(etm->synthesizer, error);
		if (result <= 0)
			return result;
	}
	return result < 0 ? fail_memory(error) : 1;
}
