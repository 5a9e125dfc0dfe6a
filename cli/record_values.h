/* The values of `sonde record`'s options. These are callbacks of options.h. */
#ifndef CLI_RECORD_VALUES_H
#define CLI_RECORD_VALUES_H

/* The target is a uint64_t. */
const char *record_parse_frequency(void *target, const char *value);
const char *record_parse_bytes(void *target, const char *value);
const char *record_parse_delay(void *target, const char *value);
const char *record_parse_branch_filter(void *target, const char *value);
const char *record_parse_branch_any(void *target, const char *value);

/* The target is a struct sonde_recorder_options. */
const char *record_parse_call_graph(void *target, const char *value);
const char *record_parse_ring_sizes(void *target, const char *value);
const char *record_parse_snapshot(void *target, const char *value);
const char *record_parse_clock(void *target, const char *value);
const char *record_parse_affinity(void *target, const char *value);
const char *record_parse_switch_output(void *target, const char *value);
const char *record_parse_overhead(void *target, const char *value);

/* These have no target, as they ask for what sonde does anyway. */
const char *record_parse_aio(void *target, const char *value);
const char *record_parse_nothing(void *target, const char *value);

#endif
