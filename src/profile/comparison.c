#include "profile/comparison.h"

#include <math.h>

/* Identical runs differ by about this much in time, and by less in what they merely count. */
#define TIME_NOISE 0.05
#define COUNT_NOISE 0.01

/* What the findings beneath a path add up to. */
struct explained {
	struct evidence sides[SIDE_COUNT];
	double highest_low, lowest_high;
	uint32_t count;
	bool is_finding;
	bool covers; /* it stands for the findings beneath it */
};

/* What was counted exactly has no error of sampling. */
static void add_stack(struct compared *compared, const struct profile_stack *stack, bool exact)
{
	double weight = (double)stack->weight;

	compared->weight += weight;
	if (!exact)
		compared->variance += weight * weight / (double)MAX(stack->samples, 1);
}

static void end_recording(struct compared *compared, enum side side)
{
	compared->sides[side].weight += compared->weight;
	compared->sides[side].weight_squares += compared->weight * compared->weight;
	compared->sides[side].sampling_variance += compared->variance;
	compared->weight = compared->variance = 0;
}

static int add_path_and_functions(struct comparison *comparison, const struct profile_stack *stack,
				  bool exact)
{
	const uint32_t *labels = comparison->labels.of_site.items;
	uint32_t path = paths_follow(&comparison->paths, PATH_ROOT, labels, stack);

	if (path == PATH_NONE || !array_extend(&comparison->by_path, comparison->paths.list.count))
		return -ENOMEM;
	add_stack(&comparison->by_path.items[path], stack, exact);
	add_stack(&comparison->by_label.items[labels[stack->sites[0]]].self, stack, exact);
	for (uint32_t depth = 0; depth < stack->depth; depth++) {
		struct compared_function *function =
			&comparison->by_label.items[labels[stack->sites[depth]]];

		if (function->last_stack != stack)
			add_stack(&function->total, stack, exact);
		function->last_stack = stack;
	}
	return 0;
}

int comparison_add(struct comparison *comparison, enum side side,
		   const struct sonde_profile *profile, uint32_t event)
{
	const struct profile_event *compared = &profile->events.items[event];

	comparison->attr = compared->attr;
	comparison->event =
		strpool_add(&comparison->labels.names, compared->name, strlen(compared->name));
	if (!comparison->event || labels_of_sites(&comparison->labels, &profile->sites) ||
	    !array_extend(&comparison->by_label, comparison->labels.list.count))
		return -ENOMEM;
	for (size_t i = 0; i < profile->stacks.count; i++) {
		if (stack_context(profile, profile->stacks.items[i])->event == event &&
		    add_path_and_functions(comparison, profile->stacks.items[i], compared->exact))
			return -ENOMEM;
	}
	for (size_t path = comparison->by_path.count; path--;) {
		struct compared *own = &comparison->by_path.items[path];
		struct compared *parent =
			&comparison->by_path.items[comparison->paths.list.items[path].parent];

		if (path != PATH_ROOT) {
			parent->weight += own->weight;
			parent->variance += own->variance;
		}
		end_recording(own, side);
	}
	for (size_t label = 0; label < comparison->by_label.count; label++) {
		end_recording(&comparison->by_label.items[label].self, side);
		end_recording(&comparison->by_label.items[label].total, side);
		comparison->by_label.items[label].last_stack = NULL;
	}
	comparison->samples[side] += compared->kept_samples;
	comparison->estimator.recordings[side]++;
	return 0;
}

static double run_noise(const struct attr *attr)
{
	uint32_t generic = (uint32_t)attr->config;

	if (attr->type == PERF_TYPE_HARDWARE)
		return generic == PERF_COUNT_HW_INSTRUCTIONS ||
				       generic == PERF_COUNT_HW_BRANCH_INSTRUCTIONS
			       ? COUNT_NOISE
			       : TIME_NOISE;
	return attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_PAGE_FAULTS
		       ? COUNT_NOISE
		       : TIME_NOISE;
}

static bool is_heavy(const struct estimator *estimator, const struct compared *compared)
{
	for (int side = 0; side < SIDE_COUNT; side++) {
		if (compared->sides[side].weight >=
		    estimator->least_change * (double)estimator->recordings[side])
			return true;
	}
	return false;
}

/* Only what could change enough is a comparison, and a path that never forks is a single one. */
static size_t count_comparisons(const struct comparison *comparison)
{
	size_t count = 0;

	for (size_t path = 0; path < comparison->by_path.count; path++) {
		const struct compared *own = &comparison->by_path.items[path];
		const struct compared *parent =
			&comparison->by_path.items[comparison->paths.list.items[path].parent];

		count += is_heavy(&comparison->estimator, own) &&
			 (path == PATH_ROOT ||
			  own->sides[SIDE_BEFORE].weight != parent->sides[SIDE_BEFORE].weight ||
			  own->sides[SIDE_AFTER].weight != parent->sides[SIDE_AFTER].weight);
	}
	for (size_t label = 0; label < comparison->by_label.count; label++)
		count += is_heavy(&comparison->estimator, &comparison->by_label.items[label].self);
	return count;
}

static void calibrate(struct comparison *comparison, double least_share)
{
	const struct evidence *totals = comparison->by_path.items[PATH_ROOT].sides;
	struct estimator *estimator = &comparison->estimator;

	estimator->run_noise = run_noise(&comparison->attr);
	for (int side = 0; side < SIDE_COUNT; side++) {
		double total = totals[side].weight;

		estimator->sample_weight = fmax(estimator->sample_weight,
						fmax(total / (double)comparison->samples[side], 1));
		estimator->least_change =
			fmax(estimator->least_change,
			     least_share * total / (double)estimator->recordings[side]);
	}
	estimator->critical = estimate_critical(count_comparisons(comparison));
}

/* A path is a finding if it changed by more than the findings beneath it explain. It replaces them
 * if there are several and all of them changed just as it did. */
static void judge_path(const struct comparison *comparison, uint32_t path,
		       struct explained *beneath)
{
	const struct evidence *whole = comparison->by_path.items[path].sides;
	struct change change = comparison_of_path(comparison, path);
	double ratio = change.weights[SIDE_AFTER] / change.weights[SIDE_BEFORE];
	struct evidence rest[SIDE_COUNT];

	if (!change.significant)
		return;
	for (int side = 0; side < SIDE_COUNT; side++) {
		double weight = whole[side].weight - beneath->sides[side].weight;
		double share = whole[side].weight > 0 ? weight / whole[side].weight : 0;

		rest[side] = (struct evidence){ weight, whole[side].weight_squares * share * share,
						whole[side].sampling_variance -
							beneath->sides[side].sampling_variance };
	}
	beneath->covers = beneath->count > 1 && ratio >= beneath->highest_low &&
			  ratio <= beneath->lowest_high;
	beneath->is_finding =
		beneath->covers || estimate_change(&comparison->estimator, rest).significant;
	if (!beneath->is_finding)
		return;
	beneath->highest_low = beneath->count && !beneath->covers
				       ? fmax(beneath->highest_low, change.low)
				       : change.low;
	beneath->lowest_high = beneath->count && !beneath->covers
				       ? fmin(beneath->lowest_high, change.high)
				       : change.high;
	beneath->count = beneath->covers ? 1 : beneath->count + 1;
	memcpy(beneath->sides, whole, sizeof(beneath->sides));
}

static void pass_up(const struct explained *child, struct explained *parent)
{
	if (!child->count)
		return;
	for (int side = 0; side < SIDE_COUNT; side++) {
		parent->sides[side].weight += child->sides[side].weight;
		parent->sides[side].sampling_variance += child->sides[side].sampling_variance;
	}
	parent->highest_low = fmax(parent->highest_low, child->highest_low);
	parent->lowest_high =
		parent->count ? fmin(parent->lowest_high, child->lowest_high) : child->lowest_high;
	parent->count += child->count;
}

static int find_paths(struct comparison *comparison)
{
	struct explained *explained = calloc(comparison->by_path.count, sizeof(*explained));
	const struct path *paths = comparison->paths.list.items;
	bool done = explained;

	for (uint32_t path = (uint32_t)comparison->by_path.count; done && path--;) {
		if (is_heavy(&comparison->estimator, &comparison->by_path.items[path]))
			judge_path(comparison, path, &explained[path]);
		if (path != PATH_ROOT)
			pass_up(&explained[path], &explained[paths[path].parent]);
	}
	for (uint32_t path = 0; done && path < comparison->by_path.count; path++) {
		if (path != PATH_ROOT && explained[paths[path].parent].covers)
			explained[path].covers = true;
		else if (explained[path].is_finding)
			done = array_push(&comparison->findings,
					  (struct finding){ FINDING_PATH, path,
							    comparison_of_path(comparison, path) });
	}
	free(explained);
	return done ? 0 : -ENOMEM;
}

static int find_functions(struct comparison *comparison)
{
	for (uint32_t label = 0; label < comparison->by_label.count; label++) {
		const struct compared_function *function = &comparison->by_label.items[label];
		struct finding self = { FINDING_SELF, label,
					estimate_change(&comparison->estimator,
							function->self.sides) };
		struct finding total = { FINDING_TOTAL, label,
					 estimate_change(&comparison->estimator,
							 function->total.sides) };
		bool same = self.change.weights[SIDE_BEFORE] == total.change.weights[SIDE_BEFORE] &&
			    self.change.weights[SIDE_AFTER] == total.change.weights[SIDE_AFTER];

		if ((self.change.significant && !array_push(&comparison->findings, self)) ||
		    (total.change.significant && !same &&
		     !array_push(&comparison->findings, total)))
			return -ENOMEM;
	}
	return 0;
}

static int compare_findings(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;
	int order = COMPARE(a->kind != FINDING_PATH, b->kind != FINDING_PATH);

	if (!order)
		order = COMPARE(
			fabs(b->change.weights[SIDE_AFTER] - b->change.weights[SIDE_BEFORE]),
			fabs(a->change.weights[SIDE_AFTER] - a->change.weights[SIDE_BEFORE]));
	return order ? order : COMPARE(a->subject, b->subject);
}

int comparison_conclude(struct comparison *comparison, double least_share)
{
	calibrate(comparison, least_share);
	if (find_paths(comparison) || find_functions(comparison))
		return -ENOMEM;
	array_sort(&comparison->findings, compare_findings);
	return 0;
}

void comparison_free(struct comparison *comparison)
{
	labels_free(&comparison->labels);
	paths_free(&comparison->paths);
	array_free(&comparison->by_path);
	array_free(&comparison->by_label);
	array_free(&comparison->findings);
}
