/* One line per distinct stack, as flame graph tools read: "comm;root;...;leaf WEIGHT". */
#include "export/format.h"
#include "profile/labels.h"

struct name {
	const char *text;
	uint32_t label;
};

struct folder {
	struct labels labels;
	struct arena texts;
	ARRAY(struct name) names; /* sorted */
	/* A name's first place in that order. Stacks that read the same have the same ranks. */
	ARRAY(uint32_t) site_ranks, context_ranks;
	ARRAY(const struct profile_stack *) stacks;
};

static bool add_name(struct folder *folder, uint32_t label)
{
	const char *name = folder->labels.list.items[label].name;
	char *text = arena_string(&folder->texts, name, strlen(name));

	if (!text)
		return false;
	for (char *at = text; (at = strchr(at, ';'));)
		*at = ':';
	return array_push(&folder->names, (struct name){ text, label });
}

static int compare_names(const void *left, const void *right)
{
	const struct name *a = left, *b = right;

	return strcmp(a->text, b->text);
}

/* Sorts the names, and turns the labels of sites and contexts into ranks. */
static bool rank_names(struct folder *folder)
{
	const struct name *names = folder->names.items;
	uint32_t *ranks = calloc(folder->names.count + 1, sizeof(*ranks));
	bool done = ranks;

	array_sort(&folder->names, compare_names);
	for (uint32_t i = 0, rank = 0; done && i < folder->names.count; i++) {
		if (compare_names(&names[i], &names[rank]))
			rank = i;
		ranks[names[i].label] = rank;
	}
	for (size_t i = 0; done && i < folder->labels.of_site.count; i++)
		done = array_push(&folder->site_ranks, ranks[folder->labels.of_site.items[i]]);
	for (size_t i = 0; done && i < folder->context_ranks.count; i++)
		folder->context_ranks.items[i] = ranks[folder->context_ranks.items[i]];
	free(ranks);
	return done;
}

static bool name_everything(struct folder *folder, const struct sonde_profile *profile)
{
	bool done = !labels_of_sites(&folder->labels, &profile->sites);

	for (size_t i = 0; done && i < profile->contexts.count; i++) {
		uint32_t label = labels_add(&folder->labels, profile->contexts.items[i].comm, "",
					    LABEL_THREAD);

		done = label != LABEL_NONE && array_push(&folder->context_ranks, label);
	}
	for (uint32_t label = 0; done && label < folder->labels.list.count; label++)
		done = add_name(folder, label);
	return done && rank_names(folder);
}

static int compare_stacks(const void *left, const void *right, void *context)
{
	const struct profile_stack *a = *(const struct profile_stack *const *)left;
	const struct profile_stack *b = *(const struct profile_stack *const *)right;
	const struct folder *folder = context;
	int order = COMPARE(folder->context_ranks.items[a->context],
			    folder->context_ranks.items[b->context]);
	uint32_t ours = a->depth, theirs = b->depth;

	for (; !order && ours && theirs; ours--, theirs--)
		order = COMPARE(folder->site_ranks.items[a->sites[ours - 1]],
				folder->site_ranks.items[b->sites[theirs - 1]]);
	return order ? order : COMPARE(ours, theirs);
}

static void write_lines(struct folder *folder, struct output *out)
{
	const struct profile_stack **stacks = folder->stacks.items;
	const struct name *names = folder->names.items;
	uint64_t weight = 0;

	for (size_t i = 0; i < folder->stacks.count && !out->failure; i++) {
		weight += stacks[i]->weight;
		if (i + 1 < folder->stacks.count &&
		    !compare_stacks(&stacks[i], &stacks[i + 1], folder))
			continue;
		output_text(out, names[folder->context_ranks.items[stacks[i]->context]].text);
		for (uint32_t depth = stacks[i]->depth; depth; depth--) {
			output_char(out, ';');
			output_text(
				out,
				names[folder->site_ranks.items[stacks[i]->sites[depth - 1]]].text);
		}
		output_char(out, ' ');
		output_decimal(out, weight, 0);
		output_char(out, '\n');
		weight = 0;
	}
}

int export_folded(const struct export_job *job)
{
	const struct sonde_profile *profile = job->profile;
	struct folder folder = { .labels.match = LABELS_BY_NAME };
	bool done = name_everything(&folder, profile);

	for (size_t i = 0; done && i < profile->stacks.count; i++) {
		if (stack_context(profile, profile->stacks.items[i])->event == job->event)
			done = array_push(&folder.stacks, profile->stacks.items[i]);
	}
	if (done && folder.stacks.count && folder.names.count) {
		qsort_r(folder.stacks.items, folder.stacks.count, sizeof(*folder.stacks.items),
			compare_stacks, &folder);
		write_lines(&folder, job->out);
	}
	labels_free(&folder.labels);
	arena_free(&folder.texts);
	array_free(&folder.names);
	array_free(&folder.stacks);
	array_free(&folder.site_ranks);
	array_free(&folder.context_ranks);
	return done ? 0 : fail_memory(job->error);
}
