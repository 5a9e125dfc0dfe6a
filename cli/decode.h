/* The formats of `sonde decode`. Each returns 0 or a negative errno. */
#ifndef CLI_DECODE_H
#define CLI_DECODE_H

#include <sonde/trace.h>

int decode_summary(struct sonde_trace *trace, bool json, struct sonde_error *error);
/* With `last`, only so many ranges, instructions or packets from the end of each source. */
int decode_ranges(struct sonde_trace *trace, uint64_t last, struct sonde_error *error);
int decode_instructions(struct sonde_trace *trace, uint64_t last, struct sonde_error *error);
int decode_packets(struct sonde_trace *trace, uint64_t last, struct sonde_error *error);

#endif
