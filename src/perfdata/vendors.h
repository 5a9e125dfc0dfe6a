/* The features that Android's simpleperf and OpenHarmony's hiperf add to perf's format.
 * A parser reports damage through its cursor. */
#ifndef PERFDATA_VENDORS_H
#define PERFDATA_VENDORS_H

#include "perfdata/catalog.h"

void simpleperf_parse_files(struct catalog *catalog, struct cursor *cursor);
void simpleperf_parse_files2(struct catalog *catalog, struct cursor *cursor);
void simpleperf_parse_info(struct catalog *catalog, struct cursor *cursor);

void hiperf_parse_files(struct catalog *catalog, struct cursor *cursor);
void hiperf_parse_stacks(struct catalog *catalog, struct cursor *cursor);

#endif
