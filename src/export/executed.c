#include "export/executed.h"

#include <gelf.h>

#include "export/executed_choice.h"
#include "symbols/spans.h"
#include "trace/code.h"

enum {
	X86_CALL_OPCODE = 0xe8,
	A64_TOP_BITS_MASK = 0xfc,
	A64_BL_TOP_BITS = 0x94,
};

static int compare_ranges(const void *left, const void *right)
{
	const struct profile_range *a = left, *b = right;

	return COMPARE(a->offset, b->offset) ?: COMPARE(a->size_bytes, b->size_bytes);
}

static int compare_branches(const void *left, const void *right)
{
	const struct executed_branch *a = left, *b = right;

	return COMPARE(a->to, b->to) ?: COMPARE(a->from, b->from);
}

static int compare_steps(const void *left, const void *right)
{
	const struct executed_step *a = left, *b = right;

	return COMPARE(a->offset, b->offset);
}

static bool gather_ranges(struct executed *executed, const struct profile_trace *trace,
			  const bool *chosen)
{
	struct profile_range *ranges;
	size_t kept = 0;

	for (size_t i = 0; i < trace->ranges.count; i++) {
		const struct profile_range *range = &trace->ranges.items[i];

		if (chosen[range->module] && range->count && !array_push(&executed->ranges, *range))
			return false;
	}
	array_sort(&executed->ranges, compare_ranges);
	ranges = executed->ranges.items;
	for (size_t i = 0; i < executed->ranges.count; i++) {
		if (kept && !compare_ranges(&ranges[kept - 1], &ranges[i])) {
			ranges[kept - 1].count += ranges[i].count;
			ranges[kept - 1].taken_count += ranges[i].taken_count;
		} else {
			ranges[kept++] = ranges[i];
		}
	}
	executed->ranges.count = kept;
	return true;
}

/* A branch stack does not tell a recursive call from a loop back to the function's start. */
static bool is_direct_call(struct image *image, uint64_t offset)
{
	GElf_Ehdr header;
	uint8_t code[4];

	if (!gelf_getehdr(image_elf(image), &header) ||
	    image_read(image, offset, code, sizeof(code)) != sizeof(code))
		return false;
	if (header.e_machine == EM_AARCH64)
		return (code[3] & A64_TOP_BITS_MASK) == A64_BL_TOP_BITS;
	return (header.e_machine == EM_X86_64 || header.e_machine == EM_386) &&
	       code[0] == X86_CALL_OPCODE;
}

static bool gather_branches(struct executed *executed, const struct profile_trace *trace,
			    const bool *chosen)
{
	struct executed_branch *branches;
	size_t kept = 0;

	for (size_t i = 0; i < trace->branches.count; i++) {
		const struct profile_branch *seen = &trace->branches.items[i];
		const struct profile_range *from = &trace->ranges.items[seen->from];
		const struct profile_range *to = &trace->ranges.items[seen->to];
		struct executed_branch branch = {
			.from = chosen[from->module] ? range_last(from) : EXECUTED_ELSEWHERE,
			.to = chosen[to->module] ? to->offset : EXECUTED_ELSEWHERE,
			.count = seen->count,
			.mispredicted = seen->mispredicted,
			.is_call = from->ending & TRACE_END_CALL,
		};

		if (chosen[from->module] && !from->instructions)
			branch.is_call = is_direct_call(executed->module->image, branch.from);
		if ((chosen[from->module] || chosen[to->module]) &&
		    !array_push(&executed->branches, branch))
			return false;
	}
	array_sort(&executed->branches, compare_branches);
	branches = executed->branches.items;
	for (size_t i = 0; i < executed->branches.count; i++) {
		if (kept && !compare_branches(&branches[kept - 1], &branches[i])) {
			branches[kept - 1].count += branches[i].count;
			branches[kept - 1].mispredicted += branches[i].mispredicted;
		} else {
			branches[kept++] = branches[i];
		}
	}
	executed->branches.count = kept;
	return true;
}

/* A range adds its count at its start and takes it away at its end. */
static bool sum_ranges(struct executed *executed)
{
	struct executed_step *steps;
	uint64_t count = 0;
	size_t kept = 0;

	for (size_t i = 0; i < executed->ranges.count; i++) {
		const struct profile_range *range = &executed->ranges.items[i];

		if (!array_push(&executed->steps,
				(struct executed_step){ range->offset, range->count }) ||
		    !array_push(&executed->steps,
				(struct executed_step){ range->offset + range->size_bytes,
							-range->count }))
			return false;
	}
	array_sort(&executed->steps, compare_steps);
	steps = executed->steps.items;
	for (size_t i = 0; i < executed->steps.count; i++) {
		count += steps[i].count;
		if (i + 1 == executed->steps.count || steps[i + 1].offset != steps[i].offset)
			steps[kept++] = (struct executed_step){ steps[i].offset, count };
	}
	executed->steps.count = kept;
	return true;
}

int executed_init(struct executed *executed, const struct export_job *job)
{
	const struct sites *sites = &job->profile->sites;
	bool *chosen, done;
	int index;

	*executed = (struct executed){ 0 };
	if (job->input->symbols)
		return fail(job->error, EINVAL,
			    "--symbols does not apply to a format that describes a whole binary");
	index = executed_choose(job);
	if (index < 0)
		return index;
	executed->module = &sites->modules.items[index];
	chosen = calloc(sites->modules.count, sizeof(*chosen));
	for (size_t i = 0; chosen && i < sites->modules.count; i++)
		chosen[i] = executed_same_build(executed->module, &sites->modules.items[i]);
	done = chosen && gather_ranges(executed, &job->profile->trace, chosen) &&
	       gather_branches(executed, &job->profile->trace, chosen) && sum_ranges(executed);
	free(chosen);
	return done ? 0 : fail_memory(job->error);
}

void executed_free(struct executed *executed)
{
	array_free(&executed->ranges);
	array_free(&executed->branches);
	array_free(&executed->steps);
}

/* Returns how many steps start at or before an offset. */
static size_t steps_up_to(const struct executed *executed, uint64_t offset)
{
	size_t low = 0, high = executed->steps.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (executed->steps.items[middle].offset <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

uint64_t executed_count(const struct executed *executed, uint64_t offset)
{
	size_t number = steps_up_to(executed, offset);

	return number ? executed->steps.items[number - 1].count : 0;
}

bool executed_together(const struct executed *executed, uint64_t one, uint64_t other)
{
	const struct symbol *symbol =
		one == EXECUTED_ELSEWHERE ? NULL : image_symbol(executed->module->image, one, 0);

	return symbol && other - symbol->offset < symbol->size_bytes;
}

bool executed_enters(const struct executed *executed, const struct executed_branch *branch)
{
	const struct symbol *target =
		branch->to == EXECUTED_ELSEWHERE
			? NULL
			: image_symbol(executed->module->image, branch->to, 0);

	return target && target->offset == branch->to &&
	       (branch->is_call || !executed_together(executed, branch->to, branch->from));
}

/* Returns the index of the first branch to an offset, or of where it would be. */
static size_t first_branch_to(const struct executed *executed, uint64_t offset)
{
	size_t low = 0, high = executed->branches.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (executed->branches.items[middle].to < offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Trace also enters a function after a gap, with no branch. A branch stack's latest branch has no
 * range after it. So each of the two counts may miss some. */
uint64_t executed_entries(const struct executed *executed, uint64_t offset)
{
	const struct executed_branch *branches = executed->branches.items;
	uint64_t count = executed_count(executed, offset), calls = 0;

	for (size_t i = first_branch_to(executed, offset);
	     i < executed->branches.count && branches[i].to == offset; i++) {
		if (branches[i].is_call || !executed_together(executed, offset, branches[i].from))
			calls += branches[i].count;
		else
			count -= MIN(count, branches[i].count);
	}
	return MAX(count, calls);
}

static bool is_in_copy(const struct executed *executed, uint64_t offset, uint64_t copy)
{
	struct source_frame frames[SOURCE_FRAMES_MAX];
	size_t count = offset == EXECUTED_ELSEWHERE
			       ? 0
			       : image_source(executed->module->image, offset, true, frames);

	while (count && frames[count - 1].copy != copy)
		count--;
	return count;
}

uint64_t executed_inlined_entries(const struct executed *executed, uint64_t offset, uint64_t copy)
{
	const struct executed_branch *branches = executed->branches.items;
	uint64_t count = executed_count(executed, offset);

	if (!count || is_in_copy(executed, offset - 1, copy))
		return 0;
	for (size_t i = first_branch_to(executed, offset);
	     i < executed->branches.count && branches[i].to == offset; i++) {
		if (is_in_copy(executed, branches[i].from, copy))
			count -= MIN(count, branches[i].count);
	}
	return count;
}

static bool function_ran(const struct executed *executed, uint64_t offset)
{
	const struct symbol *symbol = image_symbol(executed->module->image, offset, 0);
	uint64_t start = symbol ? symbol->offset : offset;
	size_t next = steps_up_to(executed, start);

	return executed_count(executed, start) ||
	       (symbol && next < executed->steps.count &&
		executed->steps.items[next].offset - start < symbol->size_bytes) ||
	       executed_entries(executed, start);
}

static int visit_span(const struct executed *executed, const struct span *span,
		      executed_piece_fn *function, void *context)
{
	struct source_frame frames[SOURCE_FRAMES_MAX];
	struct executed_piece piece = { .offset = span->start, .frames = frames };
	size_t next = steps_up_to(executed, span->start);

	for (;; piece.offset = executed->steps.items[next++].offset) {
		piece.count = next ? executed->steps.items[next - 1].count : 0;
		/* The step after a branch stack's range starts inside an instruction. */
		piece.frame_count =
			piece.count || piece.offset == span->start
				? image_source(executed->module->image, piece.offset, true, frames)
				: 0;
		if (piece.frame_count && function(context, &piece))
			return -ENOMEM;
		if (next == executed->steps.count ||
		    executed->steps.items[next].offset >= span->end)
			return 0;
	}
}

int executed_visit(const struct executed *executed, bool everything, executed_piece_fn *function,
		   void *context, struct sonde_error *error)
{
	struct spans lines = { 0 };
	int result = image_line_spans(executed->module->image, &lines);
	bool has_lines = lines.all.count;

	for (size_t i = 0; !result && i < lines.all.count; i++) {
		if (everything || function_ran(executed, lines.all.items[i].start))
			result = visit_span(executed, &lines.all.items[i], function, context);
	}
	spans_free(&lines);
	if (result)
		return fail_memory(error);
	if (has_lines)
		return 0;
	result = fail(error, ENODATA, "%s has no source lines", executed->module->path);
	error_remedy(error, "build it with -g, or install its debug file");
	return result;
}
