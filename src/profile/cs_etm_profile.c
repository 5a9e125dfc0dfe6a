/* The exact profile: a trace's call tree, as weighted stacks. Every instruction counts as one
 * sample of weight one, and they are added in bulk. */
#include <gelf.h>

#include "profile/cs_etm.h"
#include "trace/jobs.h"

enum {
	FRAMES_MAX = 2048
};

struct feeder {
	struct cs_etm *etm;
	struct sonde_profile *profile;
	struct trace_tree tree;
	uint32_t event;
	ARRAY(int) contexts;		  /* the profile's for each of the tree's, or -1 */
	ARRAY(struct site_range) callers; /* by label, once needed */
	ARRAY(bool) births; /* for each of the tree's origins, whether nothing ran before it */
	/* Room for the sampled instruction's sites, and then the callers of the present node. */
	ARRAY(uint32_t) sites;
	enum verdict verdict;
};

static struct site_range sites_at(struct feeder *feeder, const struct trace_label *label,
				  uint64_t address)
{
	return sites_in_image(&feeder->profile->sites, label->mapping->image,
			      mapping_offset(label->mapping, address),
			      mapping_is_kernel(label->mapping) ? PRIVILEGE_KERNEL : PRIVILEGE_USER,
			      0);
}

static struct site_range caller_sites(struct feeder *feeder, uint32_t number)
{
	const struct trace_label *label = &feeder->tree.labels.list.items[number];
	struct site_range *known = &feeder->callers.items[number];

	if (!known->count)
		*known = sites_at(feeder, label, label->address + MAX(label->size_bytes, 1) - 1);
	return *known;
}

static bool is_in_entry(const struct feeder *feeder, struct site_range sites)
{
	return site_function(&feeder->profile->sites, sites.first + sites.count - 1)->is_entry;
}

static bool is_entry_point(const struct tree_origin *origin)
{
	struct image *image = origin->mapping->image;
	Elf *elf = image ? image_elf(image) : NULL;
	uint64_t address;
	GElf_Ehdr header;

	return elf && gelf_getehdr(elf, &header) &&
	       image_link_address(image, mapping_offset(origin->mapping, origin->address),
				  &address) &&
	       (address | 1) == (header.e_entry | 1); /* which is odd for T32 */
}

/* A stripped loader or C library has no name for its outermost frames. But a program that was seen
 * from its entry point has no others, nor has a thread that was seen from within clone(). */
static int find_births(struct feeder *feeder)
{
	for (size_t i = 0; i < feeder->tree.origins.count; i++) {
		const struct tree_origin *origin = &feeder->tree.origins.items[i];
		struct site_range sites =
			sites_at(feeder, &(struct trace_label){ .mapping = origin->mapping },
				 origin->address);

		if (!sites.count || !array_push(&feeder->births, is_in_entry(feeder, sites) ||
									 is_entry_point(origin)))
			return -ENOMEM;
	}
	return 0;
}

static int find_callers(struct feeder *feeder, const struct tree_node *node)
{
	const struct tree_node *nodes = feeder->tree.nodes.items;
	uint64_t max_stack = feeder->etm->stream->input->max_stack, depth = 1;
	bool with_stacks = feeder->profile->detail & PROFILE_STACKS;
	struct site_range root = { 0 };
	uint32_t origin = 0;

	feeder->sites.count = SOURCE_FRAMES_MAX;
	for (uint32_t at = node->parent; at != TREE_UNKNOWN && depth < FRAMES_MAX;
	     at = nodes[at].parent) {
		if (nodes[at].label == LABEL_NONE) {
			origin = nodes[at].parent == TREE_UNKNOWN ? nodes[at].origin : 0;
			continue;
		}
		root = caller_sites(feeder, nodes[at].label);
		if (!root.count ||
		    !array_reserve(&feeder->sites, feeder->sites.count + root.count + 1))
			return -ENOMEM;
		depth++;
		for (uint32_t i = 0;
		     with_stacks && (!max_stack || depth <= max_stack) && i < root.count; i++)
			feeder->sites.items[feeder->sites.count++] = root.first + i;
	}
	if (!root.count)
		root = caller_sites(feeder, node->label);
	if (!root.count)
		return -ENOMEM;
	feeder->verdict = (origin && feeder->births.items[origin - 1]) || is_in_entry(feeder, root)
				  ? VERDICT_COMPLETE
				  : VERDICT_CUT_TRACE;
	if (with_stacks && feeder->verdict != VERDICT_COMPLETE)
		feeder->sites.items[feeder->sites.count++] = SITE_TRUNCATED;
	return 0;
}

static int add_weight(struct feeder *feeder, uint32_t context, struct site_range self,
		      uint64_t weight)
{
	struct sonde_profile *profile = feeder->profile;
	struct profile_event *event = &profile->events.items[feeder->event];
	uint32_t *sites = feeder->sites.items + SOURCE_FRAMES_MAX - self.count;
	struct profile_stack stack = { .samples = weight,
				       .weight = weight,
				       .context = (uint32_t)feeder->contexts.items[context],
				       .self = self.first,
				       .depth = 1 };

	if (!self.count)
		return -ENOMEM;
	event->samples += weight;
	event->weight += weight;
	if (feeder->contexts.items[context] < 0 ||
	    !samples_admit_site(feeder->etm->stream, self.first))
		return 0;
	event->verdicts[feeder->verdict] += weight;
	for (uint32_t i = 0; i < self.count; i++)
		sites[i] = self.first + i;
	if (profile->detail & PROFILE_STACKS)
		stack.depth = (uint32_t)feeder->sites.count - SOURCE_FRAMES_MAX + self.count;
	return profile_add(profile, &stack, sites) ? 0 : -ENOMEM;
}

/* Whether two instructions are the same to every view of this profile. */
static bool look_alike(const struct sonde_profile *profile, struct site_range one,
		       struct site_range other)
{
	const struct site *sites = profile->sites.list.items;

	if ((profile->detail & PROFILE_ADDRESSES) || one.count != other.count)
		return false;
	for (uint32_t i = 0; i < one.count; i++) {
		const struct site *left = &sites[one.first + i], *right = &sites[other.first + i];

		if (left->function != right->function || left->line != right->line ||
		    left->file != right->file)
			return false;
	}
	return true;
}

static int add_node(struct feeder *feeder, const struct tree_node *node)
{
	const struct trace_label *label = &feeder->tree.labels.list.items[node->label];
	uint64_t address = label->address, weight = 0;
	struct site_range self;

	if (find_callers(feeder, node))
		return -ENOMEM;
	if (!label->instructions)
		return add_weight(feeder, node->context, caller_sites(feeder, node->label),
				  node->instructions);
	self = sites_at(feeder, label, address);
	for (uint32_t i = 0; i < label->instructions; i++) {
		struct site_range here = sites_at(feeder, label, address);

		if (i && !look_alike(feeder->profile, self, here)) {
			if (add_weight(feeder, node->context, self, weight))
				return -ENOMEM;
			self = here;
			weight = 0;
		}
		weight += node->instructions / label->instructions;
		address += capture_instruction_bytes(feeder->etm->capture, label->mapping,
						     label->isa, address);
	}
	return add_weight(feeder, node->context, self, weight);
}

static int add_contexts(struct feeder *feeder)
{
	for (size_t i = 0; i < feeder->tree.contexts.count; i++) {
		const struct tree_context *known = &feeder->tree.contexts.items[i];
		struct profile_context context = { .comm = cs_etm_comm(feeder->etm, &known->thread),
						   .pid = known->thread.pid,
						   .tid = known->thread.tid,
						   .cpu = known->cpu,
						   .event = feeder->event };
		int index = -1;

		if (!context.comm)
			return -ENOMEM;
		if (known->admitted && filter_admits_thread(&feeder->etm->stream->filter,
							    context.pid, context.tid, context.comm))
			index = profile_context(feeder->profile, context);
		if (index == -ENOMEM || !array_push(&feeder->contexts, index))
			return -ENOMEM;
	}
	return 0;
}

static int add_tree(struct feeder *feeder)
{
	const struct meta_event *event =
		samples_event(feeder->etm->stream, feeder->etm->instruction_event);
	struct attr attr = event->attr;
	int index;

	attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
	index = profile_event(feeder->profile, event->name, &attr);
	feeder->event = (uint32_t)index;
	if (index < 0 || add_contexts(feeder) || find_births(feeder) ||
	    !array_extend(&feeder->callers, feeder->tree.labels.list.count) ||
	    !array_reserve(&feeder->sites, SOURCE_FRAMES_MAX + 1))
		return -ENOMEM;
	feeder->profile->events.items[index].exact = true;
	for (size_t i = 0; i < feeder->tree.nodes.count; i++) {
		const struct tree_node *node = &feeder->tree.nodes.items[i];

		if (node->instructions && feeder->tree.contexts.items[node->context].admitted &&
		    add_node(feeder, node))
			return -ENOMEM;
	}
	return 0;
}

static bool admits(const void *context, uint32_t cpu, uint64_t time_ns)
{
	const struct filter *filter = context;

	return intervals_admit(&filter->cpus, cpu) && intervals_admit(&filter->times, time_ns);
}

static int count_exactly(struct cs_etm *etm, struct sonde_profile *profile,
			 struct trace_tally *tally, struct sonde_error *error)
{
	const struct samples *stream = etm->stream;
	struct feeder feeder = { .etm = etm, .profile = profile };
	struct trace_jobs jobs = { .threads = stream->input->jobs,
				   .tree = &feeder.tree,
				   .progress = stream->input->progress,
				   .context = stream->input->context };
	int result;

	/* Sites that samples have made already must keep their meaning. */
	if (!profile->stacks.count && !profile->stack_file)
		sites_change_machine(&profile->sites, true);
	feeder.tree = (struct trace_tree){
		.labels = { .capture = etm->capture,
			    .by_address = profile->detail & (PROFILE_LINES | PROFILE_ADDRESSES),
			    .by_inlining = profile->sites.inlines },
		.by_cpu = profile->detail & PROFILE_CPUS,
		.admits = admits,
		.filter = &stream->filter,
		.timed = stream->filter.times.list.count,
	};
	result = trace_jobs_run(etm->capture, &jobs, tally, error);
	if (!result && add_tree(&feeder))
		result = fail_memory(error);
	trace_tree_free(&feeder.tree);
	array_free(&feeder.contexts);
	array_free(&feeder.callers);
	array_free(&feeder.births);
	array_free(&feeder.sites);
	return result;
}

static int keep_gaps(struct sonde_profile *profile, const struct trace_tally *tally)
{
	profile->trace.present = true;
	profile->trace.unplaced_instructions += tally->all.unplaced_instructions;
	for (size_t i = 0; i < tally->problems.count; i++) {
		struct profile_gaps gaps = { .count = tally->problems.items[i].count };
		char text[400];

		gaps.remedy = trace_problem_describe(&tally->problems.items[i], false, text,
						     sizeof(text));
		gaps.cause = strpool_add(&profile->sites.names, text, strlen(text));
		if (!gaps.cause || !array_push(&profile->trace.gaps, gaps))
			return -ENOMEM;
	}
	return 0;
}

int cs_etm_add_to_profile(struct cs_etm *etm, struct sonde_profile *profile,
			  struct sonde_error *error)
{
	struct trace_tally tally = { 0 };
	int result = etm->synthesizer ? 0 : count_exactly(etm, profile, &tally, error);

	if (!result &&
	    keep_gaps(profile, etm->synthesizer ? cs_etm_sample_tally(etm->synthesizer) : &tally))
		result = fail_memory(error);
	trace_tally_free(&tally);
	if (!result && (profile->detail & PROFILE_RANGES))
		result = cs_etm_count_ranges(etm, profile, error);
	if (!result && !etm->synthesizer &&
	    ((profile->detail & PROFILE_CALLS) ||
	     ((profile->detail & PROFILE_GAPS) && profile->trace.gaps.count)))
		result = cs_etm_collect_calls(etm, profile, error);
	return result;
}
