/* Rules for x86 code that has none: start-up stubs, PLTs and assembly. The code is followed to a
 * return, and what it takes off the stack on the way tells where the return address lies. */
#include "unwind/x86.h"

#define STEPS_MAX 1024
#define PATHS_MAX 16
#define JUMPS_MAX 64
#define DEPTH_MAX_BYTES (1 << 24)
#define ENCODED_REGISTERS 16

/* Stack positions count from the stack pointer at the site. */
struct path {
	int64_t distance; /* of the next instruction from the site */
	int32_t sp;
	int32_t highest_sp; /* what lies below this was pushed after the site */
	int32_t bp;
	bool bp_known;
	uint32_t popped; /* a bit for each register that `slots` holds */
	int32_t slots[ENCODED_REGISTERS];
};

struct scan {
	const struct abi *abi;
	const struct site *site;
	unsigned int steps;
	unsigned int path_count, jump_count;
	struct path paths[PATHS_MAX]; /* branches that are still to be tried */
	int64_t jumps[JUMPS_MAX];     /* targets that were met, so that loops end */
};

enum outcome {
	GOES_ON,
	DEAD_END,
	RETURNS,
	USES_FRAME_POINTER
};

static bool first_visit(struct scan *scan, int64_t target)
{
	for (unsigned int i = 0; i < scan->jump_count; i++)
		if (scan->jumps[i] == target)
			return false;
	if (scan->jump_count == JUMPS_MAX)
		return false;
	scan->jumps[scan->jump_count++] = target;
	return true;
}

static enum outcome move_sp(struct path *path, int64_t sp)
{
	if (sp > DEPTH_MAX_BYTES || sp < -DEPTH_MAX_BYTES)
		return DEAD_END;
	path->sp = sp;
	path->highest_sp = MAX(path->highest_sp, path->sp);
	return GOES_ON;
}

static enum outcome pop(const struct scan *scan, struct path *path, int64_t encoding)
{
	if (encoding == X86_SP)
		return DEAD_END;
	if (encoding >= 0 && path->sp == path->highest_sp) {
		path->popped |= 1U << encoding;
		path->slots[encoding] = path->sp;
	}
	return move_sp(path, path->sp + scan->abi->word_bytes);
}

static void branch(struct scan *scan, const struct path *path, int64_t target)
{
	if (scan->path_count < PATHS_MAX && first_visit(scan, target)) {
		scan->paths[scan->path_count] = *path;
		scan->paths[scan->path_count++].distance = target;
	}
}

static enum outcome execute(struct scan *scan, struct path *path,
			    const struct x86_instruction *instruction)
{
	switch (instruction->effect) {
	case X86_OTHER:
	case X86_CALL:
		return GOES_ON;
	case X86_PUSH:
		return move_sp(path, path->sp - scan->abi->word_bytes);
	case X86_POP:
		return pop(scan, path, instruction->operand);
	case X86_ADD_SP:
		return move_sp(path, path->sp + instruction->operand);
	case X86_SP_TO_BP:
		path->bp = path->sp;
		path->bp_known = true;
		return GOES_ON;
	case X86_BP_TO_SP:
	case X86_LEAVE:
		if (!path->bp_known)
			return USES_FRAME_POINTER;
		if (move_sp(path, path->bp + instruction->operand) == DEAD_END)
			return DEAD_END;
		return instruction->effect == X86_LEAVE ? pop(scan, path, X86_BP) : GOES_ON;
	case X86_RETURN:
	case X86_JUMP_SLOT:
		return path->sp == path->highest_sp ? RETURNS : DEAD_END;
	case X86_BRANCH:
		branch(scan, path, path->distance + instruction->operand);
		return GOES_ON;
	case X86_JUMP:
		path->distance += instruction->operand;
		return first_visit(scan, path->distance) ? GOES_ON : DEAD_END;
	default:
		return DEAD_END;
	}
}

static enum outcome follow(struct scan *scan, struct path *path)
{
	enum outcome outcome = GOES_ON;

	while (outcome == GOES_ON && scan->steps++ < STEPS_MAX) {
		uint8_t code[X86_INSTRUCTION_MAX_BYTES];
		size_t size_bytes = image_read(
			scan->site->image, scan->site->offset + path->distance, code, sizeof(code));
		struct x86_instruction instruction =
			x86_decode(code, size_bytes, scan->abi->arch == ARCH_X86_64);

		path->distance += instruction.size_bytes;
		outcome = execute(scan, path, &instruction);
	}
	return outcome;
}

static void rule_of_path(const struct abi *abi, const uint8_t *by_encoding, const struct path *path,
			 struct rule *rule)
{
	*rule = abi->at_entry;
	rule->cfa.offset += path->sp;
	for (unsigned int i = 0; i < abi->register_count; i++)
		if (path->popped >> i & 1)
			rule_save(rule, by_encoding[i],
				  location_at_cfa(path->slots[i] - rule->cfa.offset));
}

bool x86_scan(const struct abi *abi, const uint8_t *by_encoding, const struct site *site,
	      struct rule *rule)
{
	struct scan scan = { .abi = abi, .site = site, .path_count = 1 };

	while (scan.path_count) {
		struct path path = scan.paths[--scan.path_count];
		enum outcome outcome = follow(&scan, &path);

		if (outcome == USES_FRAME_POINTER) {
			*rule = abi->by_frame_pointer;
			return true;
		}
		/* A frame that made a call has more on its stack than its return address, in all
		 * but 32-bit code. So this path ran off a call that never returns. */
		if (outcome == RETURNS && (site->exact || path.sp || abi->arch == ARCH_I386)) {
			rule_of_path(abi, by_encoding, &path, rule);
			return true;
		}
	}
	return false;
}
