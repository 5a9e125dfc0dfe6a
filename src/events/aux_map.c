#include "events/aux_map.h"

int aux_map(struct aux_reader *reader, struct backend *backend, struct backend_event *event,
	    struct ring *ring, const struct aux_params *params, struct sonde_error *error)
{
	struct backend_mapping mapping = { .size_bytes = params->size_bytes,
					   .read_only = params->snapshot };
	void *start;
	int result;

	*reader = (struct aux_reader){ 0 };
	if (aux_announce(ring, params, &mapping.offset))
		return fail(error, EINVAL,
			    "an AUX area needs a power of two of pages, and a read-write ring");
	result = backend->ops->map(event, &mapping, &start);
	if (!result) {
		aux_reader_init(reader, ring, start, params);
		return 0;
	}
	if (result == -EOPNOTSUPP)
		return fail(error, result, "cannot map an AUX area: this event produces no trace");
	result = fail_system(error, result, "cannot map an AUX area of %zu KiB",
			     params->size_bytes / 1024);
	if (result == -EPERM || result == -ENOMEM)
		error_remedy(error, "ask for a smaller one, or raise the limit with ulimit -l");
	return result;
}

void aux_unmap(struct aux_reader *reader, struct backend *backend, struct backend_event *event)
{
	if (reader->data)
		backend->ops->unmap(event, (void *)reader->data, reader->params.size_bytes);
	*reader = (struct aux_reader){ 0 };
}
