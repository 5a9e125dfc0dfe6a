/* Annotated functions as text, in the layout of perf annotate --stdio. */
#include <sonde/annotate.h>

#include <inttypes.h>
#include <stdio.h>

#include "base/options.h"
#include "export/annotation.h"
#include "export/output.h"
#include "profile/trust.h"

enum {
	SHARE_WIDTH = 8,
	COUNT_WIDTH = 12,
	RULE_WIDTH = 80,
};

#define LEAST_LINE_PERCENT 0.5

/* The hits of one function. */
struct candidate {
	const struct hit *hits;
	size_t count;
	uint64_t weight;
};

struct job {
	struct sonde_annotate_options options;
	struct notifier notifier;
	const struct sonde_profile *profile;
	struct output *out;
	struct annotator annotator;
	struct annotation annotation;
	struct hits hits;
	ARRAY(struct candidate) candidates;
	ARRAY(struct annotation_line) ranked;
	struct table warned;	    /* by module, and by whether the function has a name */
	struct sonde_error absence; /* the latest, which has not been told yet */
	size_t shown;
};

static double share(uint64_t part, uint64_t whole)
{
	return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void print_cells(const struct job *job, const char *percent, const char *samples,
			const char *period)
{
	const struct sonde_annotate_options *options = &job->options;

	if (!options->show_samples && !options->show_period)
		output_padded(job->out, percent, SHARE_WIDTH);
	if (options->show_samples || !options->show_period)
		output_padded(job->out, samples, COUNT_WIDTH);
	if (options->show_period) {
		output_char(job->out, ' ');
		output_padded(job->out, period, COUNT_WIDTH);
	}
}

static void print_line(const struct job *job, const struct annotation_line *line)
{
	char percent[16], samples[24], period[24];

	if (!line->size_bytes) {
		print_cells(job, "", "", "");
		output_printf(job->out, " : %s:%" PRIu32 "%s", basename(line->file), line->line,
			      *line->text ? "  " : "");
		output_text(job->out, line->text);
		output_char(job->out, '\n');
		return;
	}
	snprintf(percent, sizeof(percent), "%.2f", share(line->weight, job->annotation.weight));
	snprintf(samples, sizeof(samples), "%" PRIu64, line->samples);
	snprintf(period, sizeof(period), "%" PRIu64, line->weight);
	print_cells(job, percent, samples, period);
	output_printf(job->out, " :   %" PRIx64 ":   ", line->address);
	output_text(job->out, line->text);
	if (job->options.print_lines && line->samples && line->file)
		output_printf(job->out, " // %s:%" PRIu32, basename(line->file), line->line);
	output_char(job->out, '\n');
}

static int in_source_order(const void *left, const void *right)
{
	const struct annotation_line *a = left, *b = right;

	return strcmp(a->file, b->file) ?: COMPARE(a->line, b->line);
}

static int heavier_line_first(const void *left, const void *right)
{
	const struct annotation_line *a = left, *b = right;

	return COMPARE(b->weight, a->weight) ?: in_source_order(a, b);
}

static int print_ranked_lines(struct job *job, const struct module *module)
{
	const struct annotation *annotation = &job->annotation;
	size_t kept = 0;

	job->ranked.count = 0;
	for (size_t i = 0; i < annotation->lines.count; i++) {
		const struct annotation_line *line = &annotation->lines.items[i];

		if (line->weight && line->file && !array_push(&job->ranked, *line))
			return -ENOMEM;
	}
	array_sort(&job->ranked, in_source_order);
	for (size_t i = 0; i < job->ranked.count; i++) {
		if (kept && !in_source_order(&job->ranked.items[kept - 1], &job->ranked.items[i]))
			job->ranked.items[kept - 1].weight += job->ranked.items[i].weight;
		else
			job->ranked.items[kept++] = job->ranked.items[i];
	}
	job->ranked.count = kept;
	array_sort(&job->ranked, heavier_line_first);
	output_printf(job->out, "Sorted summary for file %s\n\n", module->path);
	for (size_t i = 0; i < kept; i++) {
		const struct annotation_line *line = &job->ranked.items[i];
		double percent = share(line->weight, annotation->weight);

		if (percent >= LEAST_LINE_PERCENT)
			output_printf(job->out, "%8.2f %s:%" PRIu32 "\n", percent,
				      basename(line->file), line->line);
	}
	output_text(job->out, kept ? "\n" : " No sampled instruction has a line.\n\n");
	return 0;
}

static void print_listing(struct job *job, const struct module *module,
			  const struct profile_event *event)
{
	const struct annotation *annotation = &job->annotation;

	print_cells(job, "Percent", "Samples", "Period");
	output_printf(job->out,
		      " | Source code & Disassembly of %s for %s (%" PRIu64
		      " samples, percent: local period)\n",
		      module->name, event->name, annotation->samples);
	output_repeat(job->out, '-', RULE_WIDTH);
	output_char(job->out, '\n');
	print_cells(job, "", "", "");
	output_text(job->out, " : <");
	output_text(job->out, annotation->symbol->name);
	output_printf(job->out, ">: %.2f%% of the event, in %s\n",
		      share(annotation->weight, event->weight), module->path);
	for (size_t i = 0; i < annotation->notes.count; i++) {
		print_cells(job, "", "", "");
		output_printf(job->out, " : warning: %s\n", annotation->notes.items[i]);
	}
	for (size_t i = 0; i < annotation->lines.count; i++)
		print_line(job, &annotation->lines.items[i]);
	output_char(job->out, '\n');
}

/* The last absence is held back, because it is the error if nothing can be shown. */
static void tell_absence(struct job *job)
{
	const struct sonde_error *absence = &job->absence;

	if (absence->message[0])
		notify(&job->notifier, "%s%s%s", absence->message, absence->remedy[0] ? "; " : "",
		       absence->remedy);
}

static int print_function(struct job *job, const struct candidate *candidate,
			  const struct profile_event *event, struct sonde_error *error)
{
	const struct sites *sites = &job->profile->sites;
	const struct function *function = &sites->functions.items[candidate->hits->function];
	const struct module *module = &sites->modules.items[function->module];
	struct sonde_error problem;
	int result;

	if (table_get(&job->warned, function->module, !function->name))
		return 0;
	result = annotation_build(&job->annotation, &job->annotator, sites,
				  candidate->hits->function, &problem);
	if (result == -ENODATA) {
		if (strcmp(job->absence.message, problem.message) != 0)
			tell_absence(job);
		job->absence = problem;
		return table_put(&job->warned, function->module, !function->name, 1)
			       ? 0
			       : fail_memory(error);
	}
	if (result) {
		if (error)
			*error = problem;
		return result;
	}
	annotation_count(&job->annotation, sites, candidate->hits, candidate->count);
	if (job->options.print_lines && print_ranked_lines(job, module))
		return fail_memory(error);
	print_listing(job, module, event);
	job->shown++;
	return 0;
}

static bool is_wanted(const struct job *job, const struct candidate *candidate, uint64_t total)
{
	const struct function *function =
		&job->profile->sites.functions.items[candidate->hits->function];
	const char *symbol = job->options.symbol;

	if (share(candidate->weight, total) < job->options.percent_limit)
		return false;
	return !symbol || (function->name && (!strcmp(symbol, function->name) ||
					      !strcmp(symbol, function->linkage_name)));
}

static int heavier_function_first(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return COMPARE(b->weight, a->weight) ?: COMPARE(a->hits, b->hits);
}

static int print_event(struct job *job, uint32_t index, struct sonde_error *error)
{
	const struct profile_event *event = &job->profile->events.items[index];
	int result = 0;

	if (hits_gather(&job->hits, job->profile, index))
		return fail_memory(error);
	job->candidates.count = 0;
	for (size_t at = 0; at < job->hits.list.count;) {
		const struct hit *hits = job->hits.list.items;
		struct candidate next = { .hits = &hits[at] };

		for (; at < job->hits.list.count && hits[at].function == next.hits->function;
		     at++) {
			next.weight += hits[at].weight;
			next.count++;
		}
		if (is_wanted(job, &next, event->weight) && !array_push(&job->candidates, next))
			return fail_memory(error);
	}
	array_sort(&job->candidates, heavier_function_first);
	if (job->candidates.count)
		trust_warn(&job->notifier, event->lost_samples, event->throttled_ns);
	for (size_t i = 0; !result && !job->out->failure && i < job->candidates.count; i++)
		result = print_function(job, &job->candidates.items[i], event, error);
	return result;
}

static int explain_nothing(const struct job *job, struct sonde_error *error)
{
	if (job->absence.message[0]) {
		error_set(error, ENOENT, "%s", job->absence.message);
		error_remedy(error, "%s", job->absence.remedy);
	} else if (job->options.symbol) {
		error_set(error, ENOENT, "no samples fall in a function called '%s'",
			  job->options.symbol);
		error_remedy(error, "'sonde report --no-children' lists those that have some; "
				    "inlined code is shown in its caller");
	} else {
		error_set(error, ENOENT, "there are no samples to annotate");
		error_remedy(error, "record for longer, or filter less");
	}
	return -ENOENT;
}

static int print_events(struct job *job, struct sonde_error *error)
{
	int result = 0;

	trust_warn_of_trace(&job->notifier, &job->profile->trace);
	for (uint32_t i = 0; !result && i < job->profile->events.count; i++)
		result = print_event(job, i, error);
	if (!result && !job->shown)
		result = explain_nothing(job, error);
	else if (!result)
		tell_absence(job);
	annotation_free(&job->annotation);
	annotator_free(&job->annotator);
	array_free(&job->hits.list);
	array_free(&job->candidates);
	array_free(&job->ranked);
	table_free(&job->warned);
	return result;
}

int sonde_annotate(const struct sonde_input *input, const struct sonde_annotate_options *options,
		   int fd, struct sonde_error *error)
{
	struct sonde_profile *profile;
	struct sonde_input source;
	struct job job = { 0 };
	int result = input_copy(&source, input, error)
			     ?: options_copy(&job.options, sizeof(job.options), options, error);
	const char *syntax = job.options.syntax ?: "att";

	if (result)
		return result;
	if (strcmp(syntax, "att") != 0 && strcmp(syntax, "intel") != 0) {
		error_set(error, EINVAL, "--disassembler-style '%s' is not supported", syntax);
		error_remedy(error, "choose att or intel");
		return -EINVAL;
	}
	result = profile_load(&source, PROFILE_ADDRESSES, &profile, error);
	if (result)
		return result;
	job.profile = profile;
	job.notifier = (struct notifier){ source.notice, source.context };
	job.annotator = (struct annotator){ .intel_syntax = !strcmp(syntax, "intel"),
					    .no_source = job.options.no_source,
					    .sources.root = source.symfs };
	job.out = output_new(fd);
	result = job.out ? output_finish(job.out, print_events(&job, error), error)
			 : fail_memory(error);
	sonde_profile_free(profile);
	return result;
}
