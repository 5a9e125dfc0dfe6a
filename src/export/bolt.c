/* BOLT's pre-aggregated profile. Addresses are those that the binary was linked for.
 *
 *	B FROM TO COUNT MISPREDICTED	a taken branch
 *	F FIRST LAST COUNT		instructions that ran without one
 *	f FIRST LAST COUNT		the same, after a return
 */
#include "export/executed.h"

static void write_address(struct output *out, const struct executed *executed, uint64_t offset)
{
	uint64_t address;

	output_char(out, ' ');
	if (offset != EXECUTED_ELSEWHERE &&
	    image_link_address(executed->module->image, offset, &address))
		output_hex(out, address, 0);
	else
		output_text(out, "X:0");
}

static void write_record(struct output *out, const struct executed *executed, char kind,
			 const struct executed_branch *record)
{
	if (!record->count)
		return;
	output_char(out, kind);
	write_address(out, executed, record->from);
	write_address(out, executed, record->to);
	output_char(out, ' ');
	output_decimal(out, record->count, 0);
	if (kind == 'B') {
		output_char(out, ' ');
		output_decimal(out, record->mispredicted, 0);
	}
	output_char(out, '\n');
}

/* BOLT counts the edges between the blocks that a record spans. So where trace's range did not
 * branch, the record has to reach the instruction after it. */
static void write_range(struct output *out, const struct executed *executed,
			const struct profile_range *range)
{
	struct executed_branch branching = { .from = range->offset,
					     .to = range_last(range),
					     .count = range->count };
	struct executed_branch passing = { .from = range->offset,
					   .to = range->offset + range->size_bytes };

	if (executed_together(executed, branching.to, passing.to)) {
		branching.count = range->taken_count;
		passing.count = range->count - range->taken_count;
	}
	write_record(out, executed, 'F', &branching);
	write_record(out, executed, 'F', &passing);
}

/* Where a call ends a block, the edge to the next is known only by the return. */
static void write_branch(struct output *out, const struct executed *executed,
			 const struct executed_branch *branch)
{
	struct executed_branch landing = { .from = branch->to,
					   .to = branch->to,
					   .count = branch->count };

	write_record(out, executed, 'B', branch);
	if (branch->to != EXECUTED_ELSEWHERE && !branch->is_call &&
	    executed_together(executed, branch->to, branch->to - 1) &&
	    !executed_together(executed, branch->to, branch->from))
		write_record(out, executed, 'f', &landing);
}

int export_bolt(const struct export_job *job)
{
	struct executed executed;
	int result = executed_init(&executed, job);

	for (size_t i = 0; !result && i < executed.branches.count; i++)
		write_branch(job->out, &executed, &executed.branches.items[i]);
	for (size_t i = 0; !result && i < executed.ranges.count; i++)
		write_range(job->out, &executed, &executed.ranges.items[i]);
	executed_free(&executed);
	return result;
}
