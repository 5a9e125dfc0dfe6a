/* One line per distinct stack, as flame graph tools read: "comm;root;...;leaf WEIGHT". */
#include "export/format.h"

struct folder {
	const struct sonde_profile *profile;
	struct strpool texts;
	struct buffer text;
	ARRAY(const char *) names; /* sorted and distinct */
	/* A name's place in that order. Stacks that read the same have the same ranks. */
	uint32_t *site_ranks, *context_ranks;
	ARRAY(const struct profile_stack *) stacks;
};

static const char *intern_name(struct folder *folder, const char *format, const char *name)
{
	char *text;

	folder->text.size_bytes = 0;
	buffer_printf(&folder->text, format, name);
	if (folder->text.failed)
		return NULL;
	text = (char *)folder->text.bytes;
	for (char *at = text; (at = strchr(at, ';'));)
		*at = ':';
	return strpool_add(&folder->texts, text, folder->text.size_bytes);
}

/* Code without a symbol is named after its module, which keeps a flame graph readable. */
static const char *function_name(struct folder *folder, const struct function *function)
{
	const char *module = folder->profile->sites.modules.items[function->module].name;

	if (function->name)
		return intern_name(folder, "%s", function->name);
	return intern_name(folder, module[0] == '[' ? "%s" : "[%s]", module);
}

static int compare_names(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool rank_names(struct folder *folder, const char **given, size_t count, struct table *ranks)
{
	for (size_t i = 0; i < count; i++) {
		if (!given[i])
			return false;
		if (!table_get(ranks, (uintptr_t)given[i], 0) &&
		    (!table_put(ranks, (uintptr_t)given[i], 0, 1) ||
		     !array_push(&folder->names, given[i])))
			return false;
	}
	array_sort(&folder->names, compare_names);
	for (size_t i = 0; i < folder->names.count; i++) {
		if (!table_put(ranks, (uintptr_t)folder->names.items[i], 0, i + 1))
			return false;
	}
	return true;
}

static bool name_everything(struct folder *folder)
{
	const struct sonde_profile *profile = folder->profile;
	const struct sites *sites = &profile->sites;
	size_t function_count = sites->functions.count,
	       count = function_count + profile->contexts.count;
	const char **given = calloc(count, sizeof(*given));
	struct table ranks = { 0 };
	bool done;

	folder->site_ranks = calloc(sites->list.count, sizeof(uint32_t));
	folder->context_ranks = calloc(profile->contexts.count + 1, sizeof(uint32_t));
	done = given && folder->site_ranks && folder->context_ranks;
	for (size_t i = 0; done && i < count; i++)
		given[i] = i < function_count
				   ? function_name(folder, &sites->functions.items[i])
				   : intern_name(folder, "%s",
						 profile->contexts.items[i - function_count].comm);
	done = done && rank_names(folder, given, count, &ranks);
	for (size_t i = 0; done && i < sites->list.count; i++)
		folder->site_ranks[i] =
			table_get(&ranks, (uintptr_t)given[sites->list.items[i].function], 0) - 1;
	for (size_t i = 0; done && i < profile->contexts.count; i++)
		folder->context_ranks[i] =
			table_get(&ranks, (uintptr_t)given[function_count + i], 0) - 1;
	table_free(&ranks);
	free(given);
	return done;
}

static int compare_stacks(const void *left, const void *right, void *context)
{
	const struct profile_stack *a = *(const struct profile_stack *const *)left;
	const struct profile_stack *b = *(const struct profile_stack *const *)right;
	const struct folder *folder = context;
	int order = COMPARE(folder->context_ranks[a->context], folder->context_ranks[b->context]);
	uint32_t ours = a->depth, theirs = b->depth;

	for (; !order && ours && theirs; ours--, theirs--)
		order = COMPARE(folder->site_ranks[a->sites[ours - 1]],
				folder->site_ranks[b->sites[theirs - 1]]);
	return order ? order : COMPARE(ours, theirs);
}

static void write_lines(struct folder *folder, struct output *out)
{
	const struct profile_stack **stacks = folder->stacks.items;
	const char **names = folder->names.items;
	uint64_t weight = 0;

	for (size_t i = 0; i < folder->stacks.count && !out->failure; i++) {
		weight += stacks[i]->weight;
		if (i + 1 < folder->stacks.count &&
		    !compare_stacks(&stacks[i], &stacks[i + 1], folder))
			continue;
		output_text(out, names[folder->context_ranks[stacks[i]->context]]);
		for (uint32_t depth = stacks[i]->depth; depth; depth--) {
			output_char(out, ';');
			output_text(out, names[folder->site_ranks[stacks[i]->sites[depth - 1]]]);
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
	struct folder folder = { .profile = profile };
	bool done = name_everything(&folder);

	for (size_t i = 0; done && i < profile->stacks.count; i++) {
		if (stack_context(profile, profile->stacks.items[i])->event == job->event)
			done = array_push(&folder.stacks, profile->stacks.items[i]);
	}
	if (done && folder.stacks.count && folder.names.count) {
		qsort_r(folder.stacks.items, folder.stacks.count, sizeof(*folder.stacks.items),
			compare_stacks, &folder);
		write_lines(&folder, job->out);
	}
	strpool_free(&folder.texts);
	buffer_free(&folder.text);
	array_free(&folder.names);
	array_free(&folder.stacks);
	free(folder.site_ranks);
	free(folder.context_ranks);
	return done ? 0 : fail_memory(job->error);
}
