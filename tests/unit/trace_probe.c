/* Shows tests what the command does not.
 *
 *	trace_probe INPUT tree PIECE_BYTES THREADS	the totals, and a digest of the call tree
 *	trace_probe INPUT ranges			the profile's ranges and branches
 *	trace_probe INPUT calls				functions as they are entered and left
 */
#include <inttypes.h>
#include <stdio.h>

#include "profile/profile.h"
#include "trace/follower.h"
#include "trace/handle.h"

static int print_tree(struct capture *capture, size_t piece_bytes, uint64_t threads)
{
	struct trace_tree tree = { .labels = { .capture = capture, .by_address = true } };
	struct trace_jobs jobs = { .threads = threads, .tree = &tree };
	struct trace_tally tally = { 0 };
	uint64_t digest = 0;
	int result;

	capture->piece_bytes = piece_bytes;
	result = trace_jobs_run(capture, &jobs, &tally, NULL);
	for (size_t i = 0; i < tree.nodes.count; i++) {
		uint64_t path = 0;

		for (size_t at = i; at; at = tree.nodes.items[at].parent) {
			if (tree.nodes.items[at].label)
				path = hash_pair(
					path,
					tree.labels.list.items[tree.nodes.items[at].label].address);
		}
		digest += path * tree.nodes.items[i].instructions;
	}
	printf("%" PRIu64 " %" PRIu64 " %" PRIx64 "\n", tally.all.instructions, tally.all.gaps,
	       digest);
	trace_tally_free(&tally);
	trace_tree_free(&tree);
	return result;
}

static int print_ranges(const struct sonde_input *input)
{
	struct sonde_profile *profile;
	int result = profile_load(input, PROFILE_RANGES, &profile, NULL);

	if (result)
		return result;
	for (size_t i = 0; i < profile->trace.branches.count; i++) {
		const struct profile_branch *branch = &profile->trace.branches.items[i];
		const struct profile_range *from = &profile->trace.ranges.items[branch->from];

		printf("%" PRIx64 " %" PRIx64 " %" PRIu64 " of %" PRIu64 "\n",
		       from->offset + from->size_bytes - from->last_bytes,
		       profile->trace.ranges.items[branch->to].offset, branch->count, from->count);
	}
	sonde_profile_free(profile);
	return 0;
}

static int print_change(void *context, const struct call_change *change)
{
	const struct symbol *symbol;

	(void)context;
	if (change->kind != CALL_ENTERS && change->kind != CALL_LEAVES)
		return 0;
	symbol = image_symbol(change->mapping->image,
			      mapping_offset(change->mapping, change->address), 0);
	printf("%c%s@%" PRIu64 "\n", change->kind == CALL_ENTERS ? '+' : '-',
	       symbol ? symbol->name : "?", change->instructions);
	return 0;
}

int main(int argc, char **argv)
{
	struct sonde_input input = { .size = sizeof(input),
				     .paths = (const char *const *)argv + 1,
				     .path_count = 1 };
	struct sonde_trace *trace;
	int result;

	if (argc < 3 || sonde_trace_open(&input, NULL, &trace, NULL))
		return 2;
	if (argc > 4)
		result = print_tree(trace->capture, strtoul(argv[3], NULL, 0),
				    strtoul(argv[4], NULL, 0));
	else if (!strcmp(argv[2], "ranges"))
		result = print_ranges(&input);
	else
		result = trace_call_changes(trace->capture, print_change, NULL, NULL);
	sonde_trace_close(trace);
	return result != 0;
}
