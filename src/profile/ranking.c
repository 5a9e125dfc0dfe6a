#include "profile/ranking.h"

enum {
	NONE, /* not yet known, or out of memory */
	EMPTY_GROUP,
};

#define NO_ROW UINT32_MAX

/* What is known of a site in one role, with the row that it last led to. */
struct ranking_site {
	uint32_t group;
	uint32_t context_group;
	uint32_t row;
};

/* A sampled instruction belongs to the function that the binary has, but to its innermost line. */
enum role {
	ROLE_FRAME,
	ROLE_SELF,
	ROLE_COUNT
};

static const char *take_text(struct ranking *ranking)
{
	size_t length = ranking->text.size_bytes;

	ranking->text.size_bytes = 0;
	if (ranking->text.failed)
		return NULL;
	return strpool_add(&ranking->texts, length ? (const char *)ranking->text.bytes : "",
			   length);
}

/* Groups are interned key by key: each step maps a group and one more column to a longer group. */
static uint32_t extend_group(struct ranking *ranking, uint32_t group, size_t key, uint32_t function)
{
	size_t columns_bytes = ranking->plan->order.count * sizeof(const char *);
	uint64_t prefix = (uint64_t)function << 32 | group, longer;
	const char *text = take_text(ranking), **columns;

	if (!text)
		return NONE;
	longer = table_get(&ranking->group_index, prefix, (uintptr_t)text * SORT_KEYS_MAX + key);
	if (longer)
		return (uint32_t)longer;
	longer = ranking->groups.count;
	columns = arena_copy(&ranking->texts.arena, ranking->groups.items[group].columns,
			     columns_bytes);
	if (!columns || !array_push(&ranking->groups, (struct ranking_group){ columns }) ||
	    !table_put(&ranking->group_index, prefix, (uintptr_t)text * SORT_KEYS_MAX + key,
		       longer))
		return NONE;
	columns[key] = text;
	return (uint32_t)longer;
}

static uint32_t group_context(struct ranking *ranking, uint32_t context)
{
	uint32_t group = EMPTY_GROUP;

	for (size_t key = 0; key < ranking->plan->order.count && group; key++) {
		if (!ranking->plan->order.keys[key]->describe_context)
			continue;
		ranking->plan->order.keys[key]->describe_context(
			&ranking->profile->contexts.items[context], &ranking->text);
		group = extend_group(ranking, group, key, 0);
	}
	return group;
}

static uint32_t group_site(struct ranking *ranking, uint32_t site, enum role role)
{
	const struct sites *sites = &ranking->profile->sites;
	uint32_t group = EMPTY_GROUP;

	for (size_t i = 0; i < ranking->plan->order.count && group; i++) {
		const struct sort_key *key = ranking->plan->order.keys[i];
		uint32_t shown =
			key->per_function && role == ROLE_SELF ? site_outermost(sites, site) : site;

		if (!key->describe_site)
			continue;
		key->describe_site(sites, shown, &ranking->text);
		group = extend_group(ranking, group, i,
				     key->per_function ? sites->list.items[shown].function : 0);
	}
	return group;
}

static bool look_up_row(struct ranking *ranking, uint32_t context_group, uint32_t site,
			enum role role)
{
	struct ranking_site *known = &ranking->sites[(size_t)site * ROLE_COUNT + role];
	const struct sites *sites = &ranking->profile->sites;
	uint64_t number;

	known->context_group = context_group;
	known->row = NO_ROW;
	if (!site_is_listed(sites, role == ROLE_SELF ? site_outermost(sites, site) : site,
			    ranking->plan->dsos, ranking->plan->symbols))
		return true;
	if (ranking->plan->named_only && !site_function(sites, site)->name)
		return true;
	if (!known->group)
		known->group = group_site(ranking, site, role);
	if (!known->group)
		return false;
	number = table_get(&ranking->row_index, context_group, known->group);
	if (!number) {
		struct ranking_row row = { .context_group = context_group,
					   .site_group = known->group,
					   .height = UINT32_MAX };

		number = ranking->rows.count + 1;
		if (!array_push(&ranking->rows, row) ||
		    !table_put(&ranking->row_index, context_group, known->group, number))
			return false;
	}
	known->row = (uint32_t)number - 1;
	return true;
}

static inline bool note_row(struct ranking *ranking, uint32_t context_group, uint32_t site,
			    enum role role, uint32_t depth)
{
	const struct ranking_site *known = &ranking->sites[(size_t)site * ROLE_COUNT + role];
	struct ranking_row *row;

	if (known->context_group != context_group &&
	    !look_up_row(ranking, context_group, site, role))
		return false;
	if (known->row == NO_ROW)
		return true;
	row = &ranking->rows.items[known->row];
	if (row->visit != ranking->visit) {
		row->visit = ranking->visit;
		ranking->occurrences.items[ranking->occurrences.count++] = (struct occurrence){
			.row = known->row, .depth = depth, .is_self = role == ROLE_SELF
		};
	}
	return true;
}

int ranking_locate(struct ranking *ranking, const struct profile_stack *stack)
{
	uint32_t *group = &ranking->context_groups[stack->context];

	if (!*group)
		*group = group_context(ranking, stack->context);
	ranking->occurrences.count = 0;
	ranking->visit++;
	if (!*group || !array_reserve(&ranking->occurrences, (size_t)stack->depth + 1) ||
	    !note_row(ranking, *group, stack->self, ROLE_SELF, stack->depth))
		return -ENOMEM;
	/* From the root, so that a recursive function is found at its outermost call. */
	for (uint32_t depth = ranking->plan->children ? stack->depth : 0; depth; depth--) {
		if (!note_row(ranking, *group, stack->sites[depth - 1], ROLE_FRAME, depth))
			return -ENOMEM;
	}
	return 0;
}

static int count_stack(void *context, const struct profile_stack *stack)
{
	struct ranking *ranking = context;

	if (stack_context(ranking->profile, stack)->event != ranking->event)
		return 0;
	if (ranking_locate(ranking, stack))
		return -ENOMEM;
	for (size_t i = 0; i < ranking->occurrences.count; i++) {
		const struct occurrence *found = &ranking->occurrences.items[i];
		struct ranking_row *row = &ranking->rows.items[found->row];

		if (found->is_self) {
			row->self_weight += stack->weight;
			row->self_samples += stack->samples;
		}
		row->total_weight += stack->weight;
		row->stack_count++;
		row->height = MIN(row->height,
				  found->is_self ? stack->depth : stack->depth - found->depth);
	}
	return 0;
}

const char *ranking_column(const struct ranking *ranking, const struct ranking_row *row, size_t key)
{
	bool of_site = ranking->plan->order.keys[key]->describe_site;

	return ranking->groups.items[of_site ? row->site_group : row->context_group].columns[key];
}

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct ranking *ranking = context;
	const struct ranking_row *a = &ranking->rows.items[*(const uint32_t *)left];
	const struct ranking_row *b = &ranking->rows.items[*(const uint32_t *)right];
	int order = COMPARE(b->total_weight, a->total_weight);

	if (!order && ranking->plan->children)
		order = COMPARE(a->height, b->height);
	for (size_t key = 0; !order && key < ranking->plan->order.count; key++) {
		const char *ours = ranking_column(ranking, a, key),
			   *theirs = ranking_column(ranking, b, key);

		order = ours == theirs ? 0 : strcmp(ours, theirs);
	}
	return order ? order : COMPARE(a, b);
}

int ranking_build(struct ranking *ranking, const struct sonde_profile *profile, uint32_t event,
		  const struct ranking_plan *plan)
{
	int result;

	*ranking = (struct ranking){ .profile = profile, .plan = plan, .event = event };
	ranking->context_groups = calloc(profile->contexts.count + 1, sizeof(uint32_t));
	ranking->sites = calloc(profile->sites.list.count * ROLE_COUNT, sizeof(*ranking->sites));
	if (!ranking->context_groups || !ranking->sites ||
	    !array_extend(&ranking->groups, EMPTY_GROUP + 1))
		return -ENOMEM;
	ranking->groups.items[EMPTY_GROUP].columns =
		arena_alloc(&ranking->texts.arena, plan->order.count * sizeof(const char *));
	if (!ranking->groups.items[EMPTY_GROUP].columns)
		return -ENOMEM;
	result = profile_each_stack(profile, count_stack, ranking);
	if (result)
		return result;
	for (uint32_t row = 0; row < ranking->rows.count; row++) {
		if (!array_push(&ranking->sorted, row))
			return -ENOMEM;
	}
	if (ranking->sorted.count)
		qsort_r(ranking->sorted.items, ranking->sorted.count, sizeof(uint32_t),
			compare_rows, ranking);
	return 0;
}

void ranking_free(struct ranking *ranking)
{
	array_free(&ranking->rows);
	array_free(&ranking->sorted);
	array_free(&ranking->occurrences);
	array_free(&ranking->groups);
	free(ranking->context_groups);
	free(ranking->sites);
	table_free(&ranking->group_index);
	table_free(&ranking->row_index);
	strpool_free(&ranking->texts);
	buffer_free(&ranking->text);
}
