/* CoreSight's sources and sinks in words, for `list` and `doctor`. */
#ifndef SURVEY_TRACE_TOPOLOGY_H
#define SURVEY_TRACE_TOPOLOGY_H

#include "base/buffer.h"
#include "events/backend.h"

/* All zero can be freed. */
struct trace_topology {
	const struct pmu *pmu; /* NULL if the backend has no CoreSight */
	struct cpu_list cpus;
};

/* Returns 0 or a negative errno. Free `cpus` either way. */
int trace_topology_find(struct backend *backend, struct trace_topology *topology);

/* Whether any CPU can trace. */
bool trace_topology_is_usable(const struct trace_topology *topology);
/* These add to a text: each kind of source with its CPUs and those that cannot trace, and the CPUs
 * that reach a sink. */
void trace_topology_print_sources(const struct trace_topology *topology, struct buffer *text);
void trace_topology_print_sink(const struct trace_topology *topology, const char *sink,
			       struct buffer *text);

#endif
