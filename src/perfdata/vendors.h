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
/* With --dedup_stack, hiperf ends a sample with a reference to its table of stacks instead of
 * storing a call chain. This gives such a sample its chain, in the scratch space. */
void hiperf_restore_stack(const struct catalog *catalog, const struct sonde_record *record,
			  struct sample_scratch *scratch, struct sonde_sample *sample);

#endif
