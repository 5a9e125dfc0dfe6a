/* A recording, through the reader and one view. The input's size picks the view, so that a seed is
 * a plain recording, and so that changing a field does not change what looks at it. */
#include <fcntl.h>
#include <unistd.h>

#include <sonde/export.h>
#include <sonde/recording.h>

#include "base/array.h"
#include "sandbox.h"

static const struct view {
	const char *format; /* of an export */
	const char *fields; /* of a script */
	const char *itrace;
	struct sonde_report_options report;
} views[] = {
	{ .report = { .header = true } },
	{ .report = { .stats = true } },
	{ .report = { .sort = "pid,cpu,srcline", .call_graph = "fractal,0,callee" } },
	{ .itrace = "i10ig4l4" },
	{ .fields = "+pid" },
	{ .fields = "+pid", .itrace = "be" },
	{ .format = "folded" },
	{ .format = "pprof" },
	{ .format = "firefox" },
	{ .format = "svg" },
	{ .format = "html" },
	{ .format = "chrome" },
	{ .format = "llvm-sample" },
};

static void show(const struct view *view, const char *path, int fd)
{
	const struct sonde_input input = { .size = sizeof(input),
					   .paths = &path,
					   .path_count = 1,
					   .symfs = SANDBOX_SYMFS,
					   .itrace = view->itrace,
					   .jobs = 1 };
	const struct sonde_export_options export = { sizeof(export), .format = view->format };
	const struct sonde_script_options script = { .size = sizeof(script),
						     .fields = &view->fields,
						     .field_count = 1,
						     .show_task_events = true,
						     .show_mmap_events = true,
						     .show_switch_events = true,
						     .show_lost_events = true };
	struct sonde_report_options report = view->report;
	struct sonde_error error = { 0 };

	report.size = sizeof(report);
	if (view->format)
		sonde_export(&input, &export, fd, &error);
	else if (view->fields)
		sonde_script(&input, &script, fd, &error);
	else
		sonde_report(&input, &report, fd, &error);
}

/* What `sonde info` does. */
static void summarize(const char *path)
{
	const struct sonde_recording_item *item;
	struct sonde_recording *recording;

	if (sonde_recording_open(path, NULL, &recording, NULL))
		return;
	while (sonde_recording_next(recording, &item, NULL) > 0)
		continue;
	sonde_recording_describe(recording);
	sonde_recording_totals(recording);
	sonde_recording_close(recording);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
	const char *path = sandbox_write("perf.data", data, size_bytes);
	int fd = open("/dev/null", O_WRONLY | O_CLOEXEC);

	summarize(path);
	show(&views[size_bytes % COUNT_OF(views)], path, fd);
	close(fd);
	return 0;
}
