#include <sonde/export.h>

#include "base/options.h"
#include "export/format.h"
#include "profile/trust.h"

struct format {
	const char *name;
	int (*write)(const struct export_job *job);
	unsigned int detail;
	bool complete; /* shows every event, and the trust summary */
};

static const struct format formats[] = {
	{ "folded", export_folded, PROFILE_STACKS, false },
	{ "pprof", export_pprof, PROFILE_STACKS | PROFILE_ADDRESSES | PROFILE_LINES, false },
	{ "firefox", export_firefox, PROFILE_STACKS | PROFILE_TIMELINE, false },
	{ "svg", export_svg, PROFILE_STACKS | PROFILE_SEQUENTIAL, false },
	{ "html", export_html, PROFILE_STACKS | PROFILE_ADDRESSES | PROFILE_TIMELINE | PROFILE_GAPS,
	  true },
	{ "chrome", export_chrome, PROFILE_STACKS | PROFILE_TIMELINE | PROFILE_CALLS, false },
	{ "llvm-sample", export_llvm_sample, PROFILE_RANGES, false },
	{ "bolt", export_bolt, PROFILE_RANGES, false },
	{ "lcov", export_lcov, PROFILE_RANGES, false },
};

static int find_format(const char *name, const struct format **format, struct sonde_error *error)
{
	struct buffer names = { 0 };
	int result;

	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		*format = &formats[i];
		if (!name || !strcmp(name, formats[i].name))
			return 0;
	}
	for (size_t i = 0; i < COUNT_OF(formats); i++)
		buffer_printf(&names, "%s%s", i ? ", " : "", formats[i].name);
	result = fail(error, EINVAL, "--format '%s' is not supported", name);
	if (!names.failed)
		error_remedy(error, "choose from %s", (const char *)names.bytes);
	buffer_free(&names);
	return result;
}

static void warn_of_gaps(const struct sonde_profile *profile, size_t shown, bool chosen,
			 const struct notifier *notifier)
{
	const struct profile_event *events = profile->events.items;

	trust_warn_of_trace(notifier, &profile->trace);
	if (shown < profile->events.count)
		trust_warn(notifier, events[shown].lost_samples, events[shown].throttled_ns);
	for (size_t i = shown + 1; !chosen && i < profile->events.count; i++) {
		if (events[i].samples) {
			notify(notifier,
			       "the weights are those of %s; --event chooses another, such as %s",
			       events[shown].name, events[i].name);
			return;
		}
	}
}

static int write_format(const struct format *format, struct export_job job, int fd)
{
	job.out = output_new(fd);
	return job.out ? output_finish(job.out, format->write(&job), job.error)
		       : fail_memory(job.error);
}

int sonde_export(const struct sonde_input *input, const struct sonde_export_options *options,
		 int fd, struct sonde_error *error)
{
	struct sonde_export_options wanted;
	struct sonde_profile *profile;
	const struct format *format;
	struct sonde_input source;
	int result = input_copy(&source, input, error);

	if (!result)
		result = options_copy(&wanted, sizeof(wanted), options, error);
	if (!result)
		result = find_format(wanted.format, &format, error);
	if (!result)
		result = profile_load(&source, format->detail, &profile, error);
	if (result)
		return result;
	result = profile->events.count ? profile_choose_event(profile, wanted.event, error)
				       : fail(error, ENODATA, "the recording has no events");
	if (result >= 0) {
		struct export_job job = { .profile = profile,
					  .input = &source,
					  .notifier = { source.notice, source.context },
					  .event = (uint32_t)result,
					  .error = error };

		if (!format->complete)
			warn_of_gaps(profile, job.event,
				     wanted.event || (format->detail & PROFILE_RANGES),
				     &job.notifier);
		result = write_format(format, job, fd);
	}
	sonde_profile_free(profile);
	return result;
}
