/* A comparison for programs to read. docs/diff.md lists its members. */
#include <inttypes.h>
#include <math.h>

#include "export/diff.h"

static void write_percent(struct output *out, const char *name, double ratio)
{
	if (isfinite(ratio))
		output_printf(out, ", \"%s\": %.2f", name, 100 * (ratio - 1));
	else
		output_printf(out, ", \"%s\": null", name);
}

static void write_change(struct output *out, const struct change *change)
{
	output_printf(out, "\"before\": %.1f, \"after\": %.1f", change->weights[SIDE_BEFORE],
		      change->weights[SIDE_AFTER]);
	write_percent(out, "change_percent",
		      change->weights[SIDE_AFTER] / change->weights[SIDE_BEFORE]);
	write_percent(out, "low_percent", change->low);
	write_percent(out, "high_percent", change->high);
	output_printf(out, ", \"significant\": %s}", change->significant ? "true" : "false");
}

static int write_paths(struct output *out, const struct comparison *comparison)
{
	struct path_names names = { 0 };
	int result = 0;

	for (size_t i = 0; i < comparison->findings.count && !result; i++) {
		const struct finding *finding = &comparison->findings.items[i];

		if (finding->kind != FINDING_PATH)
			break;
		output_printf(out, "%s\n    {\"path\": [", i ? "," : "");
		result = diff_name_path(&names, comparison, finding->subject);
		for (size_t depth = 0; !result && depth < names.list.count; depth++) {
			output_text(out, depth ? ", " : "");
			output_json_string(out, names.list.items[depth]);
		}
		output_text(out, "], ");
		write_change(out, &finding->change);
	}
	array_free(&names.list);
	return result;
}

static void write_functions(struct output *out, const struct comparison *comparison)
{
	for (size_t i = 0, count = 0; i < comparison->findings.count; i++) {
		const struct finding *finding = &comparison->findings.items[i];

		if (finding->kind == FINDING_PATH)
			continue;
		output_printf(out, "%s\n    {\"function\": ", count++ ? "," : "");
		output_json_string(out, comparison->labels.list.items[finding->subject].name);
		output_printf(out, ", \"weight\": \"%s\", ",
			      finding->kind == FINDING_SELF ? "self" : "total");
		write_change(out, &finding->change);
	}
}

int diff_write_json(struct output *out, const struct comparison *comparison)
{
	struct change total = comparison_of_path(comparison, PATH_ROOT);
	int result;

	output_text(out, "{\n  \"event\": ");
	output_json_string(out, comparison->event);
	output_printf(out, ",\n  \"unit\": \"%s\",\n",
		      weight_is_time(&comparison->attr) ? "ns" : "count");
	for (int side = 0; side < SIDE_COUNT; side++)
		output_printf(out, "  \"%s\": {\"recordings\": %zu, \"samples\": %" PRIu64 "},\n",
			      side == SIDE_BEFORE ? "before" : "after",
			      comparison->estimator.recordings[side], comparison->samples[side]);
	output_text(out, "  \"total\": {");
	write_change(out, &total);
	output_text(out, ",\n  \"paths\": [");
	result = write_paths(out, comparison);
	output_text(out, "],\n  \"functions\": [");
	write_functions(out, comparison);
	output_text(out, "]\n}\n");
	return result;
}
