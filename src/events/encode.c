#include <sonde/events.h>

#include "events/kernel.h"
#include "events/list.h"

static int encode(const struct event *event, uint8_t *out, size_t size_bytes,
		  struct sonde_error *error)
{
	uint32_t used_bytes = MIN(size_bytes, ATTR_MAX_BYTES);
	uint8_t bytes[ATTR_MAX_BYTES];

	if (event->tool)
		return fail(error, EINVAL, "%s is not an event of the kernel", event->name);
	attr_encode(&event->attr, bytes, sizeof(bytes));
	for (size_t at = used_bytes; at < sizeof(bytes); at++) {
		if (bytes[at])
			return fail(error, E2BIG, "%s needs a larger perf_event_attr", event->name);
	}
	memcpy(bytes + offsetof(struct perf_event_attr, size), &used_bytes, sizeof(used_bytes));
	memset(out, 0, size_bytes);
	memcpy(out, bytes, used_bytes);
	return 0;
}

int sonde_events_encode(const char *events, struct perf_event_attr *attrs, size_t attr_size,
			size_t capacity, struct sonde_error *error)
{
	struct event_list list = { 0 };
	struct backend *backend;
	int result;

	if (kernel_backend_new(NULL, &backend))
		return fail_memory(error);
	result = event_list_parse(&list, backend, events, error);
	for (size_t i = 0; !result && i < MIN(list.all.count, capacity); i++)
		result = encode(&list.all.items[i], (uint8_t *)attrs + i * attr_size, attr_size,
				error);
	if (!result)
		result = (int)list.all.count;
	event_list_free(&list);
	backend_free(backend);
	return result;
}
