#include "recorder/affinity.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>

#include "base/file.h"
#include "events/cpus.h"

static void add_node(int cpu, const char *root, cpu_set_t *near)
{
	struct cpu_list cpus = { 0 };
	char text[PATH_MAX];
	glob_t found = { 0 };

	snprintf(text, sizeof(text), "%s/sys/devices/system/cpu/cpu%d/node*/cpulist", root, cpu);
	if (!glob(text, 0, NULL, &found) && !file_read_line(found.gl_pathv[0], text, sizeof(text)))
		cpu_list_parse(&cpus, text);
	/* A kernel without NUMA has one node, in which no move is needed. */
	if (!cpus.count)
		CPU_ZERO(near);
	for (size_t i = 0; i < cpus.count && cpus.items[i] < CPU_SETSIZE; i++)
		CPU_SET(cpus.items[i], near);
	array_free(&cpus);
	globfree(&found);
}

void affinity_near(int cpu, bool whole_node, const char *root, cpu_set_t *near)
{
	CPU_ZERO(near);
	if (cpu < 0 || cpu >= CPU_SETSIZE)
		return;
	CPU_SET(cpu, near);
	if (whole_node)
		add_node(cpu, root, near);
}

void affinity_move(const cpu_set_t *near)
{
	int cpu = sched_getcpu();

	if (CPU_COUNT(near) && (cpu < 0 || cpu >= CPU_SETSIZE || !CPU_ISSET(cpu, near)))
		sched_setaffinity(0, sizeof(*near), near);
}
