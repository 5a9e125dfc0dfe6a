/* The public face of comparisons. */
#include "export/diff.h"

#include <sonde/export.h>

#include "base/options.h"
#include "profile/trust.h"

#define DEFAULT_PERCENT_LIMIT 2

struct sonde_diff {
	struct comparison comparison;
};

static int add_profile(struct comparison *comparison, enum side side,
		       const struct sonde_profile *profile, const char *event_name,
		       const struct notifier *notifier, struct sonde_error *error)
{
	int index = profile_choose_event(profile, event_name, error);
	const struct profile_event *event;

	if (index < 0)
		return fail(error, ENODATA, "no samples of '%s'", event_name);
	event = (size_t)index < profile->events.count ? &profile->events.items[index] : NULL;
	if (!event || !event->kept_samples)
		return fail(error, ENODATA, "no samples to compare");
	trust_warn(notifier, event->lost_samples, event->throttled_ns);
	return comparison_add(comparison, side, profile, (uint32_t)index) ? fail_memory(error) : 0;
}

static int add_side(struct comparison *comparison, enum side side, const struct sonde_input *input,
		    const char *event, struct sonde_error *error)
{
	struct sonde_input runs;
	int result = input_copy(&runs, input, error);

	for (size_t i = 0; !result && i < runs.path_count; i++) {
		struct sonde_input run = runs;
		struct sonde_profile *profile;

		run.paths += i;
		run.path_count = 1;
		/* What a compiler inlines changes from build to build, and would look like new
		 * paths. */
		run.no_inline = true;
		result = profile_load(&run, PROFILE_STACKS, &profile, error);
		if (result)
			break;
		result = add_profile(comparison, side, profile,
				     comparison->event ? comparison->event : event,
				     &(struct notifier){ run.notice, run.context }, error);
		if (result)
			error_prefix(error, "%s", run.paths[0]);
		if (result == -ENODATA)
			error_remedy(
				error,
				"record the same event on both sides, or choose one with --event");
		sonde_profile_free(profile);
	}
	return result;
}

int sonde_diff_new(const struct sonde_input *before, const struct sonde_input *after,
		   const struct sonde_diff_options *options, struct sonde_diff **diff,
		   struct sonde_error *error)
{
	struct sonde_diff_options wanted;
	struct sonde_diff *made;
	int result = options_copy(&wanted, sizeof(wanted), options, error);

	if (result)
		return result;
	made = calloc(1, sizeof(*made));
	if (!made)
		return fail_memory(error);
	made->comparison.labels.match = LABELS_BY_STEM;
	result = add_side(&made->comparison, SIDE_BEFORE, before, wanted.event, error);
	if (!result)
		result = add_side(&made->comparison, SIDE_AFTER, after, wanted.event, error);
	if (!result && comparison_conclude(&made->comparison,
					   (wanted.percent_limit > 0 ? wanted.percent_limit
								     : DEFAULT_PERCENT_LIMIT) /
						   100))
		result = fail_memory(error);
	if (result)
		sonde_diff_free(made);
	else
		*diff = made;
	return result;
}

void sonde_diff_free(struct sonde_diff *diff)
{
	if (diff)
		comparison_free(&diff->comparison);
	free(diff);
}

size_t sonde_diff_count_growth(const struct sonde_diff *diff, double percent)
{
	size_t count = 0;

	for (size_t i = 0; i < diff->comparison.findings.count; i++)
		count += diff->comparison.findings.items[i].change.low > 1 + percent / 100;
	return count;
}

int sonde_diff_write(const struct sonde_diff *diff, enum sonde_diff_format format, int fd,
		     struct sonde_error *error)
{
	static int (*const writers[])(struct output * out, const struct comparison *comparison) = {
		[SONDE_DIFF_TEXT] = diff_write_text,
		[SONDE_DIFF_JSON] = diff_write_json,
		[SONDE_DIFF_HTML] = diff_write_html,
	};
	struct output *out;

	if ((size_t)format >= COUNT_OF(writers))
		return fail(error, EINVAL, "unknown format %d", format);
	out = output_new(fd);
	return output_finish(
		out, !out || writers[format](out, &diff->comparison) ? fail_memory(error) : 0,
		error);
}

int diff_name_path(struct path_names *names, const struct comparison *comparison, uint32_t path)
{
	const struct path *paths = comparison->paths.list.items;
	size_t depth = 0;

	for (uint32_t at = path; at != PATH_ROOT; at = paths[at].parent)
		depth++;
	if (!array_reserve(&names->list, depth))
		return -ENOMEM;
	for (names->list.count = depth; depth; path = paths[path].parent)
		names->list.items[--depth] = comparison->labels.list.items[paths[path].label].name;
	return 0;
}
