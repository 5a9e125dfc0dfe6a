/* Replaying a thread's queue to the devices.
 *
 * A block's number is queued as the block starts. Only the word after it tells whether it ran to
 * its end and where it led, so the last block waits for that word, or for the thread's death.
 */
#include <signal.h>

#include "emulator/internal.h"

#define SIGNAL_BIT(signal) (UINT64_C(1) << ((signal)-1))
#define TRAP_SIGNALS (SIGNAL_BIT(SIGILL) | SIGNAL_BIT(SIGTRAP) | SIGNAL_BIT(SIGFPE))
#define FAULT_SIGNALS (TRAP_SIGNALS | SIGNAL_BIT(SIGSEGV) | SIGNAL_BIT(SIGBUS))

enum {
	HANDLER_WORDS_MAX = LINK_BATCH_WORDS,
	HANDLER_WAIT_MS = 200,
};

/* Why a step did nothing. */
enum obstacle {
	NONE,
	NEEDS_WORDS,
	NEEDS_ROOM,
	NEEDS_MEMORY,
	/* These are dealt with without the lock. */
	NEEDS_DESCRIPTION,
	NEEDS_PREFIX,
};

struct replay {
	struct emulator *emulator;
	const struct guest_blocks *known;
	struct guest_thread *thread;
	uint32_t head; /* where to stop */
	struct machine_allowance allowance;
	uint32_t wanted_number; /* for the last two obstacles */
	unsigned int wanted_instructions;
};

static const uint32_t *word_at(const struct replay *replay, uint32_t position)
{
	return &replay->thread->queue->words[position % LINK_QUEUE_WORDS];
}

static const struct machine_block *block_of(const struct replay *replay, uint32_t number)
{
	return &replay->known->blocks.items[number];
}

static enum obstacle need_description(struct replay *replay, uint32_t number)
{
	replay->wanted_number = number;
	return NEEDS_DESCRIPTION;
}

static bool ask_devices(struct replay *replay)
{
	const struct emulator *emulator = replay->emulator;
	struct machine_allowance *allowance = &replay->allowance;

	*allowance = (struct machine_allowance){ .blocks = SIZE_MAX, .instructions = UINT64_MAX };
	for (size_t i = 0; i < emulator->devices.count; i++) {
		struct machine_devices *devices = emulator->devices.items[i];

		if (devices->ops->allow)
			devices->ops->allow(devices, replay->thread->cpu, allowance);
	}
	if (!allowance->blocks && emulator->lossy)
		allowance->blocks = 1;
	return allowance->blocks != 0;
}

/* Devices see the stack as it is inside the last block, which is where they take samples. */
static void run(struct replay *replay, struct machine_batch batch, uint64_t weight)
{
	struct emulator *emulator = replay->emulator;
	struct guest_thread *thread = replay->thread;
	struct core *core = emulator->host.core;

	batch.cpu = thread->cpu;
	batch.task = thread->task;
	batch.blocks = replay->known->blocks.items;
	batch.instructions = (uint32_t)weight;
	batch.branches = (weight & ~WEIGHT_HANDLER) / WEIGHT_BRANCH;
	if (emulator->wants_chains)
		shadow_follow(&thread->stack, core, &batch, 0, batch.count - 1);
	emulator->batch_start_ns = emulator->clock_ns;
	thread->instructions += batch.instructions;
	for (size_t i = 0; i < emulator->devices.count; i++) {
		struct machine_devices *devices = emulator->devices.items[i];

		if (devices->ops->run)
			devices->ops->run(devices, &batch);
	}
	if (emulator->wants_chains)
		shadow_follow(&thread->stack, core, &batch, batch.count - 1, batch.count);
	machine_reach(emulator, batch.instructions);
	thread->in_user_mode = true;
	thread->resume_address = batch.next_address;
	thread->resume_isa = batch.next_isa;
	core_settle(core);
	core_tick(core);
}

/* Runs the block at the tail, or a prefix of it. */
static void run_one(struct replay *replay, uint32_t number, uint64_t next_address, uint8_t next_isa)
{
	run(replay,
	    (struct machine_batch){ .numbers = &number,
				    .count = 1,
				    .next_address = next_address,
				    .next_isa = next_isa },
	    guest_blocks_weight(replay->known, number));
	replay->thread->tail++;
}

/* The fast path: runs the blocks that are followed by an ordinary block. Returns false for none. */
static bool run_many(struct replay *replay, uint64_t weight)
{
	uint32_t tail = replay->thread->tail;
	const uint32_t *words = word_at(replay, tail);
	const uint64_t *weights = replay->known->weights.items;
	size_t described = replay->known->weights.count, count = 0;
	size_t queued = MIN(replay->head - tail, LINK_QUEUE_WORDS - tail % LINK_QUEUE_WORDS);
	size_t most = MIN(queued - 1, replay->allowance.blocks);
	uint32_t enough = (uint32_t)MIN(replay->allowance.instructions, UINT32_MAX);
	const struct machine_block *next;
	uint64_t total = 0;

	while (count < most && words[count + 1] < described) {
		uint64_t following = weights[words[count + 1]];

		/* Neither undescribed nor a handler, in one test. */
		if ((int64_t)following <= 0)
			break;
		total += weight;
		weight = following;
		count++;
		if ((uint32_t)total >= enough)
			break;
	}
	if (!count)
		return false;
	next = block_of(replay, words[count]);
	run(replay,
	    (struct machine_batch){ .numbers = words,
				    .count = count,
				    .next_address = next->address,
				    .next_isa = next->isa },
	    total);
	replay->thread->tail += (uint32_t)count;
	return true;
}

/* The block at the tail completed that many instructions, which is not all of them. */
static enum obstacle run_cut(struct replay *replay, uint32_t number, unsigned int instructions,
			     enum machine_exception_kind kind)
{
	const struct machine_block *block = block_of(replay, number);
	uint64_t prefix = table_get(&replay->known->prefixes, number, instructions);
	struct guest_thread *thread = replay->thread;

	if (!instructions) {
		thread->resume_address = block->address;
		thread->resume_isa = block->isa;
		thread->tail++;
	} else if (prefix) {
		run_one(replay, (uint32_t)prefix - 1,
			machine_instruction_address(block, instructions), block->isa);
	} else {
		replay->wanted_number = number;
		replay->wanted_instructions = instructions;
		return NEEDS_PREFIX;
	}
	guest_threads_enter_kernel(replay->emulator, thread, kind);
	return NONE;
}

static enum obstacle run_faulted(struct replay *replay, uint32_t number, uint32_t mark)
{
	unsigned int completed =
		replay->known->first_accesses.items[number] + LINK_MARK_VALUE(mark);

	return run_cut(replay, number, MIN(completed, block_of(replay, number)->instructions - 1U),
		       MACHINE_DATA_FAULT);
}

/* QEMU ends a block after an instruction that traps, and has few other reasons. */
static bool may_have_trapped(const struct machine_block *block)
{
	return !block->ending && block_end(block) % GUEST_PAGE_BYTES &&
	       block->instructions < LINK_INSTRUCTIONS_MAX;
}

static enum obstacle run_trapped(struct replay *replay, uint32_t number)
{
	return run_cut(replay, number, block_of(replay, number)->instructions - 1U,
		       MACHINE_UNDEFINED);
}

/* Any Thumb branch but a call may be conditional, by an IT instruction. */
static bool has_one_successor(const struct machine_block *block)
{
	return !(block->ending & BLOCK_BRANCHES) ||
	       (block->ending & TRACE_END_DIRECT && !(block->ending & TRACE_END_CONDITIONAL) &&
		block->isa != TRACE_T32);
}

/* An indirect branch could lead anywhere, but a signal is far likelier than a call of its handler
 * through a pointer, and either way the same instructions ran. */
static bool leads_to(const struct machine_block *block, uint64_t address)
{
	if (block->ending & TRACE_END_DIRECT && block->target == address)
		return true;
	return block_end(block) == address &&
	       (!(block->ending & BLOCK_BRANCHES) || block->ending & TRACE_END_CONDITIONAL);
}

/* `next` is where it was going, or NULL if that was not seen. */
static enum obstacle run_interrupted(struct replay *replay, uint32_t number,
				     const struct machine_block *next)
{
	const struct machine_block *block = block_of(replay, number);

	if (has_one_successor(block) && block->ending & TRACE_END_DIRECT)
		run_one(replay, number, block->target, block->target_isa);
	else if (has_one_successor(block))
		run_one(replay, number, block_end(block), block->isa);
	else if (next && (block->ending & TRACE_END_INDIRECT || next->address == block->target ||
			  next->address == block_end(block)))
		run_one(replay, number, next->address, next->isa);
	else
		run_one(replay, number, 0, block->isa);
	guest_threads_enter_kernel(replay->emulator, replay->thread, MACHINE_INTERRUPT);
	replay->thread->puzzled_ns = 0;
	return NONE;
}

static bool may_wait_for_handler(const struct replay *replay)
{
	struct guest_thread *thread = replay->thread;
	uint64_t now_ns = emulator_real_ns();

	if (!thread->puzzled_ns)
		thread->puzzled_ns = now_ns;
	return !thread->dead && now_ns - thread->puzzled_ns < HANDLER_WAIT_MS * EMULATOR_NS_PER_MS;
}

/* A signal struck after a branch. The block that follows the handler's return gives its outcome. */
static enum obstacle run_before_handler(struct replay *replay, uint32_t number)
{
	uint32_t tail = replay->thread->tail, head = replay->thread->queue->head;
	unsigned int handlers = 0;

	for (uint32_t at = tail + 1; at != head; at++) {
		uint32_t word = *word_at(replay, at);
		uint64_t weight = guest_blocks_weight(replay->known, word);

		if (at - tail > HANDLER_WORDS_MAX)
			return run_interrupted(replay, number, NULL);
		if (LINK_IS_MARK(word))
			handlers -= handlers && LINK_MARK_KIND(word) == LINK_SIGNAL_RETURN;
		else if (!weight)
			return need_description(replay, word);
		else if (weight & WEIGHT_HANDLER)
			handlers++;
		else if (!handlers)
			return run_interrupted(replay, number, block_of(replay, word));
	}
	return may_wait_for_handler(replay) ? NEEDS_WORDS : run_interrupted(replay, number, NULL);
}

static enum obstacle run_signalled(struct replay *replay, uint32_t number, uint64_t handler)
{
	const struct machine_block *block = block_of(replay, number);
	uint64_t signals = table_get(&replay->known->handlers, handler, 0);

	if (signals & TRAP_SIGNALS && may_have_trapped(block))
		return run_trapped(replay, number);
	/* The handler of a fault seldom returns. */
	if (has_one_successor(block) || !(signals & ~FAULT_SIGNALS))
		return run_interrupted(replay, number, NULL);
	return run_before_handler(replay, number);
}

static enum obstacle run_last_ever(struct replay *replay, uint32_t number)
{
	uint32_t fault = replay->thread->queue->fault;

	if (fault)
		return run_faulted(replay, number, fault);
	if (may_have_trapped(block_of(replay, number)))
		return run_trapped(replay, number);
	return run_interrupted(replay, number, NULL);
}

/* The slow path: the block at the tail has something unusual after it. */
static enum obstacle run_special(struct replay *replay, uint32_t number)
{
	const struct machine_block *block = block_of(replay, number), *next;
	uint32_t word;

	if (replay->thread->tail + 1 == replay->head)
		return run_last_ever(replay, number);
	word = *word_at(replay, replay->thread->tail + 1);
	if (LINK_MARK_KIND(word) == LINK_FAULT)
		return run_faulted(replay, number, word);
	if (LINK_IS_MARK(word)) {
		run_one(replay, number, block_end(block), block->isa);
		guest_threads_enter_kernel(replay->emulator, replay->thread, MACHINE_SYSTEM_CALL);
		return NONE;
	}
	if (!guest_blocks_weight(replay->known, word))
		return need_description(replay, word);
	next = block_of(replay, word);
	if (guest_blocks_weight(replay->known, word) & WEIGHT_HANDLER &&
	    !leads_to(block, next->address))
		return run_signalled(replay, number, next->address);
	run_one(replay, number, next->address, next->isa);
	return NONE;
}

static enum obstacle take_mark(struct replay *replay, uint32_t mark)
{
	struct emulator *emulator = replay->emulator;
	struct guest_thread *thread = replay->thread;
	pid_t tid = (pid_t)LINK_MARK_VALUE(mark);
	uint32_t kind = LINK_MARK_KIND(mark);

	if (kind == LINK_SIGNAL_RETURN) {
		/* Another signal may strike before any instruction has run there. */
		thread->resume_address = shadow_leave_handler(&thread->stack);
	} else if (kind == LINK_EXIT) {
		emulator->exit_seen = true;
	} else if ((kind == LINK_NEW_THREAD || kind == LINK_NEW_PROCESS) &&
		   !guest_threads_find(emulator, tid)) {
		if (!guest_threads_fork(emulator, thread,
					kind == LINK_NEW_THREAD ? thread->task->pid : tid, tid))
			return NEEDS_MEMORY;
	}
	thread->tail++;
	return NONE;
}

static void enter_handler(struct replay *replay, uint64_t address)
{
	struct guest_thread *thread = replay->thread;

	if (thread->in_user_mode || address == thread->resume_address)
		return;
	if (replay->emulator->wants_chains)
		shadow_enter_handler(&thread->stack, replay->emulator->host.core,
				     thread->resume_address);
	thread->resume_address = address;
}

static enum obstacle step(struct replay *replay)
{
	struct guest_thread *thread = replay->thread;
	uint32_t left = replay->head - thread->tail, word = *word_at(replay, thread->tail);
	bool complete = thread->dead && replay->head == thread->queue->head;
	uint64_t weight = guest_blocks_weight(replay->known, word);

	if (!left || (left == 1 && !complete && !LINK_IS_MARK(word)))
		return NEEDS_WORDS;
	if (LINK_IS_MARK(word) || replay->emulator->running[thread->cpu] != thread) {
		if (!guest_threads_have_room(replay->emulator, thread))
			return NEEDS_ROOM;
		guest_threads_switch_to(replay->emulator, thread);
	}
	if (LINK_IS_MARK(word))
		return take_mark(replay, word);
	if (!weight)
		return need_description(replay, word);
	if (!ask_devices(replay))
		return NEEDS_ROOM;
	if (weight & WEIGHT_HANDLER)
		enter_handler(replay, block_of(replay, word)->address);
	return run_many(replay, weight) ? NONE : run_special(replay, word);
}

static enum obstacle step_until_obstacle(struct replay *replay)
{
	struct link_queue *queue = replay->thread->queue;
	enum obstacle obstacle;

	core_lock(replay->emulator->host.core);
	do
		obstacle = step(replay);
	while (obstacle == NONE);
	core_unlock(replay->emulator->host.core);
	queue->tail = replay->thread->tail;
	if (atomic_exchange(&queue->writer_waits, 0))
		link_wake(&queue->tail);
	return obstacle;
}

int replay_thread(struct emulator *emulator, struct guest_thread *thread, uint32_t head)
{
	struct replay replay = {
		.emulator = emulator, .known = &emulator->known, .thread = thread, .head = head
	};
	int result =
		head - thread->tail > LINK_QUEUE_WORDS ? -EBADMSG : guest_blocks_update(emulator);

	while (!result && thread->tail != head) {
		switch (step_until_obstacle(&replay)) {
		case NEEDS_DESCRIPTION:
			result = guest_blocks_update(emulator);
			if (!result && !guest_blocks_weight(replay.known, replay.wanted_number))
				result = guest_blocks_describe(emulator, replay.wanted_number);
			break;
		case NEEDS_PREFIX:
			result = guest_blocks_add_prefix(emulator, replay.wanted_number,
							 replay.wanted_instructions);
			break;
		case NEEDS_MEMORY:
			return -ENOMEM;
		case NEEDS_ROOM:
			return REPLAY_NO_ROOM;
		default:
			return REPLAY_DONE;
		}
	}
	return result;
}
