#include "export/description.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "perfdata/reader.h"

static void print_text(struct output *out, const char *label, const char *text)
{
	if (!text)
		return;
	output_printf(out, "# %s : ", label);
	output_escaped(out, text, strlen(text));
	output_char(out, '\n');
}

static void print_command_line(struct output *out, const struct meta *meta)
{
	if (!meta->command_line.count)
		return;
	output_text(out, "# cmdline :");
	for (size_t i = 0; i < meta->command_line.count; i++) {
		const char *word = meta->command_line.items[i];

		output_char(out, ' ');
		output_escaped(out, word, strlen(word));
	}
	output_char(out, '\n');
}

static void print_event(struct output *out, const struct meta_event *event)
{
	output_text(out, "# event : name = ");
	output_escaped(out, event->name, strlen(event->name));
	output_printf(out, ", type = %" PRIu32 ", config = %#" PRIx64 ", %s = %" PRIu64 "\n",
		      event->attr.type, event->attr.config,
		      event->attr.flags & ATTR_FREQ ? "sample_freq" : "sample_period",
		      event->attr.sample_period);
}

static void print_description(struct output *out, const struct meta *meta)
{
	output_text(out, "# ========\n");
	print_text(out, "hostname", meta->hostname);
	print_text(out, "os release", meta->os_release);
	print_text(out, "perf version", meta->writer_version);
	print_text(out, "arch", meta->arch);
	if (meta->cpus_online)
		output_printf(out, "# nrcpus online : %" PRIu32 "\n# nrcpus avail : %" PRIu32 "\n",
			      meta->cpus_online, meta->cpus_available);
	print_text(out, "cpudesc", meta->cpu_description);
	print_text(out, "cpuid", meta->cpu_id);
	print_command_line(out, meta);
	for (size_t i = 0; i < meta->events.count; i++)
		print_event(out, &meta->events.items[i]);
	output_text(out, "# ========\n#\n");
}

static bool is_stream(const char *path)
{
	struct stat status;

	return !strcmp(path, "-") || (!stat(path, &status) && S_ISFIFO(status.st_mode));
}

int description_print_all(struct output *out, const struct sonde_input *input, bool read_again,
			  struct sonde_error *error)
{
	struct reader_options options = { 0 };

	/* Otherwise the second reading gives the same notices. */
	if (!read_again)
		options.notifier = (struct notifier){ input->notice, input->context };
	for (size_t i = 0; i < input->path_count; i++) {
		struct reader *reader;
		int result;

		if (read_again && is_stream(input->paths[i]))
			return fail(error, EINVAL, "--header needs a file, not a pipe");
		result = reader_open(input->paths[i], &options, &reader, error);
		if (result)
			return result;
		print_description(out, reader_meta(reader));
		reader_close(reader);
	}
	return 0;
}
