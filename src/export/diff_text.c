/* A comparison for people to read. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "export/diff.h"

static void print_weight(struct output *out, double weight, bool is_time)
{
	if (is_time)
		output_printf(out, "%10.1f ms", weight / 1e6);
	else
		output_printf(out, "%13.0f", weight);
}

static void print_change(struct output *out, const struct change *change, bool is_time)
{
	double before = change->weights[SIDE_BEFORE], after = change->weights[SIDE_AFTER];
	char interval[64];

	if (isinf(change->high))
		snprintf(interval, sizeof(interval), "%+.0f%% or more", 100 * (change->low - 1));
	else
		snprintf(interval, sizeof(interval), "%+.0f%% to %+.0f%%", 100 * (change->low - 1),
			 100 * (change->high - 1));
	if (before > 0)
		output_printf(out, "  %+7.1f%%", 100 * (after / before - 1));
	else
		output_printf(out, "  %8s", "new");
	output_printf(out, "  %18s", interval);
	print_weight(out, before, is_time);
	print_weight(out, after, is_time);
	output_text(out, "  ");
}

static void print_headings(struct output *out, const char *subject)
{
	output_printf(out, "# %8s  %18s%13s%13s  %s\n", "Change", "95% interval", "Before", "After",
		      subject);
}

static void print_summary(struct output *out, const struct comparison *comparison)
{
	struct change total = comparison_of_path(comparison, PATH_ROOT);
	bool is_time = weight_is_time(&comparison->attr);

	for (int side = 0; side < SIDE_COUNT; side++) {
		size_t runs = comparison->estimator.recordings[side];

		output_printf(out, "# %-7s", side == SIDE_BEFORE ? "Before" : "After");
		print_weight(out, total.weights[side], is_time);
		output_printf(out, " of %s, from %" PRIu64 " samples in %zu recording%s\n",
			      comparison->event, comparison->samples[side], runs,
			      runs == 1 ? "" : "s");
	}
	output_text(out, "#\n");
}

/* Finding nothing means little if there were few samples, and the interval shows that. */
static void print_no_change(struct output *out, const struct comparison *comparison)
{
	struct change total = comparison_of_path(comparison, PATH_ROOT);

	output_text(out, "No significant change.\n");
	if (isfinite(total.high))
		output_printf(out,
			      "The total may have changed by %+.0f%% to %+.0f%% (95%% interval). "
			      "More samples or runs narrow that.\n",
			      100 * (total.low - 1), 100 * (total.high - 1));
}

int diff_write_text(struct output *out, const struct comparison *comparison)
{
	const struct finding *findings = comparison->findings.items;
	struct path_names names = { 0 };
	int result = 0;

	print_summary(out, comparison);
	if (!comparison->findings.count)
		print_no_change(out, comparison);
	for (size_t i = 0; i < comparison->findings.count && !result; i++) {
		bool is_path = findings[i].kind == FINDING_PATH;

		if (!i || is_path != (findings[i - 1].kind == FINDING_PATH)) {
			output_text(out, i ? "\n" : "");
			print_headings(out, is_path ? "Call path" : "Function");
		}
		print_change(out, &findings[i].change, weight_is_time(&comparison->attr));
		if (!is_path) {
			output_printf(out, "%s (%s)\n",
				      comparison->labels.list.items[findings[i].subject].name,
				      findings[i].kind == FINDING_SELF ? "self" : "with callees");
			continue;
		}
		result = diff_name_path(&names, comparison, findings[i].subject);
		for (size_t depth = 0; !result && depth < names.list.count; depth++)
			output_printf(out, "%s%s", depth ? ";" : "", names.list.items[depth]);
		output_text(out, names.list.count ? "\n" : "(everything)\n");
	}
	array_free(&names.list);
	return result;
}
