/* The source lines that the HTML page shows for hot functions. */
#include <inttypes.h>

#include "base/file.h"
#include "base/text.h"
#include "export/page.h"

enum {
	FUNCTIONS_SHOWN = 50,
	LINES_SHOWN = 40, /* with weight, for each function */
	CONTEXT_LINES = 2,
	LINE_MAX_BYTES = 240,
	SOURCE_MAX_BYTES = 32 * 1024 * 1024,
};

struct hot_line {
	const char *file; /* interned by the image's machine */
	uint32_t line;
	uint64_t weight;
};

struct sources {
	const struct sonde_profile *profile;
	const struct labels *labels;
	struct output *out;
	uint64_t *site_weights, *label_weights;
	ARRAY(struct hot_line) lines; /* of one function */
	struct buffer text;	      /* of one file */
	const char *text_file;
};

static int in_file_order(const void *left, const void *right)
{
	const struct hot_line *a = left, *b = right;
	int order = strcmp(a->file, b->file);

	return order ? order : COMPARE(a->line, b->line);
}

static int heaviest_first(const void *left, const void *right)
{
	const struct hot_line *a = left, *b = right;

	return a->weight != b->weight ? COMPARE(b->weight, a->weight) : in_file_order(a, b);
}

static int gather_lines(struct sources *sources, uint32_t label)
{
	const struct sites *sites = &sources->profile->sites;
	struct source_frame frames[SOURCE_FRAMES_MAX];
	struct hot_line *lines;
	size_t kept = 0;

	sources->lines.count = 0;
	for (uint32_t site = 0; site < sites->list.count; site++) {
		struct image *image = site_module(sites, site)->image;

		if (sources->labels->of_site.items[site] != label || !sources->site_weights[site] ||
		    !image || !image_source(image, sites->list.items[site].offset, true, frames) ||
		    !frames[0].file || !frames[0].line)
			continue;
		if (!array_push(&sources->lines,
				(struct hot_line){ .file = frames[0].file,
						   .line = frames[0].line,
						   .weight = sources->site_weights[site] }))
			return -ENOMEM;
	}
	array_sort(&sources->lines, in_file_order);
	lines = sources->lines.items;
	for (size_t i = 0; i < sources->lines.count; i++) {
		if (kept && !in_file_order(&lines[kept - 1], &lines[i]))
			lines[kept - 1].weight += lines[i].weight;
		else
			lines[kept++] = lines[i];
	}
	sources->lines.count = kept;
	array_sort(&sources->lines, heaviest_first);
	sources->lines.count = MIN(kept, LINES_SHOWN);
	array_sort(&sources->lines, in_file_order);
	return 0;
}

/* A page gets passed around, so a binary must not be able to name just any file for it. */
static bool is_source_path(const char *path)
{
	static const char *const suffixes[] = { "c",   "h",   "cc",  "hh",  "cpp",  "hpp",
						"cxx", "hxx", "C",   "tcc", "inl",  "inc",
						"ipp", "rs",  "go",  "zig", "d",    "S",
						"s",   "f",   "f90", "m",   "swift" };
	static const char headers[] = "/usr/include/";
	const char *dot = strrchr(path, '.');

	for (size_t i = 0; dot && i < COUNT_OF(suffixes); i++) {
		if (!strcmp(dot + 1, suffixes[i]))
			return true;
	}
	return !strncmp(path, headers, strlen(headers)) && !strstr(path, "/../");
}

static void load_text(struct sources *sources, const char *file)
{
	if (sources->text_file == file)
		return;
	sources->text_file = file;
	buffer_free(&sources->text);
	if (is_source_path(file) && file_read(file, SOURCE_MAX_BYTES, &sources->text))
		buffer_free(&sources->text);
}

/* Returns the start of a line of the loaded file, or NULL. */
static const char *find_line(const struct sources *sources, uint32_t number)
{
	const char *at = sources->text.size_bytes ? (const char *)sources->text.bytes : NULL;

	for (; at && number > 1; number--) {
		at = strchr(at, '\n');
		at = at && at[1] ? at + 1 : NULL;
	}
	return at;
}

static void write_line(struct output *out, const struct hot_line *line, const char *start)
{
	char raw[LINE_MAX_BYTES], shown[LINE_MAX_BYTES * TEXT_ESCAPE_GROWTH];
	size_t length = 0;

	for (; start && *start && *start != '\n' && *start != '\r' && length < sizeof(raw);
	     start++) {
		do
			raw[length++] = *start == '\t' ? ' ' : *start;
		while (*start == '\t' && length % 4);
	}
	text_escape(shown, sizeof(shown), raw, length);
	output_char(out, '[');
	output_json_string(out, line->file);
	output_printf(out, ",%" PRIu32 ",%" PRIu64 ",", line->line, line->weight);
	output_json_string(out, shown);
	output_char(out, ']');
}

static void write_lines(struct sources *sources)
{
	const struct hot_line *lines = sources->lines.items;
	uint32_t done = 0; /* the last line written of this file */

	for (size_t i = 0; i < sources->lines.count; i++) {
		bool more =
			i + 1 < sources->lines.count && !strcmp(lines[i + 1].file, lines[i].file);
		uint64_t last =
			more ? MIN((uint64_t)lines[i].line + CONTEXT_LINES, lines[i + 1].line - 1)
			     : (uint64_t)lines[i].line + CONTEXT_LINES;
		uint64_t first = MAX(done + 1, lines[i].line - MIN(lines[i].line, CONTEXT_LINES));
		const char *joint = i ? "," : "";

		load_text(sources, lines[i].file);
		for (uint64_t number = first; number <= last; number++) {
			struct hot_line line = { .file = lines[i].file, .line = (uint32_t)number };
			const char *start = find_line(sources, line.line);

			if (number != lines[i].line && !start)
				continue;
			output_text(sources->out, joint);
			write_line(sources->out, number == lines[i].line ? &lines[i] : &line,
				   start);
			joint = ",";
		}
		done = more ? (uint32_t)last : 0;
	}
}

static int write_functions(struct sources *sources)
{
	const char *joint = "";

	for (int shown = 0; shown < FUNCTIONS_SHOWN; shown++) {
		uint32_t hottest = 0;

		for (uint32_t label = 1; label < sources->labels->list.count; label++)
			hottest = sources->label_weights[label] > sources->label_weights[hottest]
					  ? label
					  : hottest;
		if (!sources->label_weights[hottest])
			break;
		sources->label_weights[hottest] = 0;
		if (gather_lines(sources, hottest))
			return -ENOMEM;
		if (!sources->lines.count)
			continue;
		output_printf(sources->out, "%s\n\"%" PRIu32 "\":[", joint, hottest);
		write_lines(sources);
		output_char(sources->out, ']');
		joint = ",";
	}
	return 0;
}

int page_write_sources(struct output *out, const struct sonde_profile *profile, uint32_t event,
		       const struct labels *labels)
{
	struct sources sources = { .profile = profile, .labels = labels, .out = out };
	int result;

	sources.site_weights =
		calloc(profile->sites.list.count + labels->list.count, sizeof(uint64_t));
	if (!sources.site_weights)
		return -ENOMEM;
	sources.label_weights = sources.site_weights + profile->sites.list.count;
	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct profile_stack *stack = profile->stacks.items[i];

		if (stack_context(profile, stack)->event != event)
			continue;
		sources.site_weights[stack->sites[0]] += stack->weight;
		sources.label_weights[labels->of_site.items[stack->sites[0]]] += stack->weight;
	}
	output_text(out, ",\"sources\":{");
	result = write_functions(&sources);
	output_char(out, '}');
	free(sources.site_weights);
	array_free(&sources.lines);
	buffer_free(&sources.text);
	return result;
}
