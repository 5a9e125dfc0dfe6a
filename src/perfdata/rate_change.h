/* The record with which sonde says that it lowered an event's rate while recording. It travels as
 * an EVENT_TYPE record, which perf skips. Weights do not depend on it: samples have their period.
 */
#ifndef PERFDATA_RATE_CHANGE_H
#define PERFDATA_RATE_CHANGE_H

#include <sonde/recording.h>

#include "base/buffer.h"
#include "base/cursor.h"

#define RATE_CHANGE_MAGIC "SONDERAT"

void rate_change_encode(const struct sonde_rate_change *change, struct buffer *out);
/* Reads what follows the magic. Returns false if it is cut short. */
bool rate_change_parse(struct cursor *cursor, struct sonde_rate_change *change);

#endif
