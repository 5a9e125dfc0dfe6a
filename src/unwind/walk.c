#include "unwind/walk.h"

static inline const struct rule *find_rule(struct walk *walk, uint64_t pc, bool exact)
{
	return rulebook_find(walk->book, walk->stepper.abi, walk->space, pc, exact);
}

/* A signature takes up the bits above the address, and a recording does not say how many the
 * kernel was configured to use. */
static const struct rule *find_narrower(struct walk *walk, uint64_t *pc)
{
	static const uint8_t address_bits[] = { 47, 42, 39, 36 };

	for (size_t i = 0; i < COUNT_OF(address_bits); i++) {
		uint64_t mask = (UINT64_C(1) << address_bits[i]) - 1;
		const struct rule *rule = walk->stepper.stack.start <= mask
						  ? find_rule(walk, *pc & mask, false)
						  : NULL;

		if (rule) {
			*pc &= mask;
			return rule;
		}
	}
	return NULL;
}

static inline const struct rule *rule_of_caller(struct walk *walk, uint64_t *pc, bool exact)
{
	const struct rule *rule = find_rule(walk, *pc, exact);

	if (rule || exact)
		return rule;
	return walk->stepper.abi->signs_addresses ? find_narrower(walk, pc) : NULL;
}

const struct rule *walk_return_to(struct walk *walk, uint64_t *pc)
{
	*pc &= walk->stepper.abi->address_mask;
	return rule_of_caller(walk, pc, false);
}

/* The verdict for a frame that could not be left. */
static enum stack_end stop_at(struct walk *walk, uint64_t pc, bool exact, bool fp_is_zero,
			      enum stack_end otherwise)
{
	struct site site;
	enum root root;

	if (!site_find(walk->space, pc, exact, &site) || image_info(site.image)->kind != IMAGE_FILE)
		return otherwise;
	root = rulebook_root(walk->book, walk->stepper.abi, &site);
	return root == ROOT_YES || (root == ROOT_IF_FP_ZERO && fp_is_zero) ? STACK_COMPLETE
									   : otherwise;
}

/* Repeats the kernel's walk within the copy, up to the record at `fp`. Returns the index of the
 * return address that the kernel read from that very record, or 0 if it never came by it. */
static size_t find_join(const struct walk *walk, const struct frame *first, uint64_t fp)
{
	const struct stack_copy *stack = &walk->stepper.stack;
	const struct abi *abi = walk->stepper.abi;
	uint64_t record, pc;

	if (!walk->kernel_frame_count || walk->kernel_frames[0] != first->pc ||
	    !frame_knows(first, abi->fp))
		return 0;
	record = first->registers[abi->fp];
	for (size_t index = 1; index < walk->kernel_frame_count; index++) {
		if (record == fp)
			return index;
		if (!stack_read(stack, record + abi->word_bytes, &pc) ||
		    !stack_read(stack, record, &record))
			break;
		if (!abi->signs_addresses && pc != walk->kernel_frames[index])
			break;
	}
	return 0;
}

/* Each entry of the kernel's chain is true only if the function before it keeps a record. */
static enum stack_end follow_kernel(struct walk *walk, const struct frame *first,
				    const struct frame *last, const struct rule *rule)
{
	const struct abi *abi = walk->stepper.abi;
	uint64_t pc = last->pc;
	bool exact = last->exact;
	size_t index = 0;

	if (rule->has_record && frame_knows(last, abi->fp))
		index = find_join(walk, first, last->registers[abi->fp]);
	for (; index && index < walk->kernel_frame_count && rule->has_record; index++) {
		uint64_t caller = walk->kernel_frames[index];

		rule = walk_return_to(walk, &caller);
		if (!rule)
			break;
		if (walk->next >= walk->limit)
			return STACK_CUT_DEPTH;
		*walk->next++ = pc = caller;
		exact = false;
		if (rule->kind == RULE_ROOT)
			return STACK_COMPLETE;
	}
	return stop_at(walk, pc, exact, false, STACK_CUT_COPY);
}

static bool is_return_address(struct walk *walk, uint64_t pc)
{
	const struct rule *rule = walk_return_to(walk, &pc);
	struct site site;

	if (!rule || !site_find(walk->space, pc, false, &site))
		return false;
	return rule->signal || rule->kind == RULE_ROOT ||
	       image_info(site.image)->kind == IMAGE_JIT || walk->stepper.abi->follows_call(&site);
}

static enum step try_guess(struct walk *walk, const struct rule *rule, struct frame *frame)
{
	struct frame caller = *frame;
	enum step step = frame_step(&walk->stepper, rule, &caller);

	if (step != STEP_DONE)
		return step;
	if (!is_return_address(walk, caller.pc))
		return STEP_FAILED;
	*frame = caller;
	return STEP_DONE;
}

/* Falls back on the frame pointer where a guess proves wrong, and says so in `rule`. */
static enum step step_by_guess(struct walk *walk, const struct rule **rule, struct frame *frame)
{
	const struct rule *fallback = &walk->stepper.abi->by_frame_pointer;
	enum step step = try_guess(walk, *rule, frame);

	if (step != STEP_FAILED || (*rule)->assumed || fallback->kind != RULE_STEP)
		return step;
	*rule = fallback;
	return try_guess(walk, fallback, frame);
}

static bool lacks_frame_pointer(const struct abi *abi, const struct rule *rule,
				const struct frame *frame)
{
	return !frame_knows(frame, abi->fp) && abi->place_frame_pointer &&
	       rule->kind == RULE_STEP && rule->has_record && rule->cfa.base == abi->fp;
}

/* A thread that was read from outside has no frame pointer until some function has saved it. */
static enum step step_by_prologue(struct walk *walk, const struct rule *rule, struct frame *frame)
{
	const struct abi *abi = walk->stepper.abi;
	uint64_t distance;
	struct site site;

	if (!frame_knows(frame, abi->sp) ||
	    !site_find(walk->space, frame->pc, frame->exact, &site) ||
	    !abi->place_frame_pointer(abi, &site, &distance))
		return STEP_FAILED;
	frame->registers[abi->fp] = frame->registers[abi->sp] + distance;
	frame->known |= UINT64_C(1) << abi->fp;
	return try_guess(walk, rule, frame);
}

/* An interrupted frame outside all code has just called a bad pointer, or is in code whose mapping
 * was not recorded. Only the first can be told, by the return address. */
static const struct rule *rule_outside_code(struct walk *walk, const struct frame *frame)
{
	static const struct rule no_rule = { .kind = RULE_NONE };
	const struct rule *at_entry = &walk->stepper.abi->at_entry;
	struct frame caller = *frame;

	return try_guess(walk, at_entry, &caller) == STEP_DONE ? at_entry : &no_rule;
}

static bool is_new_thread(const struct rule *rule, const struct frame *frame)
{
	return rule->after_clone && frame_knows(frame, 0) && !frame->registers[0];
}

enum stack_end walk_stack(struct walk *walk, const struct frame *first)
{
	const struct abi *abi = walk->stepper.abi;
	const struct rule *rule = find_rule(walk, first->pc, true);
	struct frame frame = *first;
	bool sp_assumed = false;

	for (;;) {
		uint64_t pc = frame.pc;
		bool exact = frame.exact;
		bool fp_is_zero = frame_knows(&frame, abi->fp) && !frame.registers[abi->fp];
		enum step step = STEP_FAILED;

		*walk->next++ = pc;
		if (!rule)
			rule = rule_outside_code(walk, &frame);
		if (rule->kind == RULE_ROOT || is_new_thread(rule, &frame))
			return STACK_COMPLETE;
		if (rule->guessed)
			step = step_by_guess(walk, &rule, &frame);
		else if (lacks_frame_pointer(abi, rule, &frame))
			step = step_by_prologue(walk, rule, &frame);
		/* A frame pointer misplaces the caller of a function that realigned its stack. */
		else if (rule->kind == RULE_STEP && sp_assumed && !rule->assumed && !rule->signal)
			step = try_guess(walk, rule, &frame);
		else if (rule->kind == RULE_STEP)
			step = frame_step(&walk->stepper, rule, &frame);
		if (step == STEP_BEYOND_COPY)
			return follow_kernel(walk, first, &frame, rule);
		sp_assumed = rule->assumed;
		rule = step == STEP_DONE ? rule_of_caller(walk, &frame.pc, frame.exact) : NULL;
		if (!rule && (step != STEP_DONE || !frame.exact || callchain_is_marker(frame.pc)))
			return stop_at(walk, pc, exact, fp_is_zero, STACK_CUT_RULES);
		if (walk->next >= walk->limit)
			return STACK_CUT_DEPTH;
		/* A handler returns to the start of a trampoline, and no call comes before that. */
		if (frame.exact || rule->signal)
			*walk->next++ = (uint64_t)PERF_CONTEXT_USER;
	}
}
