/* Event names, against a made-up sysfs. A text is taken whole, or refused with a message. */
#include "events/kernel.h"
#include "events/list.h"
#include "sandbox.h"

#define DEVICES "sys/bus/event_source/devices/"
#define TRACING "sys/kernel/tracing/events/"

static const char *const files[][2] = {
	{ DEVICES "cpu/type", "4" },
	{ DEVICES "cpu/format/event", "config:0-7,32-35" },
	{ DEVICES "cpu/format/ldlat", "config1:0-63" },
	{ DEVICES "cpu/format/edge", "config:18" },
	{ DEVICES "cpu/events/loads", "event=0xcd,ldlat=?" },
	{ DEVICES "cpu/events/energy", "event=2" },
	{ DEVICES "cpu/events/energy.scale", "2.5e-10" },
	{ DEVICES "cpu/events/energy.unit", "Joules" },
	{ DEVICES "cs_etm/type", "8" },
	{ DEVICES "cs_etm/format/sinkid", "config2:0-31" },
	{ DEVICES "cs_etm/sinks/tmc_etr0", "0x1234" },
	{ DEVICES "little/type", "9" },
	{ DEVICES "little/cpus", "1,3" },
	{ TRACING "enable", "0" },
	{ TRACING "sched/sched_switch/id", "316" },
	{ TRACING "sched/sched_wakeup/id", "318" },
};

typedef int visitor(void *context, const char *name, const char *description);
int visit_made_up_events(visitor *visit, void *context) __asm__("__wrap_vendor_events_visit");

/* An unknown name is compared with each of libpfm4's, and to list those takes milliseconds. */
int visit_made_up_events(visitor *visit, void *context)
{
	return visit(context, "INST_RETIRED.ANY_P", "Instructions retired");
}

static struct backend *made_up_backend(void)
{
	static struct backend *backend;

	if (backend)
		return backend;
	for (size_t i = 0; i < COUNT_OF(files); i++)
		sandbox_write(files[i][0], files[i][1], strlen(files[i][1]));
	if (kernel_backend_new(&(struct kernel_options){ .root = sandbox_folder() }, &backend))
		abort();
	return backend;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
	char *text = strndup((const char *)data, size_bytes);
	struct sonde_error error = { 0 };
	struct event_list list = { 0 };

	/* A tracepoint's name becomes a path. */
	if (text && !strstr(text, "..") &&
	    event_list_parse(&list, made_up_backend(), text, &error) &&
	    (list.all.count || !*error.message))
		abort();
	for (size_t i = 0; i < list.all.count; i++) {
		if (!list.all.items[i].name || list.all.items[i].leader > i)
			abort();
	}
	event_list_free(&list);
	free(text);
	return 0;
}
