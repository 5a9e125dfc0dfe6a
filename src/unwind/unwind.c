#include "unwind/unwind.h"

#include "unwind/walk.h"

/* Beside the frames: the first marker, one frame with its marker at the limit, and the verdict. */
#define MARKERS_MAX (3 + STACK_END_COUNT)

struct unwinder {
	const struct abi *abi; /* NULL for an unknown architecture */
	bool swap;
	ARRAY(uint64_t) chain;
	struct rulebook book;
};

static const struct abi *abi_of(enum arch arch)
{
	static const struct abi *const all[] = { &abi_x86_64, &abi_i386, &abi_arm64, &abi_arm,
						 &abi_s390x };

	for (size_t i = 0; i < COUNT_OF(all); i++)
		if (all[i]->arch == arch)
			return all[i];
	return NULL;
}

int unwinder_new(enum arch arch, bool swap, struct unwinder **unwinder)
{
	*unwinder = calloc(1, sizeof(**unwinder));
	if (!*unwinder)
		return -ENOMEM;
	(*unwinder)->abi = abi_of(arch);
	(*unwinder)->swap = swap;
	return 0;
}

void unwinder_free(struct unwinder *unwinder)
{
	if (!unwinder)
		return;
	rulebook_free(&unwinder->book);
	array_free(&unwinder->chain);
	free(unwinder);
}

uint64_t unwind_leaf_register_mask(enum arch arch)
{
	const struct abi *abi = abi_of(arch);

	return abi && abi->before_record ? UINT64_C(1) << abi->perf_registers[abi->link] : 0;
}

uint64_t unwind_register_mask(enum arch arch)
{
	const struct abi *abi = abi_of(arch);
	uint64_t mask;

	if (!abi)
		return 0;
	mask = UINT64_C(1) << abi->perf_pc;
	for (unsigned int number = 0; number < abi->register_count; number++)
		mask |= UINT64_C(1) << abi->perf_registers[number];
	return mask;
}

static int index_in_mask(uint64_t mask, unsigned int bit)
{
	return __builtin_popcountll(mask & ((UINT64_C(1) << bit) - 1));
}

void unwind_make_registers(enum arch arch, uint64_t sp, uint64_t pc, uint64_t values[64],
			   struct sonde_registers *registers)
{
	const struct abi *abi = abi_of(arch);
	uint64_t mask = unwind_register_mask(arch);

	*registers = (struct sonde_registers){ .mask = mask, .values = values };
	if (!abi)
		return;
	/* A 64-bit kernel puts the stack of a 64-bit task far above 4 GiB. */
	registers->abi = sp >> 32 ? PERF_SAMPLE_REGS_ABI_64 : PERF_SAMPLE_REGS_ABI_32;
	memset(values, 0, 64 * sizeof(*values));
	values[index_in_mask(mask, abi->perf_registers[abi->sp])] = sp;
	values[index_in_mask(mask, abi->perf_pc)] = pc;
}

void unwind_keep_place(enum arch arch, struct sonde_registers *registers, uint64_t values[2])
{
	const struct abi *abi = abi_of(arch);
	unsigned int sp, pc;

	if (!abi || !registers->abi)
		return;
	sp = abi->perf_registers[abi->sp];
	pc = abi->perf_pc;
	values[sp > pc] = registers->values[index_in_mask(registers->mask, sp)];
	values[pc > sp] = registers->values[index_in_mask(registers->mask, pc)];
	registers->mask = UINT64_C(1) << sp | UINT64_C(1) << pc;
	registers->values = values;
}

/* Returns whether the address of the instruction is among the registers. */
static bool load_frame(const struct abi *abi, const struct sonde_registers *registers,
		       struct frame *frame)
{
	uint64_t word_mask = UINT64_MAX >> (64 - 8 * abi->word_bytes);
	const uint64_t *value = registers->values;
	uint64_t by_bit[64] = { 0 };

	for (uint64_t rest = registers->mask; rest; rest &= rest - 1)
		by_bit[__builtin_ctzll(rest)] = *value++ & word_mask;
	*frame = (struct frame){ .pc = by_bit[abi->perf_pc] & abi->address_mask, .exact = true };
	for (unsigned int number = 0; number < abi->register_count; number++) {
		frame->registers[number] = by_bit[abi->perf_registers[number]];
		frame->known |= (registers->mask >> abi->perf_registers[number] & 1) << number;
	}
	return registers->mask >> abi->perf_pc & 1 && !callchain_is_marker(frame->pc);
}

/* Finds the user frames of the sample's chain. Returns how many entries come before them. */
static size_t split_chain(const struct sonde_sample *sample, struct walk *walk)
{
	size_t before = 0, end;

	while (before < sample->callchain_count &&
	       sample->callchain[before] != (uint64_t)PERF_CONTEXT_USER)
		before++;
	if (before == sample->callchain_count)
		return before;
	for (end = before + 1; end < sample->callchain_count; end++)
		if (callchain_is_marker(sample->callchain[end]))
			break;
	walk->kernel_frames = sample->callchain + before + 1;
	walk->kernel_frame_count = end - before - 1;
	return before;
}

/* Starts the new chain with the first entries of the old one. */
static bool start_chain(struct unwinder *unwinder, const struct sonde_sample *sample, size_t kept,
			struct walk *walk)
{
	if (!array_reserve(&unwinder->chain,
			   (size_t)sample->callchain_count + UNWIND_FRAMES_MAX + MARKERS_MAX + 2))
		return false;
	walk->next = unwinder->chain.items;
	for (size_t i = 0; i < kept; i++)
		*walk->next++ = sample->callchain[i];
	return true;
}

static int finish_chain(struct unwinder *unwinder, const struct walk *walk,
			struct sonde_sample *sample)
{
	sample->callchain = unwinder->chain.items;
	sample->callchain_count = walk->next - unwinder->chain.items;
	sample->fields |= PERF_SAMPLE_CALLCHAIN;
	return unwinder->book.out_of_memory ? -ENOMEM : 0;
}

/* The kernel's walk begins at the frame pointer, which passes over the caller of a function that
 * has no record of its own. That caller is still in the link register. */
static int add_leaf_caller(struct unwinder *unwinder, struct walk *walk, const struct frame *frame,
			   struct sonde_sample *sample)
{
	const struct abi *abi = walk->stepper.abi;
	size_t kept = split_chain(sample, walk) + 2;
	const struct rule *rule;
	struct site site;
	uint64_t caller;

	if (!abi->before_record || !frame_knows(frame, abi->link) || !walk->kernel_frame_count ||
	    callchain_end(sample->callchain, sample->callchain_count) != STACK_UNMARKED)
		return 0;
	caller = frame->registers[abi->link];
	rule = rulebook_find(walk->book, abi, walk->space, walk->kernel_frames[0], true);
	if (!rule || rule->kind != RULE_STEP || rule->has_record || rule->signal)
		return 0;
	if (rule->return_address.kind != LOCATION_REGISTER ||
	    rule->return_address.base != abi->link)
		if (!site_find(walk->space, walk->kernel_frames[0], true, &site) ||
		    !abi->before_record(&site))
			return 0;
	if (!walk_return_to(walk, &caller))
		return 0;
	if (!start_chain(unwinder, sample, kept, walk))
		return -ENOMEM;
	*walk->next++ = caller;
	for (size_t i = kept; i < sample->callchain_count; i++)
		*walk->next++ = sample->callchain[i];
	return finish_chain(unwinder, walk, sample);
}

static bool is_in_kernel(const struct sonde_sample *sample)
{
	return (sample->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
}

/* Within execve() the registers are still those of the old program, which is gone. */
static bool has_no_user_stack(struct walk *walk, const struct frame *frame,
			      const struct sonde_sample *sample)
{
	return is_in_kernel(sample) && !sample->stack_size_bytes &&
	       !rulebook_find(walk->book, walk->stepper.abi, walk->space, frame->pc, true);
}

static int unwind_copy(struct unwinder *unwinder, struct walk *walk, const struct frame *frame,
		       struct sonde_sample *sample)
{
	size_t kept = split_chain(sample, walk);

	if (!start_chain(unwinder, sample, kept, walk))
		return -ENOMEM;
	if (!kept && is_in_kernel(sample) && sample->fields & PERF_SAMPLE_IP) {
		*walk->next++ = (uint64_t)PERF_CONTEXT_KERNEL;
		*walk->next++ = sample->ip;
	}
	if (has_no_user_stack(walk, frame, sample))
		return finish_chain(unwinder, walk, sample);
	*walk->next++ = (uint64_t)PERF_CONTEXT_USER;
	walk->limit = walk->next + UNWIND_FRAMES_MAX;
	for (int markers = walk_stack(walk, frame); markers; markers--)
		*walk->next++ = (uint64_t)PERF_CONTEXT_USER;
	return finish_chain(unwinder, walk, sample);
}

int unwind_sample(struct unwinder *unwinder, struct space *space, struct sonde_sample *sample)
{
	const struct sonde_registers *registers = &sample->user_registers;
	const struct abi *abi = unwinder->abi;
	struct walk walk = { .book = &unwinder->book, .space = space };
	struct frame frame;
	bool has_pc;

	if (!abi || registers->abi == PERF_SAMPLE_REGS_ABI_NONE || !registers->values)
		return 0;
	if (registers->abi == PERF_SAMPLE_REGS_ABI_32 && abi->compat)
		abi = abi->compat;
	has_pc = load_frame(abi, registers, &frame);
	unwinder->book.out_of_memory = false;
	walk.stepper = (struct stepper){
		.abi = abi,
		.expressions = &unwinder->book.expressions,
		.stack = { .bytes = sample->stack,
			   .start = frame.registers[abi->sp],
			   .size_bytes = sample->stack ? sample->stack_size_bytes : 0,
			   .word_bytes = abi->word_bytes,
			   .swap = unwinder->swap },
	};
	if (has_pc && frame_knows(&frame, abi->sp) &&
	    (sample->fields & PERF_SAMPLE_STACK_USER || sample->stack_size_bytes))
		return unwind_copy(unwinder, &walk, &frame, sample);
	return add_leaf_caller(unwinder, &walk, &frame, sample);
}
